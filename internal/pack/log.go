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
	section *Entry // the entry of the heading that is in effect; nil under the title
	tables  map[int]bool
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
	return log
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
	if entry.Kind == Topic && r.section != nil && r.section == r.last() &&
		heading.Level > r.section.Heading().Level && !namesTheLog(r.section.Title) {
		return false
	}
	if entry.Kind == Topic && (namesTheLog(heading.Text) || explainsTheLog(heading.Text)) {
		entry.Kind = Note
	}
	r.section, r.entries = entry, append(r.entries, entry)
	return true
}

// isLogTitle judges a file's first heading. A title may end in a date, as in "Decisions (updated …)".
func isLogTitle(first *Entry) bool {
	return namesTheLog(first.Title) || first.Heading().Level == 1 && first.Kind != Keyed && !first.LeadsWithDate()
}

func namesTheLog(heading string) bool {
	return slices.Contains([]string{"decisions", "decisionlog", "log", "entries", "决策", "决策日志", "决策记录"}, key(heading))
}

func explainsTheLog(heading string) bool {
	name := key(heading)
	exact := []string{
		"format", "entryformat", "template", "entrytemplate", "about", "purpose", "legend", "index", "contents",
		"tableofcontents", "格式", "模板", "说明", "使用说明", "目录", "索引",
	}
	opens := func(words string) bool { return strings.HasPrefix(name, words) }
	return slices.Contains(exact, name) || name == "howtouse" ||
		slices.ContainsFunc([]string{"howtousethis", "howtoread", "howtoadd", "howthis", "aboutthis"}, opens)
}

// addText gives a block to its heading's entry. Below a row it stands alone.
func (r *logReader) addText(block markdown.Block) {
	switch {
	case r.section == nil || block.Kind == markdown.ThematicBreak:
	case r.section == r.last():
		r.section.Range.End = block.Range.End
	case !isInvisible(r.doc, block):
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
	case block.Kind == markdown.Paragraph && block.Item != markdown.None && r.isListOfDecisions():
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

// isListOfDecisions is true under the title, and under a heading such as "2027" or "Open decisions".
func (r *logReader) isListOfDecisions() bool {
	if r.section == nil {
		return true
	}
	name := key(r.section.Title)
	isGroup := name == "" || strings.HasSuffix(name, "decisions") || strings.HasSuffix(name, "决策")
	return namesTheLog(r.section.Title) || r.section.Kind == Topic && isGroup
}

// isTableOfDecisions tells a register from a table that is part of one decision, such as its options.
func (r *logReader) isTableOfDecisions(header int) bool {
	doc := r.doc
	if r.section == nil || namesTheLog(r.section.Title) {
		return true
	}
	if r.section.Kind == Note || !r.section.MayGrow() {
		return false
	}
	cells := doc.Blocks[header].Cells
	hasChoice := slices.ContainsFunc(cells, func(cell source.Range) bool { return labelIs(doc.Slice(cell), Choice) })
	return hasChoice || slices.Contains([]string{"id", "adr", "date", "编号", "日期"}, key(doc.Slice(cells[0])))
}

// cutFooter takes off what closes the file, and so passes from each last entry to the
// next: comments, link definitions, and remarks below a rule. The remarks become Notes.
func (e *Entry) cutFooter() []*Entry {
	blocks := e.Doc.BlocksIn(e.Range)
	kept := len(blocks)
	for i := kept - 1; i > 0 && blocks[i].Kind != markdown.HeadingLine && !e.hasFieldIn(blocks[i]); i-- {
		if blocks[i].Kind == markdown.ThematicBreak || i == kept-1 && isInvisible(e.Doc, blocks[i]) {
			kept = i
		}
	}
	if e.Kind == Row || kept == len(blocks) {
		return nil
	}
	e.Range.End = blocks[kept-1].Range.End
	var notes []*Entry
	for _, block := range blocks[kept:] {
		if !isInvisible(e.Doc, block) {
			notes = append(notes, newNote(e.Doc, block))
		}
	}
	return notes
}

func (e *Entry) hasFieldIn(block markdown.Block) bool {
	return slices.ContainsFunc(e.Fields, func(field Value) bool { return block.Range.Contains(field.Label.Start) })
}

// isInvisible reports whether a block shows no words when it is rendered.
func isInvisible(doc *markdown.Document, block markdown.Block) bool {
	text := doc.Trim(block.Range)
	isComment := block.Kind == markdown.HTML && doc.InComment(text.Start) && doc.InComment(text.End-1)
	return isComment || block.Kind == markdown.LinkDefinition || block.Kind == markdown.ThematicBreak
}

// markGroupsAndIndexes turns into Notes the headings that only group other
// entries, and the rows that only point at an entry of the same file.
func (l *Log) markGroupsAndIndexes() {
	ids := map[string]bool{}
	for i, entry := range l.Entries {
		if entry.Kind == Keyed {
			ids[entry.ID()] = true
		}
		if entry.Kind != Note && entry.MayGrow() && i+1 < len(l.Entries) && entry.onlyIntroduces(l.Entries[i+1]) {
			entry.Kind = Note
		}
	}
	for _, entry := range l.Entries {
		if entry.Kind == Row && ids[entry.ID()] {
			entry.Kind = Note
		}
	}
}

// onlyIntroduces reports whether e's heading stands over next, with no decision of its own.
func (e *Entry) onlyIntroduces(next *Entry) bool {
	isRemark := next.Kind == Note && next.firstBlock().Kind != markdown.TableRow
	if isRemark || !e.Heading().Body.Contains(next.Range.Start) {
		return false
	}
	body := e.Doc.BlocksIn(e.Range)[1:]
	// What `decide` appends stands under a level 1 heading by chance.
	mayHaveIntro := e.Heading().Level > 1 && len(e.Fields) == 0
	isListed := func(block markdown.Block) bool { return block.Item != markdown.None }
	return len(body) == 0 || mayHaveIntro && !slices.ContainsFunc(body, isListed)
}
