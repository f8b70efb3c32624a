package brief

import (
	"slices"
	"strings"
)

// mostOtherSections leaves each of them room for a few lines.
const mostOtherSections = 10

// otherSections quotes what the card says under headings of its own, which for a card
// in another layout is everything. Of many, those that tell of the present come first.
func (r *Report) otherSections() []passage {
	var present, others []passage
	for _, part := range r.card.Other() {
		if len(present) == mostOtherSections || len(others) == mostOtherSections && !tellsOfPresent(part.Heading.Text) {
			continue
		}
		p := passage{lines: r.flagged(sectionLines(r.card.Outline, part)), share: 1, rest: ellipsis}
		if len(p.lines) == 0 {
			continue
		}
		if part.Heading.Text != "" {
			p.lines = slices.Insert(p.lines, 0, "\n**"+part.Heading.Text+"**")
		}
		if len(present)+len(others) == 0 || tellsOfPresent(part.Heading.Text) {
			p.share = 3
			present = append(present, p)
		} else {
			others = append(others, p)
		}
	}
	all := slices.Concat(present, others)
	if len(all) == 0 {
		return nil
	}
	title := passage{
		title: r.say("The card's other sections", "状态卡的其他小节"),
		lines: []string{r.sayf("Quoted from %s, which has the rest of each.", "引自 %s；此处省略的内容见原文。",
			short(code(r.card.Doc.Path)))},
	}
	return append([]passage{title}, all[:min(len(all), mostOtherSections)]...)
}

func tellsOfPresent(heading string) bool {
	const words = "current status progress next todo to-do pending remain left block issue continuity resume " +
		"当前 现状 进度 下一 待办 阻 问题"
	heading = strings.ToLower(heading)
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(heading, word) })
}

// orUnstated completes what the brief must speak of, unless the card may say it under a heading of its own.
func (r *Report) orUnstated(lines []string) []string {
	if len(lines) == 0 && len(r.card.Other()) == 0 {
		return []string{r.say("The card does not say.", "状态卡没有写。")}
	}
	return lines
}
