package pack

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// Inert turns any text into one line of Markdown that reads as that text, in a
// heading, a list item or a value. It cannot open a block, a tag, a comment, a
// link or an @import. Code spans stay code spans, since people mean them so.
// Check for secrets first: this would hide one, not refuse it.
func Inert(text string) string {
	text = oneLine(text)
	var out strings.Builder
	for i := 0; i < len(text); {
		if end := codeSpanEnd(text, i); end > i {
			out.WriteString(text[i:end])
			i = end
			continue
		}
		if text[i] == '`' {
			run := backticksAt(text, i)
			out.WriteString(strings.Repeat("\\`", run))
			i += run
			continue
		}
		if isActive(text, i) {
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
		i++
	}
	return out.String()
}

// CodeSpan puts any text, such as a command or a path, in a code span on one line.
func CodeSpan(text string) string {
	text = display.Line(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	isPadded := strings.HasPrefix(text, " ") && strings.HasSuffix(text, " ") // Markdown would strip those spaces
	if text == "" || strings.HasPrefix(text, "`") || strings.HasSuffix(text, "`") || isPadded {
		text = " " + text + " "
	}
	return fence + text + fence
}

func oneLine(text string) string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' || r == '\t' })
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.TrimSpace(display.Line(strings.Join(lines, " ")))
}

func backticksAt(text string, i int) int {
	return len(text[i:]) - len(strings.TrimLeft(text[i:], "`"))
}

// codeSpanEnd returns the end of the code span that opens at i, or i. Three
// backticks are never one, since they could open a fence.
func codeSpanEnd(text string, i int) int {
	run := backticksAt(text, i)
	if run == 0 || run >= 3 {
		return i
	}
	for j := i + run; j < len(text); j++ {
		closing := backticksAt(text, j)
		if closing == run {
			return j + run
		}
		j += closing
	}
	return i
}

// isActive reports whether the byte at i would mean something to Markdown or to an agent.
func isActive(text string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	after, _ := utf8.DecodeRuneInString(text[i+1:])
	first, last := i == 0, i == len(text)-1
	switch text[i] {
	case '*', '~':
		return first || isPaired(text, i)
	case '[':
		return first || strings.Contains(text[i:], "](") || strings.Contains(text[i:], "][")
	case '\\':
		return last || after < utf8.RuneSelf && (unicode.IsPunct(after) || unicode.IsSymbol(after))
	case '<':
		return first || !last && after != ' '
	case '_':
		return (!isWordRune(before) || !isWordRune(after)) && isPaired(text, i)
	case '&':
		name, _, closed := strings.Cut(text[i+1:min(i+40, len(text))], ";")
		return closed && !strings.Contains(name, " ")
	case '@':
		return !last && after != ' ' && (first || before >= utf8.RuneSelf || !isWordRune(before))
	case '#':
		return first || last
	case '-', '+', '>', '=', '|':
		return first
	case '.', ')':
		return !first && i < 10 && strings.Trim(text[:i], "0123456789") == "" && (last || after == ' ')
	}
	return false
}

// isPaired reports whether the mark at i comes twice. Alone it is plain text, and
// is left so, since agents read the file raw.
func isPaired(text string, i int) bool {
	return strings.IndexByte(text[:i], text[i]) >= 0 || strings.IndexByte(text[i+1:], text[i]) >= 0
}

// escapable is what a backslash can escape in Markdown.
const escapable = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

// Typed undoes Inert: it gives the Markdown in r on one line, without comments,
// and without the backslashes that kept a flag's text from being read as markup.
func Typed(doc *markdown.Document, r source.Range) string {
	var text strings.Builder
	for i := r.Start; i < r.End; i++ {
		if doc.InComment(i) {
			continue
		}
		if doc.Text[i] == '\\' && i+1 < r.End && strings.IndexByte(escapable, doc.Text[i+1]) >= 0 && !doc.InCode(i) {
			i++
		}
		text.WriteByte(doc.Text[i])
	}
	return oneLine(text.String())
}

// Typed is the value as it was typed. A field that is absent gives "".
func (v Value) Typed() string { return Typed(v.doc, v.Range) }
