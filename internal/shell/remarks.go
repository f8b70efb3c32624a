package shell

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// WithoutPrompt returns a line from after its prompt, if it has one.
func WithoutPrompt(line string) string {
	for _, prompt := range []string{"$ ", "% ", "❯ ", "PS> "} {
		if command, ok := strings.CutPrefix(strings.TrimLeft(line, " "), prompt); ok {
			return command
		}
	}
	return line
}

// unquoted yields each offset of a line that is outside quotes and not escaped.
func unquoted(line string) iter.Seq[int] {
	return func(yield func(int) bool) {
		var quote byte
		for i := 0; i < len(line); i++ {
			switch c := line[i]; {
			case c == '\\' && quote != '\'':
				i++
			case c == quote:
				quote = 0
			case quote != 0:
			case c == '"' || c == '\'':
				quote = c
			case !yield(i):
				return
			}
		}
	}
}

// withoutRemark cuts off a remark that is not written as a comment, as in
// `make test (slow)` or `make test - all of them`.
func withoutRemark(line string) string {
	lastAnd := strings.LastIndex(line, " && ") // `cd - && make` goes on after the dash
	masked := withBlanksAsGlobs(line)
	for i := range unquoted(masked) {
		before, rest := masked[:i], masked[i:]
		if i > 0 && (opensAside(before, rest) || i > lastAnd && opensDescription(before, rest)) {
			return line[:i]
		}
	}
	return line
}

// opensAside spots a parenthesis where no subshell or function could start.
func opensAside(before, rest string) bool {
	if !strings.HasPrefix(rest, " (") || strings.HasPrefix(rest, " ()") {
		return false
	}
	before = strings.TrimRight(before, " \t")
	word := before[strings.LastIndexAny(before, " \t")+1:]
	startsCommand := word == "" || InList("time do then else if elif while until for", word) ||
		strings.ContainsAny(word[len(word)-1:], "&|;(!{")
	return !startsCommand && strings.Contains(rest, ")")
}

func opensDescription(before, rest string) bool {
	if first, _ := utf8.DecodeRuneInString(rest); first > unicode.MaxASCII {
		return strings.ContainsRune("（，；：。、→←⇒—–　", first)
	}
	if rest[0] != ' ' || strings.ContainsAny(before[len(before)-1:], " &|;") {
		return false
	}
	text := strings.TrimLeft(rest, " ")
	mark, after, _ := strings.Cut(text, " ")
	first, _ := utf8.DecodeRuneInString(text)
	switch {
	case mark == "-":
		return after != "" && !strings.ContainsAny(after[:1], "-<|>")
	case len(rest)-len(text) >= 3 && unicode.IsLetter(first): // a column of descriptions, unlike `make   test`
		return after != "" || !unicode.IsLower(first) || strings.Contains(strings.TrimSpace(before), " ")
	}
	return InList("// -> => <-", mark)
}

// withBlanksAsGlobs turns each blank into a glob of the same length, which
// parses as one word and is not Literal.
func withBlanksAsGlobs(text string) string {
	masked, start := []byte(text), 0
	for line := range strings.Lines(text) {
		for i := range unquoted(line) {
			copy(masked[start+i:], strings.Repeat("*", blankLength(line[i:])))
		}
		start += len(line)
	}
	return string(masked)
}

// blankLength measures <a name>, [an option] or {a value} at the start of text.
// Redirections, tests and groups have a space inside the bracket.
func blankLength(text string) int {
	kind := strings.IndexByte("<[{", text[0])
	if kind < 0 {
		return 0
	}
	brackets := [...]string{"<>", "[]", "{}"}[kind]
	end := strings.IndexAny(text[1:], brackets) + 1
	if end < 2 || text[end] != brackets[1] || strings.ContainsAny(text[1:2], " (&") || text[end-1] == ' ' {
		return 0
	}
	return end + 1
}

// HasBlank reports whether a command has a part that its reader must fill in:
// <a name>, [an option] or an ellipsis.
func HasBlank(text string) bool {
	for i := range unquoted(text) {
		opensWord := i == 0 || text[i-1] == ' '
		isBracket := text[i] == '<' || text[i] == '[' && opensWord
		if isBracket && blankLength(text[i:]) > 0 || strings.HasPrefix(text[i:], "…") {
			return true
		}
	}
	return strings.Contains(text+" ", " ... ")
}
