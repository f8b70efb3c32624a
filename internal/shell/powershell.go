package shell

import (
	"slices"
	"strings"
)

// FromPowerShell rewrites PowerShell as sh that runs the same programs on the same
// files, so that Split can read it. The result is for reading only: it has one
// command to a line, and whatever PowerShell must work out becomes $_.
//
//	(gc src\a.txt) -replace 'x', 'y' | Set-Content -Path src\a.txt
//
// gives `cat src/a.txt`, `$_ -replace x y` and `tee src/a.txt`.
func FromPowerShell(text string) string {
	var lines []string
	open := []powerShellCommand{{}} // the command being read, after those whose brackets it is in
	for rest := text; rest != ""; {
		command := &open[len(open)-1]
		switch c := rest[0]; {
		case strings.HasPrefix(rest, "`\n"), strings.HasPrefix(rest, "`\r\n"):
			_, rest, _ = strings.Cut(rest, "\n")
		case strings.HasPrefix(rest, "<#"):
			_, rest, _ = strings.Cut(rest, "#>")
		case c == '#':
			comment, _, _ := strings.Cut(rest, "\n")
			rest = rest[len(comment):]
		case strings.IndexByte(" \t\r,", c) >= 0:
			rest = rest[1:]
		case c == '(' || c == '{':
			command.words = append(command.words, computed)
			open, rest = append(open, powerShellCommand{}), rest[1:]
		case strings.IndexByte(";\n|&)}", c) >= 0:
			lines, rest = append(lines, command.asSh()), rest[1:]
			*command = powerShellCommand{}
			if (c == ')' || c == '}') && len(open) > 1 {
				open = open[:len(open)-1]
			}
		case c == '>' || len(rest) > 1 && rest[1] == '>' && strings.IndexByte("123456*", c) >= 0:
			rest = command.readRedirection(rest[strings.IndexByte(rest, '>'):])
		default:
			var word string
			word, rest = readPowerShellWord(rest)
			command.words = append(command.words, word)
		}
	}
	for _, command := range slices.Backward(open) {
		lines = append(lines, command.asSh())
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// computed stands for a word with a variable or an expression in it.
const computed = "$_"

type powerShellCommand struct {
	words        []string
	redirections []string // as sh
}

func (c *powerShellCommand) readRedirection(text string) (rest string) {
	rest = strings.TrimLeft(text, ">")
	operator := text[:min(len(text)-len(rest), 2)]
	rest = strings.TrimLeft(rest, " \t")
	for _, noFile := range []string{"&1", "$null"} {
		if after, ok := strings.CutPrefix(rest, noFile); ok {
			return after
		}
	}
	target, rest := readPowerShellWord(rest)
	c.redirections = append(c.redirections, operator+shWord(target))
	return rest
}

// readPowerShellWord drops the quotes, and turns a path's backslashes into slashes.
func readPowerShellWord(text string) (word, rest string) {
	if strings.HasPrefix(text, "@'") || strings.HasPrefix(text, `@"`) { // a here-string
		_, rest, _ = strings.Cut(text, "\n"+text[1:2]+"@")
		return computed, rest
	}
	var read []byte
	var quote byte
	isComputed, at := false, 0
	for ; at < len(text) && (quote != 0 || strings.IndexByte(" \t\r\n,;|&(){}", text[at]) < 0); at++ {
		switch c := text[at]; {
		case c == '`' && quote != '\'' && at+1 < len(text):
			at++
			read = append(read, text[at])
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		default:
			isComputed = isComputed || c == '$' && quote != '\''
			read = append(read, c)
		}
	}
	word = strings.ReplaceAll(string(read), `\`, "/")
	if isComputed && word[0] != '-' { // -Confirm:$false is still an option
		word = computed
	}
	return word, text[at:]
}

func (c *powerShellCommand) asSh() string {
	words := c.words
	if len(words) > 1 && words[1] == "=" { // $text = Get-Content a.txt
		words = words[2:]
	}
	var line []string
	for _, word := range asUtility(words) {
		line = append(line, shWord(word))
	}
	return strings.Join(append(line, c.redirections...), " ")
}

// shWord quotes all but a glob's stars.
func shWord(word string) string {
	if word == computed {
		return word
	}
	return "'" + strings.ReplaceAll(strings.ReplaceAll(word, "'", `'"'"'`), "*", "'*'") + "'"
}
