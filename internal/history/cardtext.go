package history

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/source"
)

// cardText is what one version of a card says, apart from times and formatting.
type cardText struct {
	says  string   // equal for two versions that say the same
	lines []string // the same text, in the pieces that git merges
	stamp pack.Timestamp
	// handoff is equal for two versions whose fingerprint line comes from the same `handoff`.
	handoff string
	test    string // what Last passing test says, with its time
}

// presentCard is the card as it is now, which need not be committed.
type presentCard struct {
	*pack.Card
	*cardText
	facts pack.Facts
}

func present(card *pack.Card) presentCard {
	return presentCard{card, markdown.Derive(card.Doc, readCardText), pack.ReadFacts(card)}
}

// hasOtherBase reports whether someone without the tool has written another
// Base commit into the card, and left the old fingerprint in it.
func (card presentCard) hasOtherBase() bool {
	named := card.BaseCommit()
	return named != "" && !strings.HasPrefix(named, card.facts.Base)
}

// cardAt returns nil for a commit that has no card.
func (r *cardReader) cardAt(c *Commit) *cardText {
	id := r.cardBlob(c)
	if _, known := r.texts[id]; !known && id != "" {
		r.texts[id] = parseCardText(r.Blob(id))
	}
	return r.texts[id]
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
	card, text := pack.ReadCard(doc), new(cardText)
	if stamp, ok := card.Stamp(); ok {
		text.stamp = stamp.Timestamp
	}
	facts := pack.ReadFacts(card)
	text.handoff = facts.Work.String() + facts.Record.String() + facts.Plan + facts.Base
	lastTest, _ := card.Find(pack.LastTest)
	for _, block := range doc.BlocksIn(lastTest.Body) {
		text.test += essence(doc.PlainText(block))
	}
	testTime, _ := card.Field(pack.Time)
	heading := "" // counts only once something stands under it
	add := func(line string, at source.Range) {
		isStamp := slices.ContainsFunc(card.Stamps, func(s pack.Stamp) bool { return s.Line.Overlaps(at) })
		isTestTime := !testTime.Shared && testTime.Range.Overlaps(at)
		if line = essence(line); line != "" && !isStamp && !isTestTime && !isFiller(line) {
			text.lines, heading = append(text.lines, heading, line), ""
		}
	}
	for start := doc.FrontMatter.Start; start < doc.FrontMatter.End; start = doc.NextLineStart(start) {
		add(withoutTimes(strings.Trim(doc.Slice(doc.LineAt(start)), "-")), doc.LineAt(start))
	}
	title, hasTitle := card.Title()
	for i, block := range doc.Blocks {
		part := slices.IndexFunc(card.Parts, func(p pack.Part) bool { return p.Heading.Block == i })
		switch {
		case block.Kind == markdown.ThematicBreak, hasTitle && title.Block == i:
		case part >= 0: // its number, emoji and alias are formatting
			heading = "\x00" + strconv.Itoa(int(card.Parts[part].Section))
			add(withoutTimes(card.Parts[part].Inline), block.Range)
		default:
			for n, line := range strings.Split(withoutTimes(withoutComments(doc, block)), "\n") {
				if n < len(block.Lines) {
					add(line, block.Lines[n])
				} else {
					add(line, source.Range{})
				}
			}
		}
	}
	sections := strings.Split(strings.Join(text.lines, ""), "\x00")
	slices.Sort(sections[1:]) // their order is formatting too
	text.says = strings.Join(sections, "\x00")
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
		comment = strings.TrimSpace(comment)
		if strings.HasPrefix(comment, "agentpack") && !strings.HasPrefix(comment, "agentpack-disable") {
			kept.WriteString(comment)
		}
		text = after
	}
}

// withoutTimes keeps the line breaks, even one that a formatter put inside a time.
func withoutTimes(text string) string {
	var kept strings.Builder
	unwrapped, rest := source.New("", strings.ReplaceAll(text, "\n", " ")), source.Range{End: len(text)}
	for {
		stamp, ok := pack.FindTimestamp(unwrapped, rest)
		if !ok {
			return kept.String() + text[rest.Start:]
		}
		kept.WriteString(text[rest.Start:stamp.Range.Start])
		kept.WriteString(strings.Repeat("\n", strings.Count(text[stamp.Range.Start:stamp.Range.End], "\n")))
		rest.Start = stamp.Range.End
	}
}

// essence drops from a line all that a formatter adds or takes away.
func essence(line string) string {
	return pack.Squeeze(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("`*_\\\"'", r) {
			return -1
		}
		return r
	}, line))
}

// isFiller spots what `lint --fix` puts in a missing section, which must
// not make a stale card look fresh.
func isFiller(essence string) bool {
	value := strings.TrimRight(essence[strings.IndexByte(essence, ':')+1:], ".。")
	return strings.EqualFold(value, "noneyet") || value == "暂无"
}
