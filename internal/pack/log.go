package pack

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// Log is one file of the decision log, cut into entries. Nothing is left out but
// the title, the text directly under it, rules, and a comment that closes an entry:
//
//	# Decisions                  the title
//	Newest last.                 directly under it
//	## Format                    a Note, with the text below it
//	## 2027-01-02 Store cents    a Dated entry, with its subheadings
//	## Storage                   a Topic
//	## Open table                a Note, since it only groups
//	| ID | Decision |            a Note
//	| D1 | Use XML  |            a Row
type Log struct {
	Doc     *markdown.Document
	Entries []*Entry // in source order; they never overlap
}

// ReadLog cuts a log, in agentpack's format or another, into entries.
func ReadLog(doc *markdown.Document) *Log { return markdown.Derive(doc, readLog) }

// logReader goes through a log's blocks once. What a block belongs to depends
// only on what stands above it, so adding an entry changes no other.
type logReader struct {
	doc     *markdown.Document
	entries []*Entry
	section *Entry       // the entry of the heading that is in effect; nil under the title
	tables  map[int]bool // by header: whether each row is a decision
}

func readLog(doc *markdown.Document) *Log {
	r := logReader{doc: doc, tables: map[int]bool{}}
	for i, block := range doc.Blocks {
		if last := r.last(); last != nil && block.Range.Start < last.Range.End {
			continue // it is nested in a list item that is a Row
		}
		if !r.openSection(i) && !r.addRow(i) {
			r.addText(block)
		}
	}
	log := &Log{Doc: doc}
	for _, entry := range r.entries {
		entry.readFields()
		log.Entries = append(append(log.Entries, entry), entry.cutFooter()...)
	}
	log.markGroupsAndIndexes()
	log.markStrayParts()
	return log
}

// intro is the text directly under the title. It is not sealed, but a log without headings has its decisions there.
func (l *Log) intro() *Entry {
	intro := &Entry{Doc: l.Doc, Kind: Note, Title: "Decisions", Range: source.Range{End: len(l.Doc.Text)}}
	if len(l.Entries) > 0 {
		intro.Range.End = l.Entries[0].Range.Start
	}
	if headings := l.Doc.Headings; len(headings) > 0 && intro.Range.Contains(headings[0].Range.Start) {
		intro.Range.Start = headings[0].Range.End
		intro.Head = source.Range{Start: intro.Range.Start, End: intro.Range.Start}
	}
	return intro
}

func (r *logReader) last() *Entry {
	if len(r.entries) == 0 {
		return nil
	}
	return r.entries[len(r.entries)-1]
}

// openSection reports whether the block is a heading that ends the entry above it.
func (r *logReader) openSection(index int) bool {
	block := r.doc.Blocks[index]
	if block.Heading == markdown.None || r.doc.Headings[block.Heading].Block != index {
		return false
	}
	heading := r.doc.Headings[block.Heading]
	entry := newEntry(r.doc, heading.Range, heading.Text, block.Range)
	if block.Heading == 0 && isLogTitle(entry) {
		return true
	}
	followsEntry := r.section != nil && r.section == r.last() && !r.section.namesTheLog()
	if entry.Kind == Topic && followsEntry && heading.Level > r.section.Heading().Level { // its subheading
		return false
	}
	if entry.Kind == Topic && (entry.namesTheLog() || explainsTheLog(heading.Text)) {
		entry.Kind = Note
	}
	r.section, r.entries = entry, append(r.entries, entry)
	return true
}

// isLogTitle judges a file's first heading. A title may end in a date, as in "Decisions (updated …)".
func isLogTitle(first *Entry) bool {
	return first.namesTheLog() || first.Heading().Level == 1 && first.Kind != Keyed && !first.LeadsWithDate()
}

func (e *Entry) namesTheLog() bool {
	names := []string{"decisions", "decisionlog", "log", "entries", "决策", "决策日志", "决策记录"}
	return !e.LeadsWithDate() && slices.Contains(names, key(e.Title))
}

func explainsTheLog(heading string) bool {
	name := key(heading)
	exact := []string{
		"format", "entryformat", "template", "entrytemplate", "about", "purpose", "legend", "index", "contents",
		"tableofcontents", "howtouse", "格式", "模板", "说明", "使用说明", "目录", "索引",
	}
	return slices.Contains(exact, name) ||
		hasAnyPrefix(name, "howtousethis", "howtoread", "howtoadd", "howthis", "aboutthis", "templatefor")
}

// addText gives a block to its heading's entry. Below a row it stands alone.
func (r *logReader) addText(block markdown.Block) {
	switch {
	case r.section == nil || block.Kind == markdown.ThematicBreak:
	case r.section == r.last():
		r.section.Range.End = block.Range.End
	case !IsInvisible(r.doc, block):
		r.entries = append(r.entries, newNote(r.doc, block))
	}
}

// addRow reports whether the block is a decision by itself, or the header of a table of such.
func (r *logReader) addRow(index int) bool {
	doc, block := r.doc, r.doc.Blocks[index]
	switch {
	case block.Kind == markdown.TableRow && block.Header == index:
		if r.tables[index] = r.isTableOfDecisions(index); r.tables[index] && r.section != nil {
			r.entries = append(r.entries, newNote(doc, block))
		}
		return r.tables[index]
	case block.Kind == markdown.TableRow && r.tables[block.Header]:
		r.add(newTableRow(doc, block))
		return true
	case block.Kind == markdown.Paragraph && block.Item != markdown.None && r.isGroupOfDecisions():
		item := doc.Items[block.Item]
		text, _, _ := strings.Cut(doc.PlainText(block), "\n")
		row := newEntry(doc, block.Lines[0], text, item.Range)
		if item.FirstBlock == index && item.Parent == markdown.None && row.Kind != Topic {
			r.add(row)
			return true
		}
	}
	return false
}

func (r *logReader) add(row *Entry) {
	if row.Kind = Row; r.section != nil {
		row.Section = r.section.Title
	}
	r.entries = append(r.entries, row)
}

// isGroupOfDecisions is true under the title, and under a heading such as "2027" or "Open decisions".
func (r *logReader) isGroupOfDecisions() bool {
	if r.section == nil {
		return true
	}
	return r.section.namesTheLog() || r.section.Kind == Topic && namesDecisions(r.section.Title)
}

func namesDecisions(heading string) bool {
	name := key(heading)
	return name == "" || hasAnySuffix(name, "decisions", "决策")
}

// isTableOfDecisions tells a register from a table that is part of one decision, such as its options.
func (r *logReader) isTableOfDecisions(header int) bool {
	doc := r.doc
	if r.isGroupOfDecisions() {
		return true
	}
	if r.section.Kind == Note || !r.section.MayGrow() {
		return false
	}
	cells := doc.Blocks[header].Cells
	hasChoice := slices.ContainsFunc(cells, func(cell source.Range) bool { return labelIs(doc.Slice(cell), Choice) })
	firstRow := doc.Blocks[min(header+1, len(doc.Blocks)-1)]
	hasIDs := firstRow.Kind == markdown.TableRow && leadingID(doc.PlainText(firstRow)) != ""
	opensWithKey := slices.Contains([]string{"id", "adr", "date", "编号", "日期"}, key(doc.Slice(cells[0])))
	return hasChoice || hasIDs || opensWithKey
}
