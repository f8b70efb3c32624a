package pack

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// StampPlace is where a card keeps a stamp.
type StampPlace int

// The places.
const (
	InTitle StampPlace = iota
	InLine             // above the first section
	InFrontMatter
	InFooter
	// InSection is a section's date. It stands in for a stamp that the card lacks, and is never updated.
	InSection
)

// Stamp is a card's own time of update.
type Stamp struct {
	Timestamp
	Place StampPlace
	Line  source.Range // the title's text, or the line
	By    source.Range // the name after "by"; empty if there is none
}

// FormatTime writes a moment in the form that is read back exactly.
func FormatTime(t time.Time) string { return t.Format("2006-01-02 15:04 -07:00") }

// CardTitle is the text of STATE.md's first heading. by may be any text.
func CardTitle(l Language, t time.Time, by string) string {
	if by = Inert(by); by != "" {
		by = l.Pick(", by ", "，记录人 ") + by
	}
	if l == English {
		return fmt.Sprintf("Current state (updated %s%s)", FormatTime(t), by)
	}
	offset := strings.TrimSuffix(t.Format("-07:00"), ":00")
	return fmt.Sprintf("当前状态（更新于 %s，UTC%s%s%s）",
		t.Format("2006-01-02 15:04"), offset[:1], strings.TrimPrefix(offset[1:], "0"), by)
}

// Title returns the heading that opens the card, unless that is a section's or another tool's.
func (c *Card) Title() (markdown.Heading, bool) {
	headings := c.Doc.Headings
	if len(headings) == 0 || len(c.Parts) > 0 && c.Parts[0].Heading.Block == headings[0].Block {
		return markdown.Heading{}, false
	}
	first := headings[0]
	_, isStamped := stampAfterUpdated(c.Doc.File, first.Range, InTitle)
	standsAbove := first.Level == 1 || len(headings) > 1 && first.Level < headings[1].Level
	if !standsAbove && !isStamped || c.Doc.InGenerated(first.Range.Start) {
		return markdown.Heading{}, false
	}
	return first, true
}

// IsFooter reports whether a block is the stamp that closes the card.
func (c *Card) IsFooter(block markdown.Block) bool {
	return slices.ContainsFunc(c.Stamps, func(s Stamp) bool {
		return s.Place == InFooter && s.Line.Overlaps(block.Range)
	})
}

func (c *Card) readStamps() []Stamp {
	var stamps []Stamp
	doc := c.Doc
	for start := doc.FrontMatter.Start; start < doc.FrontMatter.End; start = doc.NextLineStart(start) {
		line := doc.LineAt(start)
		isNested := strings.IndexAny(doc.Slice(line), " \t-") == 0
		stamp, ok := stampIn(doc.File, line, InFrontMatter)
		if ok && !isNested && hasUpdateLabel(doc.Slice(line), true) {
			stamps = append(stamps, stamp)
		}
	}
	above, below := c.labelledDates()
	if len(above) > 0 { // later ones are a list of earlier updates
		stamps = append(stamps, above[0])
	}
	if title, ok := c.Title(); ok {
		stamp, ok := stampAfterUpdated(doc.File, title.Range, InTitle)
		if !ok && len(stamps)+len(below) == 0 { // beside a labelled date, a bare one in the title may be a deadline
			stamp, ok = stampIn(doc.File, title.Range, InTitle)
		}
		if ok {
			stamps = slices.Insert(stamps, 0, stamp)
		}
	}
	switch {
	case len(below) == 1 && c.closesCard(below[0]):
		below[0].Place = InFooter
		stamps = append(stamps, below[0])
	case len(below) > 0 && len(stamps) == 0:
		stamps = below[:1]
	}
	slices.SortStableFunc(stamps, func(a, b Stamp) int { return b.exactness() - a.exactness() })
	return stamps
}

// labelledDates finds lines such as "Last updated: …", above the first section and below it.
func (c *Card) labelledDates() (above, below []Stamp) {
	doc, past := c.Doc, pastSections(c.Doc)
	_, hasTitle := c.Title()
	for i, block := range doc.Blocks {
		isAbove := block.Heading == markdown.None || block.Heading == 0 && hasTitle ||
			namesPresent(doc.Headings[block.Heading].Text)
		_, isKnown := c.At(block.Range.Start)
		switch {
		case block.Kind == markdown.Code, block.Kind == markdown.HTML, hasTitle && i == doc.Headings[0].Block:
			continue
		case within(past, block.Range.Start), doc.InGenerated(block.Range.Start):
			continue
		case isKnown && block.Item != markdown.None: // the item is about something else
			continue
		}
		for _, line := range block.Lines {
			stamp, ok := Stamp{}, false
			if hasUpdateLabel(doc.Slice(line), !isKnown) {
				stamp, ok = stampIn(doc.File, line, InLine)
			} else if isAbove && block.Item == markdown.None {
				stamp, ok = stampAfterUpdated(doc.File, line, InLine)
			}
			if ok && isAbove {
				above = append(above, stamp)
			} else if ok {
				stamp.Place = InSection
				below = append(below, stamp)
			}
		}
	}
	return above, below
}

// namesPresent spots the heading of a card that stands below a project's own title.
func namesPresent(heading string) bool {
	return slices.Contains([]string{"currentstate", "currentstatus", "当前状态"}, key(heading))
}

// closesCard reports whether a date is the card's last paragraph, and not the end of an unknown section.
func (c *Card) closesCard(stamp Stamp) bool {
	last := len(c.Doc.Blocks) - 1
	if last < 1 || c.Doc.BlockAt(stamp.Line.Start) != last || c.Doc.Blocks[last].Item != markdown.None {
		return false
	}
	_, isKnown := c.At(stamp.Line.Start)
	return isKnown || c.Doc.Blocks[last-1].Kind == markdown.ThematicBreak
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
	case "lastupdated", "lastupdate", "lastmodified",
		"更新于", "更新时间", "更新日期", "最后更新", "最后更新于", "最后更新时间", "最近更新", "上次更新":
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
	return stamp, hasAnySuffix(before,
		"updated", "updatedat", "updatedon", "lastupdate", "更新于", "更新时间", "最后更新")
}

func stampIn(file *source.File, line source.Range, place StampPlace) (Stamp, bool) {
	timestamp, ok := FindTimestamp(file, line)
	if !ok {
		return Stamp{}, false
	}
	stamp := Stamp{Timestamp: timestamp, Place: place, Line: line}
	rest := file.Text[timestamp.Range.End:line.End]
	rest = strings.TrimLeftFunc(rest, func(r rune) bool { return !isWordRune(r) })
	for _, label := range []string{"by", "记录人"} {
		after, ok := strings.CutPrefix(rest, label)
		if name := strings.TrimLeftFunc(after, unicode.IsSpace); ok && name != after {
			stamp.By = source.Range{Start: line.End - len(name), End: line.End}
			inBrackets := strings.ContainsAny(file.Text[line.Start:timestamp.Range.Start], "(（")
			if closing := strings.LastIndexAny(name, ")）"); inBrackets && closing >= 0 {
				stamp.By.End = stamp.By.Start + closing
			}
			stamp.By = file.Trim(stamp.By)
		}
	}
	return stamp, true
}
