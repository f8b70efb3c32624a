package pack

import (
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// listing reads the decisions out of a log's topics. A topic is sealed whole, but its heading may name no decision:
//
//	## Storage                 a chapter, whose decisions are its subheadings or bold opening sentences
//	### Keep cents
//	## Third session           a journal, whose decisions are its dated lines
//	2027-01-02 Round half up
//	## Decision                a part, whose decisions are lines
//	- [2027-01-02] Use UTC
//	## Rationale               a part that holds none
type listing struct {
	usesIDs  bool           // then a heading without one must say that it decides something
	headings map[string]int // how often the topics have each subheading
}

// listDecisions returns what a reader would call the decisions, in the log's order.
func listDecisions(entries []*Entry) (decisions []*Entry) {
	l := listing{headings: map[string]int{}}
	sections := make([][]*Entry, len(entries))
	for i, entry := range entries {
		l.usesIDs = l.usesIDs || entry.Kind == Keyed
		if entry.Kind != Topic {
			continue
		}
		if sections[i] = entry.split(entry.subheadings()); len(sections[i]) == 0 {
			sections[i] = entry.split(entry.boldOpenings())
		}
		for _, section := range sections[i] {
			l.headings[key(section.Title)]++
		}
	}
	for i, entry := range entries {
		switch {
		case entry.Kind == Topic && namesPart(entry.Title):
			decisions = append(decisions, entry.split(entry.partLines())...)
		case entry.isJournal():
			decisions = append(decisions, entry.split(entry.datedLines(true))...)
		case l.isChapter(entry, sections[i]):
			isRemark := func(e *Entry) bool { return l.usesIDs && !e.Fields.Has(Choice) }
			decisions = append(decisions, slices.DeleteFunc(sections[i], isRemark)...)
		default:
			decisions = append(decisions, entry)
		}
	}
	return slices.DeleteFunc(decisions, func(e *Entry) bool { return !e.IsDecision() })
}

// isChapter tells a heading over several decisions from a decision in several parts. A subheading
// that comes again is a part, in whatever language.
func (l listing) isChapter(topic *Entry, sections []*Entry) bool {
	isPart := func(e *Entry) bool { return namesPart(e.Title) || l.headings[key(e.Title)] > 1 }
	if len(sections) == 0 || slices.ContainsFunc(sections, isPart) {
		return false
	}
	hasOwnText := topic.body()[0].Range.Start < sections[0].Range.Start
	return !hasOwnText || len(sections) > 1 && sections[0].Fields.Has(Choice)
}

// namesPart reports whether a heading is one that any decision may have, such as "Context" or "Rationale".
func namesPart(heading string) bool {
	const parts = "context background problem problemstatement options optionsconsidered consequences tradeoffs " +
		"impact implementation implementationdetails 背景 问题 方案 后果 影响 实现细节"
	isLabel := func(field Field) bool { return labelIs(heading, field) }
	return slices.Contains(strings.Fields(parts), key(heading)) || slices.ContainsFunc(between(Choice, Status), isLabel)
}

// subheadings returns the headings directly below the entry's own.
func (e *Entry) subheadings() (heads []source.Range) {
	end := 0
	for _, block := range e.body() {
		if heading := e.Doc.Headings[block.Heading]; heading.Range.Start >= max(end, e.Head.End) {
			heads, end = append(heads, heading.Range), heading.Body.End
		}
	}
	return heads
}

// boldOpenings returns the bold words that open the entry's paragraphs, if there are several. Short ones are labels.
func (e *Entry) boldOpenings() (heads []source.Range) {
	for _, block := range e.body() {
		rest, opens := strings.CutPrefix(e.Doc.Slice(block.Range), "**")
		if bold, _, closes := strings.Cut(rest, "**"); opens && closes && len(bold) >= shortLabel {
			heads = append(heads, source.Range{Start: block.Range.Start + 2, End: block.Range.Start + 2 + len(bold)})
		}
	}
	if len(heads) < 2 {
		return nil
	}
	return heads
}

// datedLines returns the lines that open with a date, at the margin or, if inLists, in an outer list item.
func (e *Entry) datedLines(inLists bool) (heads []source.Range) {
	for _, block := range e.body() {
		for i, line := range block.Lines {
			opensItem := i == 0 && block.Item != markdown.None && e.Doc.Items[block.Item].Parent == markdown.None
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
	if e.Kind != Topic && e.Kind != Dated || e.OwnFile || e.Fields.Has(Choice) {
		return false
	}
	lines := e.datedLines(true)
	return len(lines) > 1 && lines[0] == e.firstText() && lines[0].Len() > len(time.DateOnly)+shortLabel
}

// firstText returns the first line of the entry's first paragraph.
func (e *Entry) firstText() source.Range {
	for _, block := range e.body() {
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
		inner[i] = newEntry(e.Doc, head, markdown.Plain(e.Doc.Slice(head)), whole)
		inner[i].topic = e
		inner[i].readFields()
	}
	return inner
}
