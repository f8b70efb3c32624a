package guard

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/shell"
)

// addWriter adds the writes of a standard file utility, and reports whether the
// command is one. What other programs write cannot be told from their arguments.
func (c simpleCommand) addWriter(program string) bool {
	switch program {
	case "rm", "unlink", "shred":
		c.write(Write{Removes: true}, c.arguments("").Operands...)
	case "touch":
		c.write(Write{Appends: true}, c.arguments("-d -r -t").Operands...)
	case "truncate":
		c.write(Write{}, c.arguments("-s -r").Operands...)
	case "tee":
		args := c.arguments("")
		c.write(Write{Appends: args.Has("-a --append"), Apply: c.hereDocument}, args.Operands...)
	case "cp", "mv", "ln", "install":
		c.addCopy(program == "mv")
	case "sed", "gsed", "perl":
		return c.addEditInPlace()
	case "dd":
		for _, word := range c.arguments("").Operands {
			if strings.HasPrefix(word.Text, "of=") {
				c.write(Write{}, word.Part(len("of="), len(word.Text)))
			}
		}
	case "patch":
		c.addUnifiedDiff()
		return false // the diff may come from a file
	case "mkdir":
		c.doesMore = true
	default:
		return false
	}
	return true
}

// write adds one write for each file that the words name.
func (c simpleCommand) write(write Write, words ...shell.Word) {
	for _, word := range words {
		names, known := c.paths(word)
		c.doesMore = c.doesMore || !known
		for _, write.Path = range names {
			c.writes = append(c.writes, write)
		}
	}
}

func (c simpleCommand) addCopy(moves bool) {
	args := c.arguments("-t --target-directory -m -o -g")
	sources, targets := args.Operands, args.Values("-t --target-directory")
	if len(targets) == 0 && len(sources) > 1 {
		sources, targets = sources[:len(sources)-1], sources[len(sources)-1:]
	}
	if moves {
		c.write(Write{Removes: true, Moves: true}, sources...)
	}
	for _, target := range targets {
		names, _ := c.paths(target)
		if len(names) != 1 || !isFolder(names[0]) {
			c.write(Write{}, target)
			continue
		}
		for _, source := range sources {
			copied, _ := c.paths(source)
			for _, from := range copied {
				c.writes = append(c.writes, Write{Path: filepath.Join(names[0], filepath.Base(from))})
			}
		}
	}
}

func (c simpleCommand) addEditInPlace() bool {
	const scriptOptions = "-e -f --expression --file"
	args := c.arguments(scriptOptions + " -M")
	if !args.Has("-i --in-place") {
		return false
	}
	scripts, files := args.Values(scriptOptions), args.Operands
	if len(scripts) == 0 && len(files) > 0 { // no option took the script, so it comes first
		scripts, files = files[:1], files[1:]
	}
	// In sed, `$a TEXT` and `$r FILE` only add to the end.
	appends := c.program() != "perl" && slices.ContainsFunc(scripts, func(script shell.Word) bool {
		command, atLastLine := strings.CutPrefix(script.Text, "$")
		return atLastLine && strings.IndexAny(strings.TrimSpace(command), "ar") == 0
	})
	c.write(Write{Appends: appends}, files...)
	return true
}

// addUnifiedDiff reads the names in a diff given as a here-document. Its hunks are
// not applied, so one that removes no line counts as appending.
func (c simpleCommand) addUnifiedDiff() {
	var write Write
	var names []string
	flush := func() {
		for _, name := range slices.Compact(names) {
			c.write(write, shell.Word{Text: name, Literal: true})
		}
		names, write = nil, Write{Appends: true}
	}
	for line := range strings.Lines(c.call.HereDocument) {
		if strings.HasPrefix(line, "--- ") {
			flush()
		}
		if strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ") {
			name, _, _ := strings.Cut(strings.TrimSpace(line[4:]), "\t")
			if strings.HasPrefix(name, "a/") || strings.HasPrefix(name, "b/") {
				name = name[2:]
			}
			names = append(names, name)
		} else if line[0] == '-' {
			write.Appends = false
		}
	}
	flush()
}
