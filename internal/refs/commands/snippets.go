package commands

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// snippet is the commands of one code span, fence or bare value. Its ranges are the document's.
type snippet struct {
	Range   source.Range
	calls   []Call
	invalid []invalidLine
	isShell bool // a fence that says so
	inProse bool // a code span in a sentence
}

// readSnippet parses lines of a document as people write shell: with prompts,
// blanks and remarks, and with lines in between that are no commands at all.
func readSnippet(doc *markdown.Document, lines []source.Range, isFence bool) snippet {
	s := snippet{Range: source.Range{Start: lines[0].Start, End: lines[len(lines)-1].End}}
	if s.Range.Len() > maxScript {
		return s
	}
	// Everything is masked in place, so that the parser's offsets are the document's.
	text := bytes.Repeat([]byte{' '}, s.Range.Len())
	prompted := slices.ContainsFunc(lines, func(line source.Range) bool { return promptLength(doc.Slice(line)) > 0 })
	continued := false
	for _, line := range lines {
		written, at := doc.Slice(line), line.Start-s.Range.Start
		if prompt := promptLength(written); prompt > 0 || continued || !prompted { // other lines are output
			copy(text[at+prompt:], maskLine(strings.TrimRight(written[prompt:], " \t")))
		}
		end := at + len(strings.TrimRight(written, " \t"))
		if continued = strings.HasSuffix(strings.TrimSpace(written), `\`); isFence && end < len(text) {
			text[end] = '\n'
		}
	}
	s.parse(string(text))
	return s
}

func promptLength(line string) int {
	trimmed := strings.TrimLeft(line, " ")
	for _, prompt := range []string{"$ ", "% ", "❯ ", "PS> "} {
		if strings.HasPrefix(trimmed, prompt) {
			return len(line) - len(trimmed) + len(prompt)
		}
	}
	return 0
}

// maskLine turns each blank into a glob of the same length, which no resolver
// judges, and cuts off a remark that is not written as a comment.
func maskLine(line string) []byte {
	masked := []byte(line)
	var quote byte
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\':
			if i++; quote == 0 && strings.HasPrefix(line[i:], "|") { // as a table cell must write it
				masked[i-1] = ' '
			}
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '<' || c == '[' || c == '{':
			if size := blankLength(line[i:]); size > 0 {
				copy(masked[i:], strings.Repeat("*", size))
				i += size - 1
			}
		case i > 0 && startsRemark(line[:i], line[i:]):
			return masked[:i]
		}
	}
	return masked
}

// blankLength measures <a name>, [an option] or {a value} at the start of text.
// Redirections, tests and groups have a space inside the bracket.
func blankLength(text string) int {
	brackets := [...]string{"<>", "[]", "{}"}[strings.IndexByte("<[{", text[0])]
	end := strings.IndexAny(text[1:], brackets) + 1
	if end < 2 || text[end] != brackets[1] || strings.ContainsAny(text[1:2], " (&") || text[end-1] == ' ' {
		return 0
	}
	return end + 1
}

func startsRemark(before, rest string) bool {
	if first, _ := utf8.DecodeRuneInString(rest); first > unicode.MaxASCII {
		return strings.ContainsRune("（，；：。、→←⇒—–　", first)
	}
	if rest[0] != ' ' || before[len(before)-1] == ' ' {
		return false
	}
	next := strings.TrimLeft(rest, " ")
	first, _ := utf8.DecodeRuneInString(next)
	switch {
	case first == '(':
		return !strings.ContainsAny(before[len(before)-1:], "&|;(!") && !strings.HasPrefix(next, "()") && !inList("time do then else if", strings.TrimSpace(before))
	case len(rest)-len(next) >= 3 && unicode.IsLetter(first): // a column of descriptions
		return !strings.ContainsAny(before[len(before)-1:], "&|;)")
	}
	return slices.ContainsFunc([]string{"// ", "-> ", "=> ", "<- "}, func(mark string) bool { return strings.HasPrefix(next, mark) }) ||
		strings.HasPrefix(next, "- ") && len(next) > 2 && !strings.ContainsAny(next[2:3], "-<|>")
}

// maxInvalidLines ends the search for commands in a fence that is plainly something else.
const maxInvalidLines = 20

// parsers keeps their buffers, which are larger than most snippets.
var parsers sync.Pool

// parse takes up again on the line after each syntax error.
func (s *snippet) parse(text string) {
	split := newSplitter(text)
	parser, reusable := parsers.Get().(*syntax.Parser)
	if !reusable {
		parser = syntax.NewParser()
	}
	defer parsers.Put(parser)
	for split.base < len(text) && len(s.invalid) < maxInvalidLines {
		start, failure := split.base, error(nil)
		for stmt, err := range parser.StmtsSeq(strings.NewReader(text[split.base:])) {
			if failure = err; err == nil {
				split.addStatement(stmt)
			}
		}
		var parseError syntax.ParseError
		if !errors.As(failure, &parseError) {
			break
		}
		at := min(start+int(parseError.Pos.Offset()), len(text))
		line, _, _ := strings.Cut(text[at:], "\n")
		from := strings.LastIndexByte(text[:at], '\n') + 1
		split.base = at + len(line) + 1
		s.invalid = append(s.invalid, invalidLine{source.Range{Start: s.Range.Start + from, End: s.Range.Start + at + len(line)}, parseError.Text})
	}
	for _, call := range split.calls {
		call.Range = shift(call.Range, s.Range.Start)
		for i := range call.Words {
			call.Words[i].Range = shift(call.Words[i].Range, s.Range.Start)
		}
		s.calls = append(s.calls, call)
	}
}

func shift(r source.Range, by int) source.Range {
	return source.Range{Start: r.Start + by, End: r.End + by}
}

// namesTool is a quick test, on unparsed text, for a command that a resolver may judge.
func namesTool(text string) bool {
	first, _, _ := strings.Cut(strings.TrimLeft(text[promptLength(text):], "( \t"), " ")
	_, isWrapper := unwrap([]Word{{Text: first}, {}, {}})
	return resolverFor(path.Base(first)) != nil || isWrapper || inList("cd pushd", first) || strings.Contains(text, "&&") ||
		strings.Contains(first, "=") || strings.Contains(first, "./") || strings.HasSuffix(first, ".sh") || isScriptFolder(path.Dir(first))
}

func isShellLanguage(language string) bool {
	return inList("sh bash zsh shell console terminal shell-session shellsession sh-session shellscript", language)
}
