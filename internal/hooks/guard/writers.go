package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/refs/commands"
)

// addWriter adds the writes of a standard file utility, and reports whether the
// command is one. What other programs write cannot be told from their arguments.
func (c simpleCommand) addWriter(program string) bool {
	switch program {
	case "rm", "unlink", "shred":
		c.write(Write{Removes: true}, c.operands("")...)
	case "touch":
		c.write(Write{Appends: true}, c.operands("-d -r -t")...)
	case "truncate":
		c.write(Write{}, c.operands("-s -r")...)
	case "tee":
		c.write(Write{Appends: c.hasOption("a", "--append"), Apply: c.hereDocument}, c.operands("")...)
	case "cp", "mv", "ln", "install":
		c.addCopy(program == "mv")
	case "sed", "gsed", "perl":
		return c.addEditInPlace(program == "perl")
	case "dd":
		for _, word := range c.operands("") {
			if target, ok := strings.CutPrefix(word.Text, "of="); ok {
				c.write(Write{}, commands.Word{Text: target, Literal: word.Literal})
			}
		}
	case "patch":
		c.addUnifiedDiff()
		return false // the diff may come from a file
	case "mkdir":
		c.opaque = true
	default:
		return false
	}
	return true
}

// write adds one write for each file that the words name.
func (c simpleCommand) write(write Write, words ...commands.Word) {
	for _, word := range words {
		for _, write.Path = range c.paths(word) {
			c.writes = append(c.writes, write)
		}
	}
}

// paths expands a word's globs. A word that only the shell can work out names nothing.
func (c simpleCommand) paths(word commands.Word) []string {
	switch {
	case word.Text == "" || strings.HasPrefix(word.Text, "/dev/"):
		return nil
	case c.dir == "" && !filepath.IsAbs(word.Text), !word.Literal && strings.ContainsAny(word.Text, "$`~{"):
		c.opaque = true
		return nil
	case word.Literal:
		return []string{absolute(c.dir, word.Text)}
	}
	if matches, _ := filepath.Glob(absolute(c.dir, word.Text)); len(matches) > 0 {
		return matches
	}
	return []string{absolute(c.dir, word.Text)} // as the shell leaves it
}

// operands leaves out the options, and the value after each one in valued.
func (c simpleCommand) operands(valued string) []commands.Word {
	var operands []commands.Word
	for words := c.call.Words[1:]; len(words) > 0; words = words[1:] {
		switch text := words[0].Text; {
		case text == "--":
			return append(operands, words[1:]...)
		case len(words) > 1 && slices.Contains(strings.Fields(valued), text):
			words = words[1:]
		case text != "" && text[0] != '-':
			operands = append(operands, words[0])
		}
	}
	return operands
}

// hasOption looks for a letter among the short options, or for a long option.
func (c simpleCommand) hasOption(letter string, long ...string) bool {
	return slices.ContainsFunc(c.call.Args()[1:], func(arg string) bool {
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(arg, "--") {
			return slices.Contains(long, name)
		}
		// In -i.bak and -Mstrict, what follows is a value and not more options.
		letters, _, _ := strings.Cut(arg, ".")
		return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "-M") && strings.ContainsAny(letters, letter)
	})
}

func (c simpleCommand) addCopy(moves bool) {
	sources := c.operands("-t -m -o -g")
	var target commands.Word
	if i := slices.Index(c.call.Args(), "-t"); i > 0 && i+1 < len(c.call.Words) {
		target = c.call.Words[i+1]
	} else if len(sources) > 1 {
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
	}
	if moves {
		c.write(Write{Removes: true}, sources...)
	}
	for _, to := range c.paths(target) {
		if info, err := os.Stat(to); err != nil || !info.IsDir() {
			c.writes = append(c.writes, Write{Path: to})
			continue
		}
		for _, source := range sources {
			for _, from := range c.paths(source) {
				c.writes = append(c.writes, Write{Path: filepath.Join(to, filepath.Base(from))})
			}
		}
	}
}

func (c simpleCommand) addEditInPlace(perl bool) bool {
	if !c.hasOption("i", "--in-place") {
		return false
	}
	files := c.operands("-e -f --expression --file")
	if len(files) > 0 && (len(files) == len(c.operands("")) && !c.hasOption("", "--expression", "--file")) {
		files = files[1:] // no option took the script, so it comes first
	}
	appends := !perl && slices.ContainsFunc(c.call.Args(), func(arg string) bool {
		return strings.HasPrefix(arg, "$a") || strings.HasPrefix(arg, "$ a") || strings.HasPrefix(arg, "$r ")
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
			c.write(write, commands.Word{Text: name, Literal: true})
		}
		names, write = nil, Write{Appends: true}
	}
	for line := range strings.Lines(c.hereDocument("")) {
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
