package pack

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// StampPlace is where a card keeps a stamp.
type StampPlace int

// The places.
const (
	InTitle StampPlace = iota
	InLine
	InFrontMatter
)

// Stamp is a card's own time of update.
type Stamp struct {
	Timestamp
	Place StampPlace
	Line  source.Range // the title's text, or the line
	By    source.Range // the name after "by"; empty if there is none
}

// FormatTime writes a moment in the form that is read back exactly.
func FormatTime(t time.Time) string { return t.Format(TimeLayout) }

// CardTitle is the text of STATE.md's first heading. by may be any text.
func CardTitle(l Language, t time.Time, by string) string {
	if by = Inert(by); by != "" {
		by = l.Pick(", by ", "，by ") + by
	}
	if l == English {
		return fmt.Sprintf("Current state (updated %s%s)", FormatTime(t), by)
	}
	offset := strings.TrimSuffix(t.Format("-07:00"), ":00")
	return fmt.Sprintf("当前状态（更新于 %s，UTC%s%s%s）", t.Format("2006-01-02 15:04"), offset[:1], strings.TrimPrefix(offset[1:], "0"), by)
}

// Title returns the heading that opens the card, unless that is a section's.
func (c *Card) Title() (markdown.Heading, bool) {
	if len(c.Doc.Headings) == 0 || len(c.Parts) > 0 && c.Parts[0].Heading.Block == c.Doc.Headings[0].Block {
		return markdown.Heading{}, false
	}
	return c.Doc.Headings[0], true
}

func (c *Card) readStamps() []Stamp {
	var stamps []Stamp
	doc := c.Doc
	title, hasTitle := c.Title()
	for start := doc.FrontMatter.Start; start < doc.FrontMatter.End; start = doc.NextLineStart(start) {
		if line := doc.LineAt(start); hasUpdateLabel(doc.Slice(line), true) {
			if stamp, ok := stampIn(doc.File, line, InFrontMatter); ok {
				stamps = append(stamps, stamp)
			}
		}
	}
	for _, block := range doc.Blocks {
		if block.Kind == markdown.Code || block.Kind == markdown.HTML || hasTitle && block.Range.Contains(title.Range.Start) {
			continue
		}
		// Inside a section only a footer counts: a list item there is about something else.
		inSection := len(c.Parts) > 0 && block.Range.Start >= c.Parts[0].Body.Start
		if inSection && (block.Item != markdown.None || len(stamps) > 0) {
			continue
		}
		for _, line := range block.Lines {
			if hasUpdateLabel(doc.Slice(line), !inSection) {
				if stamp, ok := stampIn(doc.File, line, InLine); ok {
					stamps = append(stamps, stamp)
				}
			} else if stamp, ok := stampAfterUpdated(doc.File, line, InLine); ok && !inSection && block.Item == markdown.None && len(stamps) == 0 {
				stamps = append(stamps, stamp)
			}
		}
	}
	if hasTitle {
		stamp, ok := stampAfterUpdated(doc.File, title.Range, InTitle)
		if !ok && len(stamps) == 0 { // beside a labelled stamp, a bare date in the title may be a deadline
			stamp, ok = stampIn(doc.File, title.Range, InTitle)
		}
		if ok {
			stamps = slices.Insert(stamps, 0, stamp)
		}
	}
	slices.SortStableFunc(stamps, func(a, b Stamp) int { return b.exactness() - a.exactness() })
	return stamps
}

func (t Timestamp) exactness() int {
	rank := 0
	for _, has := range []bool{t.Problem == "", t.HasTime, t.HasZone} {
		if has {
			rank++
		}
	}
	return rank
}

// hasUpdateLabel looks at the words before the first digit or colon. Above the
// first section a plain "Date" is the card's own too.
func hasUpdateLabel(line string, preamble bool) bool {
	if end := strings.IndexAny(line, "0123456789２:：|"); end >= 0 {
		line = line[:end]
	}
	if len(line) > longestLabel {
		return false
	}
	switch label := letters(line); strings.TrimSuffix(strings.TrimSuffix(label, "at"), "on") {
	case "lastupdated", "lastupdate", "lastmodified", "更新于", "更新时间", "更新日期", "最后更新", "最后更新于", "最后更新时间", "最近更新", "上次更新":
		return true
	case "updated", "modified", "date", "asof", "timestamp", "更新", "日期":
		return preamble
	}
	return false
}

// stampAfterUpdated finds a stamp that is labelled further along its line, as in
// "Owner: Li · Last updated: …".
func stampAfterUpdated(file *source.File, line source.Range, place StampPlace) (Stamp, bool) {
	stamp, ok := stampIn(file, line, place)
	if !ok {
		return Stamp{}, false
	}
	before := letters(file.Text[line.Start:stamp.Range.Start])
	return stamp, hasAnySuffix(before, "updated", "updatedat", "updatedon", "lastupdate", "更新于", "更新时间", "最后更新")
}

func stampIn(file *source.File, line source.Range, place StampPlace) (Stamp, bool) {
	timestamp, ok := FindTimestamp(file, line)
	if !ok {
		return Stamp{}, false
	}
	stamp := Stamp{Timestamp: timestamp, Place: place, Line: line}
	rest := file.Text[timestamp.Range.End:line.End]
	if before, name, ok := strings.Cut(rest, "by "); ok && letters(before) == "" {
		start := line.End - len(name)
		if strings.ContainsAny(file.Text[line.Start:timestamp.Range.Start], "(（") {
			name = strings.TrimSuffix(strings.TrimSuffix(name, ")"), "）")
		}
		stamp.By = file.Trim(source.Range{Start: start, End: start + len(name)})
	}
	return stamp, true
}
