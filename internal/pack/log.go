package pack

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// EntryKind is how a log sets an entry apart.
type EntryKind int

// An entry's kind depends on its own text alone, so it is the same in every
// version of a log.
const (
	Dated EntryKind = iota // "## 2027-01-02 Title"
	Keyed                  // "## ADR-001: Title"
	Topic                  // any other heading; it may grow
	Row                    // a table row, or a dated or keyed list item, under no entry's heading
)

// Entry is one decision.
type Entry struct {
	Doc   *markdown.Document
	Kind  EntryKind
	Range source.Range // whole lines, from the heading to the end of its last block
	Head  source.Range // the heading's text, or the row
	Title string       // without the date
	Date  Timestamp    // a zero Range if it has none
	// Fields may repeat, as with two Supersedes lines.
	Fields Values
	// Preamble is set on a Topic or Row above the log's first Dated or Keyed
	// entry. It is then text about the log, unless an older version sealed it.
	Preamble bool
}

// Log is DECISIONS.md or one of its archives.
type Log struct {
	Doc     *markdown.Document
	Entries []*Entry // in source order
}

// ReadLog splits a log, in agentpack's format or another, into entries.
func ReadLog(doc *markdown.Document) *Log { return markdown.Derive(doc, readLog) }

func readLog(doc *markdown.Document) *Log {
	log := &Log{Doc: doc}
	var open *Entry
	level := 0
	for i, block := range doc.Blocks {
		if block.Kind == markdown.HeadingLine && block.Heading != markdown.None && doc.Headings[block.Heading].Block == i {
			heading := doc.Headings[block.Heading]
			entry := newEntry(doc, heading.Range, heading.Text, block.Range)
			if open == nil || heading.Level <= level || entry.Kind != Topic {
				open, level = entry, heading.Level
				if entry.Kind == Topic && isAboutLog(heading, block.Heading == 0) {
					open = nil
				} else {
					log.Entries = append(log.Entries, entry)
				}
				continue
			}
		}
		if open == nil {
			log.addRow(i)
		} else if block.Kind != markdown.ThematicBreak {
			open.Range.End = block.Range.End
		}
	}
	log.finish()
	return log
}

func newEntry(doc *markdown.Document, head source.Range, text string, whole source.Range) *Entry {
	entry := &Entry{Doc: doc, Kind: Topic, Range: whole, Head: head, Title: text}
	if startsWithID(text) {
		entry.Kind = Keyed
	}
	date, ok := FindTimestamp(doc.File, head)
	if !ok {
		return entry
	}
	entry.Date = date
	before, after := doc.Text[head.Start:date.Range.Start], doc.Text[date.Range.End:head.End]
	if strings.Trim(letters(before), "0123456789") == "" && entry.Kind != Keyed {
		entry.Kind, entry.Title = Dated, titleIn(doc, text, date, true)
	} else if letters(after) == "" && entry.Kind != Keyed {
		entry.Kind, entry.Title = Dated, titleIn(doc, text, date, false)
	}
	return entry
}

// titleIn takes the title from a heading's plain text, after or before its date.
func titleIn(doc *markdown.Document, text string, date Timestamp, dateFirst bool) string {
	before, after, _ := strings.Cut(text, doc.Slice(date.Range))
	if !dateFirst {
		return strings.TrimRight(before, " (（[—–-:：,，")
	}
	after = strings.TrimSpace(strings.TrimLeft(after, "])）】:：·，、"))
	for _, dash := range []string{"- ", "— ", "– ", "| ", "——", "—", "· "} {
		after = strings.TrimPrefix(after, dash)
	}
	return strings.TrimSpace(after)
}

// startsWithID recognises D-001, ADR 7, DEC12, #3 and "Decision 4".
func startsWithID(text string) bool { return leadingID(text) != "" }

func leadingID(text string) string {
	c := cursor{text: text}
	c.skip("[(")
	start := c.at
	prefix := c.word()
	separated := c.accept("-", "_")
	known := slices.Contains([]string{"d", "adr", "dec", "dr", "decision"}, strings.ToLower(prefix)) || prefix == "" && c.accept("#", "决策", "决定")
	if known {
		c.skip(" #")
	}
	digits := c.at
	if !c.into(new(int), 1, 8) || !known && (!separated || prefix == "" || prefix != strings.ToUpper(prefix) || c.at-digits < 3) {
		return ""
	}
	return text[start:c.at]
}

// isAboutLog spots the log's title and its instructions, which are no entries.
func isAboutLog(heading markdown.Heading, first bool) bool {
	switch key(heading.Text) {
	case "decisions", "decisionlog", "log", "entries", "format", "entryformat", "template", "entrytemplate", "howtouse", "howtousethisfile",
		"index", "contents", "tableofcontents", "决策", "决策日志", "决策记录", "格式", "模板", "使用说明", "目录", "索引":
		return true
	}
	return first && heading.Level == 1
}

func (l *Log) addRow(index int) {
	doc := l.Doc
	block := doc.Blocks[index]
	switch {
	case block.Kind == markdown.TableRow && block.Header != index:
		entry := newEntry(doc, block.Lines[0], doc.PlainText(block), block.Range)
		entry.Kind = Row
		l.Entries = append(l.Entries, entry)
	case block.Kind == markdown.Paragraph && block.Item != markdown.None:
		item := doc.Items[block.Item]
		if item.FirstBlock != index || item.Parent != markdown.None {
			return
		}
		text, _, _ := strings.Cut(doc.PlainText(block), "\n")
		if entry := newEntry(doc, block.Lines[0], text, item.Range); entry.Kind != Topic {
			entry.Kind = Row
			l.Entries = append(l.Entries, entry)
		}
	}
}

func (l *Log) finish() {
	wanted := between(Choice, Status)
	// A heading with nothing under it but deeper entries only groups them.
	var kept []*Entry
	for i, entry := range l.Entries {
		body := source.Range{Start: l.Doc.NextLineStart(entry.Head.End), End: entry.Range.End}
		if entry.Kind != Row && body.Len() <= 0 && i+1 < len(l.Entries) && (entry.Kind == Topic || entry.Title == "") &&
			entry.Heading().Body.Contains(l.Entries[i+1].Range.Start) {
			continue
		}
		entry.Fields = ReadFields(l.Doc, body, wanted)
		kept = append(kept, entry)
	}
	l.Entries = kept
	first := slices.IndexFunc(kept, func(e *Entry) bool { return e.Kind == Dated || e.Kind == Keyed })
	for _, entry := range kept[:max(first, 0)] {
		entry.Preamble = !entry.Fields.Has(Choice)
	}
}

// Heading returns the heading that opens the entry, which must not be a Row.
func (e *Entry) Heading() markdown.Heading {
	return e.Doc.Headings[e.Doc.Blocks[e.Doc.BlockAt(e.Range.Start)].Heading]
}
