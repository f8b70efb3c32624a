package history

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/handoff"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// cardText is what one version of STATE.md says, apart from times and formatting.
type cardText struct {
	says  string   // equal for two versions that say the same
	lines []string // the same text, in the pieces that git merges
	stamp handoff.Timestamp
}

// cardAt returns nil for a commit that has no card.
func (r *repository) cardAt(c *commit) *cardText {
	id := r.cardBlob(c)
	if _, known := r.cards[id]; !known && id != "" {
		r.cards[id] = parseCardText(r.blob(id))
	}
	return r.cards[id]
}

func sameText(a, b *cardText) bool { return a == b || a != nil && b != nil && a.says == b.says }

func parseCardText(text string) *cardText {
	doc, err := markdown.Parse(source.New("", text))
	if err != nil {
		return &cardText{says: text} // past the parser's limits, only the bytes can be compared
	}
	return readCardText(doc)
}

func readCardText(doc *markdown.Document) *cardText {
	card, text := handoff.ReadCard(doc), new(cardText)
	if stamp, ok := card.Stamp(); ok {
		text.stamp = stamp.Timestamp
	}
	heading := "" // counts only once something stands under it
	add := func(line string, at source.Range) {
		isStamp := slices.ContainsFunc(card.Stamps, func(s handoff.Stamp) bool { return s.Line.Overlaps(at) })
		if line = essence(line); line != "" && !isStamp && !saysNothing(line) {
			text.lines, heading = append(text.lines, heading, line), ""
		}
	}
	for start := doc.FrontMatter.Start; start < doc.FrontMatter.End; start = doc.NextLineStart(start) {
		add(strings.Trim(doc.Slice(doc.LineAt(start)), "-"), doc.LineAt(start))
	}
	title, hasTitle := card.Title()
	for i, block := range doc.Blocks {
		part := slices.IndexFunc(card.Parts, func(p handoff.Part) bool { return p.Heading.Block == i })
		switch {
		case block.Kind == markdown.ThematicBreak, hasTitle && title.Block == i:
		case part >= 0: // its number, emoji and alias are formatting
			heading = "\x00" + strconv.Itoa(int(card.Parts[part].Section))
			add(card.Parts[part].Inline, block.Range)
		default:
			for n, line := range strings.Split(withoutComments(doc, block), "\n") {
				if n < len(block.Lines) {
					add(line, block.Lines[n])
				} else {
					add(line, source.Range{})
				}
			}
		}
	}
	text.says = strings.Join(text.lines, "")
	return text
}

// withoutComments keeps only the comments in which agentpack records facts.
func withoutComments(doc *markdown.Document, block markdown.Block) string {
	text := doc.ComparableText(block)
	if block.Kind == markdown.Code {
		return text
	}
	var kept strings.Builder
	for {
		before, rest, found := strings.Cut(text, "<!--")
		comment, after, closed := strings.Cut(rest, "-->")
		if !found || !closed {
			return kept.String() + text
		}
		kept.WriteString(before)
		if comment = strings.TrimSpace(comment); strings.HasPrefix(comment, "agentpack") && !strings.HasPrefix(comment, "agentpack-disable") {
			kept.WriteString(comment)
		}
		text = after
	}
}

// essence drops a line's times, and all that a formatter adds or takes away.
func essence(line string) string {
	var kept strings.Builder
	file, rest := source.New("", line), source.Range{End: len(line)}
	for {
		stamp, ok := handoff.FindTimestamp(file, rest)
		if !ok {
			break
		}
		kept.WriteString(line[rest.Start:stamp.Range.Start])
		rest.Start = stamp.Range.End
	}
	kept.WriteString(line[rest.Start:])
	return handoff.Squeeze(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("`*_\\\"'", r) {
			return -1
		}
		return r
	}, kept.String()))
}

// saysNothing spots what `lint --fix` puts in a missing section, which must
// not make a stale card look fresh.
func saysNothing(essence string) bool {
	value := strings.TrimRight(essence[strings.IndexByte(essence, ':')+1:], ".。")
	return strings.EqualFold(value, "noneyet") || value == "暂无"
}
