package pack

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// pastSections returns the stretches of a card that tell of the past, each with its heading.
func pastSections(doc *markdown.Document) []source.Range {
	var past []source.Range
	for i, heading := range doc.Headings {
		isTitle := i == 0 && heading.Body.End >= len(doc.Text)
		if start := doc.Blocks[heading.Block].Range.Start; !isTitle && !within(past, start) && namesPast(heading.Text) {
			past = append(past, source.Range{Start: start, End: heading.Body.End})
		}
	}
	return past
}

// EndOfPresent is where a section can be added: the end of the card, or the start
// of its footer or of a past section that closes it.
func (c *Card) EndOfPresent() int {
	end := len(c.Doc.Text)
	if last := len(c.Doc.Blocks) - 1; last > 0 && c.IsFooter(c.Doc.Blocks[last]) {
		if end = c.Doc.Blocks[last].Range.Start; c.Doc.Blocks[last-1].Kind == markdown.ThematicBreak {
			end = c.Doc.Blocks[last-1].Range.Start
		}
	}
	for _, past := range slices.Backward(pastSections(c.Doc)) {
		if past.End >= end && !c.Doc.InGenerated(past.Start) {
			end = min(end, past.Start)
		}
	}
	return end
}

// namesPast knows "Archive", "Session history", "Previous state (March)" and
// "Position (v0.3, historical)", and not "History page" or "Goal: make v1 obsolete".
func namesPast(heading string) bool {
	clauses := strings.FieldsFunc(strings.ReplaceAll(heading, " - ", ":"), func(r rune) bool {
		return strings.ContainsRune(":：—–(（[【,，;；", r)
	})
	if len(clauses) == 0 {
		return false
	}
	name := clauses[0]
	if slices.ContainsFunc(clauses[1:], marksPast) {
		return true
	}
	return slices.ContainsFunc(keys(name), func(name string) bool {
		return hasAnyPrefix(name, "archive", "historical", "previous", "earlier", "older", "归档", "历史", "存档") ||
			hasAnySuffix(name, "archive", "history", "changelog", "sessionlog", "worklog", "归档", "历史", "存档")
	})
}

// marksPast reports whether a remark in a heading says, apart from a date, only that the text is old.
func marksPast(remark string) bool {
	word := strings.TrimPrefix(strings.TrimFunc(letters(remark), unicode.IsDigit), "now")
	return hasAnySuffix(word, "historical", "已归档", "已过时") ||
		slices.Contains([]string{"archived", "superseded", "obsolete", "outdated", "old", "历史", "存档", "旧"}, word)
}

func within(ranges []source.Range, offset int) bool {
	i, _ := slices.BinarySearchFunc(ranges, offset, func(r source.Range, offset int) int { return r.End - 1 - offset })
	return i < len(ranges) && ranges[i].Contains(offset)
}

// Other returns what the card says now outside the sections that agentpack knows:
// for each heading, the text directly under it. Stamps and past sections are left out.
// The parts have no Section, and one above the first heading has no Heading.
func (c *Card) Other() []Part {
	skipped := pastSections(c.Doc)
	var parts []Part
	for _, block := range c.Doc.Blocks {
		_, isKnown := c.At(block.Range.Start)
		isHere := func(s Stamp) bool { return s.Line.Overlaps(block.Range) }
		isStamp := len(block.Lines) == 1 && slices.ContainsFunc(c.Stamps, isHere)
		if isKnown || isStamp || within(skipped, block.Range.Start) || !c.HasContent(Part{Body: block.Range}) {
			continue
		}
		part := Part{Body: block.Range}
		if block.Heading != markdown.None {
			part.Heading = c.Doc.Headings[block.Heading]
		}
		if last := len(parts) - 1; last >= 0 && parts[last].Heading == part.Heading {
			parts[last].Body.End = block.Range.End
		} else {
			parts = append(parts, part)
		}
	}
	return parts
}

// labelledElsewhere returns the value of a line such as "- Goal: ship it" in the card's other text.
func (c *Card) labelledElsewhere(section Section) string {
	for _, part := range c.Other() {
		for _, block := range c.Doc.BlocksIn(part.Body) {
			if block.Kind != markdown.Paragraph {
				continue
			}
			for line := range strings.Lines(c.Doc.PlainText(block)) {
				if named, ok := matchHeading(line, true); ok && named.Section == section && named.Inline != "" {
					return named.Inline
				}
			}
		}
	}
	return ""
}

// Pointer is written for a required section that a card in another layout lacks.
// "None" could contradict what its other text says.
func Pointer(l Language) string {
	return l.Pick("See the card's other sections.", "见本卡的其他小节。")
}

// IsPointer reports whether text is what Pointer gives.
func IsPointer(text string) bool { return text == Pointer(English) || text == Pointer(Chinese) }
