package pack

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// EntryKind is how a log sets an entry apart.
type EntryKind int

// The kinds of entry. All but a Note are decisions.
const (
	Dated EntryKind = iota // "## 2027-01-02 Title"
	Keyed                  // "## ADR-001: Title", or a file in a folder of ADRs
	Topic                  // any other heading
	Row                    // a row of a table of decisions, or a list item with a date or an ID
	Note                   // text about the log: its format, its index, a footer
)

// Entry is one decision, or a Note between decisions.
type Entry struct {
	Doc     *markdown.Document
	Kind    EntryKind
	Range   source.Range // whole lines, from the heading to the end of its last block
	Head    source.Range // the heading's text, or the first line
	Title   string       // without the status of a Keyed entry, or the date of a Dated one
	Date    Timestamp    // a zero Range if it has none
	Section string       // the heading over a Row
	OwnFile bool         // it is an ADR, or in a file of a team's folder
	// Fields may repeat, as with two Supersedes lines.
	Fields Values

	statusInHead string
	isStruck     bool
	topic        *Entry // the entry that it was read out of, if it is not sealed by itself
}

func newEntry(doc *markdown.Document, head source.Range, text string, whole source.Range) *Entry {
	text, isStruck := unstrike(text)
	entry := &Entry{Doc: doc, Kind: Topic, Range: whole, Head: head, Title: text, isStruck: isStruck}
	date, isDated := FindTimestamp(doc.File, head)
	entry.Date = date
	switch {
	case leadingID(text) != "":
		entry.Kind = Keyed
		entry.Title, entry.statusInHead = cutStatus(text)
	case !isDated:
	case strings.Trim(letters(doc.Text[head.Start:date.Range.Start]), "0123456789") == "":
		_, after, _ := strings.Cut(text, doc.Slice(date.Range))
		entry.Kind, entry.Title = Dated, withoutLeadingDash(after)
		entry.statusInHead = statusOfDated(entry.Title)
	case letters(doc.Text[date.Range.End:head.End]) == "":
		before, _, _ := strings.Cut(text, doc.Slice(date.Range))
		entry.Kind, entry.Title = Dated, strings.TrimRight(before, " (（[—–-:：,，|")
	}
	return entry
}

func withoutLeadingDash(title string) string {
	title = strings.TrimSpace(strings.TrimLeft(title, "])）】:：·，、"))
	for _, dash := range []string{"- ", "— ", "– ", "| ", "——", "—", "· "} {
		title = strings.TrimPrefix(title, dash)
	}
	return strings.TrimSpace(title)
}

// newNote makes an entry of one block. Its first words are its name.
func newNote(doc *markdown.Document, block markdown.Block) *Entry {
	const mostRunes = 40
	title := []rune(strings.Join(strings.Fields(doc.PlainText(block)), " "))
	return &Entry{
		Doc: doc, Kind: Note, Range: block.Range, Head: doc.LineAt(block.Range.Start),
		Title: strings.TrimSpace(string(title[:min(len(title), mostRunes)])),
	}
}

// newTableRow reads the fields from their columns. The title ends with the first Decision column.
func newTableRow(doc *markdown.Document, row markdown.Block) *Entry {
	var fields Values
	var title []string
	header := doc.Blocks[row.Header].Cells
	reader := fieldReader{doc: doc, wanted: between(Choice, Status)}
	for i, cell := range row.Cells[:min(len(header), len(row.Cells))] {
		field, isField := reader.named(doc.Slice(header[i]))
		if isStatus := isField && field.Field == Status; !isStatus && !fields.Has(Choice) {
			title = append(title, markdown.Plain(doc.Slice(cell)))
		}
		if isField {
			field.Label, field.Range, field.Shared = header[i], cell, true
			fields = append(fields, field)
		}
	}
	entry := newEntry(doc, row.Lines[0], strings.Join(title, " | "), row.Range)
	entry.Fields = fields
	return entry
}

// readFields reads what stands below the first line.
func (e *Entry) readFields() {
	body := source.Range{Start: e.Doc.NextLineStart(e.Head.End), End: e.Range.End}
	e.Fields = append(e.Fields, readValues(e.Doc, body, between(Choice, Status))...)
	if e.Kind == Keyed && e.Date.Range.Len() == 0 {
		e.Date, _ = FindTimestamp(e.Doc.File, labelledLine(e.Doc, e.Range, "date", "日期"))
	}
}

// labelledLine returns what follows the colon on the first line of r that has one of the labels.
func labelledLine(doc *markdown.Document, r source.Range, labels ...string) source.Range {
	at := r.Start
	for line := range strings.Lines(doc.Slice(r)) {
		if colon := strings.IndexAny(line[:min(len(line), shortLabel)], ":："); colon > 0 &&
			slices.Contains(labels, letters(line[:colon])) {
			value := strings.TrimLeft(line[colon:], ":：")
			return doc.Trim(source.Range{Start: at + len(line) - len(value), End: at + len(line)})
		}
		at += len(line)
	}
	return source.Range{}
}

// leadingID returns the D-001, ADR 7, DEC12, #3 or "Decision 4" that opens text, or "".
func leadingID(text string) string {
	c := cursor{text: text}
	c.skip("[(")
	start := c.at
	prefix := c.word()
	separated := c.accept("-", "_")
	known := slices.Contains([]string{"d", "adr", "dec", "dr", "decision"}, strings.ToLower(prefix)) ||
		prefix == "" && c.accept("#", "决策", "决定")
	if known {
		c.skip(" #")
	}
	digits := c.at
	if !c.into(new(int), 1, 8) {
		return ""
	}
	// A project's own prefix, as in ARCH-001, must not be taken for UTF-8.
	ownPrefix := separated && prefix != "" && prefix == strings.ToUpper(prefix) && c.at-digits >= 3
	if !known && !ownPrefix {
		return ""
	}
	return text[start:c.at]
}

// ID returns the D-001 or ADR 7 that opens the title, in one spelling, or "".
func (e *Entry) ID() string { return letters(leadingID(e.Title)) }

// Name is how another entry refers to this one.
func (e *Entry) Name() string {
	if e.Date.Date != "" && (e.Kind == Dated || e.Title == "") {
		return strings.TrimSpace(e.Date.Date + " " + e.Title)
	}
	return e.Title
}

func (e *Entry) firstBlock() markdown.Block { return e.Doc.BlocksIn(e.Range)[0] }

// body returns the blocks after the one in which the entry opens.
func (e *Entry) body() []markdown.Block {
	return e.Doc.BlocksIn(source.Range{Start: e.Range.Start + 1, End: e.Range.End})
}

// HasHeading reports whether a heading opens the entry.
func (e *Entry) HasHeading() bool {
	first := e.firstBlock()
	return first.Heading != markdown.None && e.Doc.Blocks[e.Doc.Headings[first.Heading].Block].Range == first.Range
}

// Heading returns the heading that opens the entry, which must have one.
func (e *Entry) Heading() markdown.Heading { return e.Doc.Headings[e.firstBlock().Heading] }

// LeadsWithDate reports whether the heading is in agentpack's form: the date, then the title.
func (e *Entry) LeadsWithDate() bool {
	return e.Kind == Dated && letters(e.Doc.Text[e.Head.Start:e.Date.Range.Start]) == ""
}

// MayGrow reports whether adding to the entry is how it is kept: it is a topic or
// a day's notes, and not one decision.
func (e *Entry) MayGrow() bool {
	return e.Kind == Topic || e.Kind == Note || e.Kind == Dated && e.Title == "" && !e.Fields.Has(Choice)
}

// IsDecision is false for a Note, and for a template that nobody filled in.
func (e *Entry) IsDecision() bool { return e.Kind != Note && !e.IsBlank() }

// IsBlank reports whether the entry is a template that nobody filled in.
func (e *Entry) IsBlank() bool {
	if e.IsTemplate() {
		return true
	}
	if len(e.Fields) == 0 || e.Kind == Row || slices.ContainsFunc(e.Fields, Value.isFilled) {
		return false
	}
	return !slices.ContainsFunc(e.body(), func(block markdown.Block) bool {
		isValue := slices.ContainsFunc(e.Fields, func(field Value) bool { return field.Range.Overlaps(block.Range) })
		return !isValue && !e.hasFieldIn(block)
	})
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

func labelIs(label string, field Field) bool {
	return len(label) <= longestLabel &&
		slices.ContainsFunc(fieldIndex()[key(label)], func(m meaning) bool { return Field(m.index) == field })
}
