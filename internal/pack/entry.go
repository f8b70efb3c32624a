package pack

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// Name is how another entry refers to this one.
func (e *Entry) Name() string {
	if e.Kind == Dated && e.Date.Date != "" {
		return strings.TrimSpace(e.Date.Date + " " + e.Title)
	}
	return e.Title
}

// Says returns what the entry says, a string for each block with the heading
// first. Two versions agree exactly when only formatting differs: wrapping, list
// markers, emphasis, escapes, line endings, rules, comments, and Status or
// "Superseded by" lines. Code stays exact.
func (e *Entry) Says() []string {
	var says []string
	for _, block := range e.Doc.BlocksIn(e.Range) {
		if text := e.blockSays(block); text != "" {
			says = append(says, text)
		}
	}
	return says
}

func (e *Entry) blockSays(block markdown.Block) string {
	text := e.Doc.ComparableText(block)
	switch block.Kind {
	case markdown.Code:
		return text
	case markdown.ThematicBreak:
		return ""
	case markdown.HTML:
		if strings.HasPrefix(strings.TrimSpace(text), "<!-- agentpack-") {
			return ""
		}
	case markdown.TableRow:
		text = e.withoutStatusColumn(text, e.Doc.Blocks[block.Header])
	}
	for _, status := range e.Fields {
		if status.Field == Status && status.Label.Start < block.Range.Start && status.Range.Overlaps(block.Range) ||
			status.Field == Status && block.Kind != markdown.Paragraph && block.Range.Contains(status.Label.Start) && !status.Shared {
			return ""
		}
	}
	if block.Kind == markdown.Paragraph {
		text = withoutStatus(text)
	}
	return Squeeze(text)
}

// withoutStatusColumn empties the cells of a row's text that the header labels Status.
func (e *Entry) withoutStatusColumn(row string, header markdown.Block) string {
	cells := strings.Split(row, " | ")
	if len(cells) != len(header.Cells) {
		return row
	}
	for i, cell := range header.Cells {
		if labelIs(e.Doc.Slice(cell), Status) {
			cells[i] = ""
		}
	}
	return strings.Join(cells, " | ")
}

func labelIs(label string, fields ...Field) bool {
	return len(label) <= longestLabel && slices.ContainsFunc(fieldIndex()[key(label)], func(m meaning) bool { return slices.Contains(fields, Field(m.index)) })
}

// withoutStatus drops a status line, and the lines it wraps onto, from a paragraph.
func withoutStatus(text string) string {
	var kept []string
	dropping := false
	for line := range strings.SplitSeq(text, "\n") {
		label, _, labelled := strings.Cut(strings.Replace(line, "：", ":", 1), ":")
		opening := letters(line[:min(len(line), longestLabel)])
		switch { // below the first line, only its capital tells "Superseded by" from a wrapped sentence
		case labelled && labelIs(label, Status), strings.HasPrefix(opening, "supersededby") && (len(kept) == 0 || strings.HasPrefix(line, "Superseded by")),
			strings.HasPrefix(opening, "已被") && strings.Contains(line, "取代") && len(kept) == 0:
			dropping = true
		case labelled && len(label) < longestLabel/3:
			dropping = false
		}
		if !dropping {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}

// Squeeze removes from comparable text what rewrapping or another input method
// changes: runs of white space become one space, or none beside CJK text or a
// colon, and full-width punctuation becomes ASCII. Code spans stay exact.
func Squeeze(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	inCode, spaced, previous := false, false, ':'
	for _, char := range text {
		if !inCode && unicode.IsSpace(char) {
			spaced = true
			continue
		}
		if !inCode {
			char = narrow(char)
		}
		if spaced && !isWide(previous) && !isWide(char) && !strings.ContainsRune(":,;", previous) {
			out.WriteByte(' ')
		}
		out.WriteRune(char)
		inCode, spaced, previous = inCode != (char == '`'), false, char
	}
	return out.String()
}

func isWide(r rune) bool { return 0x2E80 <= r && r <= 0x9FFF }

// IsBlank reports whether the entry is a template that nobody filled in.
func (e *Entry) IsBlank() bool {
	return e.IsTemplate() || len(e.Fields) > 0 && !slices.ContainsFunc(e.Fields, Value.isFilled)
}

// IsTemplate reports whether even the heading is a blank, as in a form kept for copying.
func (e *Entry) IsTemplate() bool {
	return len(Blanks(e.Doc, e.Head)) > 0 || strings.Contains(strings.ToUpper(e.Title), "YYYY-MM-DD")
}

func (v Value) isFilled() bool {
	return v.Range.Len() > 0 && !slices.Equal(Blanks(v.doc, v.Range), []source.Range{v.Range})
}

// Lacks returns the required fields that are absent, empty or still a blank.
func (e *Entry) Lacks() []Field {
	return slices.DeleteFunc(RequiredDecisionFields(), func(field Field) bool {
		value, _ := e.Fields.Get(field)
		return value.isFilled()
	})
}

// Link is an entry's Supersedes or Amends line.
type Link struct {
	Field Field
	Name  string
	Range source.Range
}

// Links returns the entries that this one names, a nested list giving one each.
func (e *Entry) Links() []Link {
	var links []Link
	for _, value := range e.Fields {
		if value.Field != Supersedes && value.Field != Amends || value.Range.Len() == 0 || IsNone(value.Text()) {
			continue
		}
		if value.onLabelLine() {
			block := e.Doc.Blocks[e.Doc.BlockAt(value.Range.Start)]
			value.Range.End = min(value.Range.End, block.Range.End)
			// A wrapped name is indented. Text at the margin below a list item is something else.
			if next := e.Doc.NextLineStart(value.Range.Start); block.Item != markdown.None && next < value.Range.End && e.Doc.Text[next] > ' ' {
				value.Range.End = e.Doc.LineAt(value.Range.Start).End
			}
			links = append(links, Link{value.Field, value.Text(), value.Range})
			continue
		}
		for _, block := range e.Doc.BlocksIn(source.Range{Start: value.Label.End, End: value.Range.End}) {
			if block.Kind == markdown.Paragraph {
				at := source.Range{Start: block.Lines[0].Start, End: block.Range.End}
				links = append(links, Link{value.Field, strings.ReplaceAll(e.Doc.PlainText(block), "\n", " "), at})
			}
		}
	}
	return links
}

// LeadsWithDate reports whether the heading is in agentpack's form: the date, then the title.
func (e *Entry) LeadsWithDate() bool {
	return e.Kind == Dated && letters(e.Doc.Text[e.Head.Start:e.Date.Range.Start]) == ""
}
