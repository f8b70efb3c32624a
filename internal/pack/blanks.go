package pack

import (
	"strings"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
)

// longestBlank is in bytes. A longer run between angle brackets is prose.
const longestBlank = 160

// longestElement is how far a closing tag is looked for, which keeps the search linear.
const longestElement = 16 << 10

// Blanks returns the template blanks, such as <command> or `<如 Node 22>`, that
// stand as a value in r: alone on a line, in a cell or after a label. A blank
// inside a sentence, a path or a command is an argument of an example, and HTML
// and autolinks are not blanks.
func Blanks(doc *markdown.Document, r source.Range) []source.Range {
	return findBlanks(doc, r, asValue)
}

// BlanksWithin returns the blanks that are words of a value, outside code.
func (v Value) BlanksWithin() []source.Range {
	return findBlanks(v.doc, v.Range, func(doc *markdown.Document, blank source.Range) (source.Range, bool) {
		before, _ := utf8.DecodeLastRuneInString(doc.Text[:blank.Start])
		return blank, !doc.InCode(blank.Start) && (before == ' ' || before >= utf8.RuneSelf) &&
			!strings.ContainsAny(doc.Slice(blank), " 0123456789")
	})
}

// A blankFilter says whether a candidate counts, and gives the range to report.
type blankFilter func(*markdown.Document, source.Range) (source.Range, bool)

func findBlanks(doc *markdown.Document, r source.Range, accept blankFilter) []source.Range {
	var blanks []source.Range
	for offset := r.Start; ; {
		open := strings.IndexAny(doc.Text[offset:r.End], "<＜")
		if open < 0 {
			return blanks
		}
		start := offset + open
		offset = start + 1
		_, opener := utf8.DecodeRuneInString(doc.Text[start:])
		rest := doc.Text[start+opener : min(start+longestBlank, r.End)]
		length := strings.IndexAny(rest, ">＞<\n")
		if length <= 0 || rest[length] == '<' || rest[length] == '\n' || !isBlankText(rest[:length]) ||
			doc.InComment(start) {
			continue
		}
		_, closer := utf8.DecodeRuneInString(rest[length:])
		if blank, ok := accept(doc, source.Range{Start: start, End: start + opener + length + closer}); ok {
			blanks = append(blanks, blank)
		}
	}
}

func isBlankText(text string) bool {
	name, attributes, _ := strings.Cut(strings.TrimSuffix(text, "/"), " ")
	const tags = " a b i p s u br hr em h1 h2 h3 h4 h5 h6 li ol ul td th tr div img kbd pre sub sup code span table " +
		"tbody thead center strong details picture blockquote "
	html := strings.Contains(tags, " "+name+" ") &&
		(attributes == "" || attributes == "open" || strings.Contains(attributes, "="))
	link := attributes == "" && (strings.Contains(name, "://") || strings.Contains(name, "@") ||
		strings.HasPrefix(name, "mailto:"))
	return !html && !link && !strings.ContainsAny(text[:1], "/!?= ") && !strings.HasSuffix(text, "/") &&
		!strings.Contains(attributes, `="`) && !strings.Contains(text, "<")
}

// asValue widens a blank over its backticks, if it has any, and reports whether
// it is the whole of a value.
func asValue(doc *markdown.Document, blank source.Range) (source.Range, bool) {
	index := doc.BlockAt(blank.Start)
	if index == markdown.None {
		return blank, false
	}
	block := doc.Blocks[index]
	if block.Kind == markdown.Code {
		return blank, len(block.Lines) == 1 && doc.Trim(block.Lines[0]) == blank && shell.MayHoldShell(block)
	}
	ahead := doc.Text[blank.End:min(blank.End+longestElement, len(doc.Text))]
	inner := doc.Text[blank.Start+1 : blank.End-1]
	if doc.InCode(blank.Start) {
		if doc.Text[blank.Start-1] != '`' || doc.Text[blank.End] != '`' || namesCode(inner) {
			return blank, false
		}
		blank = source.Range{Start: blank.Start - 1, End: blank.End + 1}
	} else if name, _, _ := strings.Cut(inner, " "); strings.Contains(ahead, "</"+name+">") {
		return blank, false // an XML tag, as prompts use them
	}
	line := doc.LineAt(blank.Start)
	before := strings.TrimRight(doc.Text[max(line.Start, blank.Start-longestBlank):blank.Start], " \t\u3000*_")
	after := strings.TrimLeft(doc.Text[blank.End:min(line.End, blank.End+longestBlank)], " \t\u3000*_")
	opensLine := strings.Trim(before, " \t-+*>#.)[]x0123456789/") == "" && !strings.HasSuffix(before, "/")
	followsLabel := hasAnySuffix(before, ":", "：", "|") && !strings.HasSuffix(before, "::")
	if strings.HasPrefix(after, "(<") || strings.HasSuffix(before, ">):") {
		return blank, false // a pattern, as in <type>(<scope>): <subject>
	}
	closes := strings.Trim(after, ".。 ") == "" ||
		hasAnyPrefix(after, "|", "，", "；", "（", "(", ", ", "; ", "<!--") ||
		hasAnyPrefix(strings.TrimLeft(after, ":： "), "<", "`<")
	return blank, (opensLine || followsLabel) && closes
}

// namesCode spots what a code span holds in angle brackets by right: a component
// such as <Suspense>, a header such as <stdio.h>, and Vue's <script setup>.
func namesCode(inner string) bool {
	component := 'A' <= inner[0] && inner[0] <= 'Z' && letters(inner) == strings.ToLower(inner) &&
		inner != strings.ToUpper(inner) && fieldIndex()[letters(inner)] == nil
	return component || hasAnySuffix(inner, ".h", ".hpp") || hasAnyPrefix(inner, "script setup", "style scoped")
}
