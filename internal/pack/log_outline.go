package pack

import (
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// contents is what stands directly under a heading.
type contents struct {
	sections []*Entry // its subheadings
	items    []*Entry // the list items, rows or bold sentences that it opens with
	labels   []string // the keys of its subheadings and of its "Label:" lines
	hasText  bool     // it opens with something else
}

func (e *Entry) below() (c contents) {
	var subheadings, heads []source.Range
	var first *markdown.Block
	doc, end, mayOpen := e.Doc, 0, true
	for _, block := range e.blocksBelow() {
		if block.Heading != markdown.None {
			// An empty heading ends where it starts, and must not be found below itself.
			if heading := doc.Headings[block.Heading]; heading.Range.Start >= max(end, e.Head.Start+1) {
				subheadings, end = append(subheadings, heading.Range), heading.Body.End
				c.labels = append(c.labels, key(heading.Text))
			}
		}
		isNested := block.Item != markdown.None && !opensOuterItem(doc, block)
		if len(subheadings) > 0 || isNested || IsInvisible(doc, block) {
			continue
		}
		for _, line := range block.Lines {
			label, ok := cutLabel(doc.Slice(line))
			if ok && len(label) < shortLabel && block.Kind == markdown.Paragraph {
				c.labels = append(c.labels, key(label))
			}
		}
		head := e.itemHead(block)
		if first == nil && mayOpen && head.Len() > 0 {
			first = &block
		}
		switch {
		case first == nil: // A list below a text belongs to it, unless the heading says that decisions follow.
			c.hasText = true
			mayOpen = namesDecisions(e.Title) && !hasAnySuffix(doc.PlainText(block), ":", "：")
		case head.Len() == 0 || !haveOneForm(block, *first):
		case block.Kind != markdown.TableRow:
			heads = append(heads, head)
		case doc.Blocks[block.Header].Range != block.Range:
			c.items = append(c.items, e.adopt(newTableRow(doc, block)))
		}
	}
	c.sections, c.items = e.split(subheadings), append(c.items, e.split(heads)...)
	return c
}

func haveOneForm(a, b markdown.Block) bool {
	return a.Kind == b.Kind && (a.Item == markdown.None) == (b.Item == markdown.None)
}

func opensOuterItem(doc *markdown.Document, block markdown.Block) bool {
	return block.Item != markdown.None && doc.Items[block.Item].Parent == markdown.None &&
		doc.Blocks[doc.Items[block.Item].FirstBlock].Range == block.Range
}

func (e *Entry) blocksBelow() []markdown.Block {
	return e.Doc.BlocksIn(source.Range{Start: e.Head.End, End: e.Range.End})
}

// itemHead returns the words that would name a block as a decision: its bold opening, unless that is a mere
// label, or a list item's text. A row must have a reason or the like, or its table is only data.
func (e *Entry) itemHead(block markdown.Block) source.Range {
	if block.Kind == markdown.TableRow && len(newTableRow(e.Doc, block).Fields) > 0 {
		return block.Range
	}
	if block.Kind != markdown.Paragraph || block.Quoted {
		return source.Range{}
	}
	start := block.Lines[0].Start
	text := e.Doc.Text[start:block.Range.End]
	label, _ := cutLabel(text)
	rest, opens := strings.CutPrefix(text, "**")
	switch bold, _, closes := strings.Cut(rest, "**"); {
	case len(label) < longestLabel && namesPart(key(label)) && !labelIs(label, Choice):
		return source.Range{}
	case opens && closes && len(bold) >= shortLabel:
		return source.Range{Start: start + 2, End: start + 2 + len(bold)}
	case block.Item == markdown.None && !labelIs(label, Choice):
		return source.Range{}
	}
	return source.Range{Start: start, End: block.Range.End}
}

// datedLines returns the lines that open with a date, at the margin or, if inLists, in an outer list item.
func (e *Entry) datedLines(inLists bool) (heads []source.Range) {
	for _, block := range e.blocksBelow() {
		for i, line := range block.Lines {
			opensItem := i == 0 && opensOuterItem(e.Doc, block)
			standsOut := e.Doc.LineAt(line.Start).Start == line.Start || inLists && opensItem
			if !standsOut || block.Kind != markdown.Paragraph {
				continue
			}
			date, ok := FindTimestamp(e.Doc.File, line)
			if ok && letters(e.Doc.Text[line.Start:date.Range.Start]) == "" {
				heads = append(heads, line)
			}
		}
	}
	return heads
}

// partLines returns the dated lines that were appended to a part. "Decision" without any has its first line.
func (e *Entry) partLines() []source.Range {
	isChoice := labelIs(e.Title, Choice)
	heads := e.datedLines(isChoice)
	if text := e.firstText(); isChoice && len(heads) == 0 && text.Len() > 0 {
		return []source.Range{text}
	}
	return heads
}

// isJournal reports whether the heading stands over dated sentences, and not over one decision and its dates.
func (e *Entry) isJournal() bool {
	lines := e.datedLines(true)
	return len(lines) > 1 && (lines[0] == e.firstText() || e.Kind == Note) && !e.Fields.Has(Choice) &&
		lines[0].Len() > len(time.DateOnly)+shortLabel
}

// firstText returns the first line of the entry's first paragraph.
func (e *Entry) firstText() source.Range {
	for _, block := range e.blocksBelow() {
		if block.Kind == markdown.Paragraph {
			return block.Lines[0]
		}
	}
	return source.Range{}
}

// split makes an entry of each head, with the text down to the next.
func (e *Entry) split(heads []source.Range) []*Entry {
	inner := make([]*Entry, len(heads))
	for i, head := range heads {
		whole := source.Range{Start: e.Doc.LineAt(head.Start).Start, End: e.Range.End}
		if i+1 < len(heads) {
			whole.End = e.Doc.LineAt(heads[i+1].Start).Start
		}
		inner[i] = e.adopt(newEntry(e.Doc, head, markdown.Plain(e.Doc.Slice(head)), whole))
		inner[i].readFields()
	}
	return inner
}

func (e *Entry) adopt(inner *Entry) *Entry {
	if inner.topic = e; inner.Date.Range.Len() == 0 && e.Kind == Dated {
		inner.Date = e.Date
	}
	return inner
}

// strayRows returns the rows that a blank line below this one cut off from its table. Markdown has them as text.
func (e *Entry) strayRows() (rows []*Entry) {
	doc, row := e.Doc, e.firstBlock()
	for _, block := range doc.BlocksIn(source.Range{Start: e.Range.End, End: len(doc.Text)}) {
		if row.Kind != markdown.TableRow || block.Kind != markdown.Paragraph || doc.Text[block.Range.Start] != '|' {
			break
		}
		for _, line := range block.Lines {
			stray := markdown.Block{Range: line, Lines: []source.Range{line}, Header: row.Header}
			for start, at := line.Start, line.Start+1; at < line.End; at++ {
				if doc.Text[at] == '|' && doc.Text[at-1] != '\\' {
					stray.Cells, start = append(stray.Cells, doc.Trim(source.Range{Start: start + 1, End: at})), at
				}
			}
			if len(stray.Cells) > 1 {
				rows = append(rows, newTableRow(doc, stray))
			}
		}
	}
	return rows
}
