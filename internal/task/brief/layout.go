package brief

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/source"
)

// mostOtherSections leaves each of them room for a few lines.
const mostOtherSections = 10

// presentWords mark a heading as telling of the present.
const presentWords = "current active status progress next todo to-do pending remain left block issue " +
	"session resume 当前 现状 进度 下一 待办 阻 问题"

// otherSections quotes what the card says under headings of its own, which for a card in another layout is everything.
func (r *Report) otherSections() []passage {
	parts := r.card.Other()
	if len(parts) == 0 {
		return nil
	}
	slices.SortStableFunc(parts[1:], func(a, b pack.Part) int { // the first is the card's own opening
		x, y := a.Heading.Text, b.Heading.Text
		return cmp.Or(rank(x)-rank(y), strings.Compare(day(y), day(x)))
	})
	passages := []passage{{
		title: r.say("The card's other sections", "状态卡的其他小节"),
		lines: []string{r.sayf("Quoted from %s, which has all that is cut here.", "引自 %s；此处省略的内容见原文。",
			short(code(r.card.Doc.Path)))},
	}}
	var unquoted []string
	newest := ""
	for _, part := range parts {
		newest = max(newest, day(part.Heading.Text))
	}
	for i, part := range parts {
		if i >= mostOtherSections {
			unquoted = append(unquoted, part.Heading.Text)
			continue
		}
		p := passage{lines: r.flagged(sectionLines(r.card.Outline, part)), share: 1, rest: ellipsis}
		if part.Heading.Text != "" && len(p.lines) > 0 {
			p.lines = slices.Insert(p.lines, 0, "", "**"+part.Heading.Text+"**")
		}
		if rank(part.Heading.Text) == ofThePresent || newest != "" && day(part.Heading.Text) == newest {
			p.share = 8
		} else if i < 2 {
			p.share = 3
		}
		passages = append(passages, p)
	}
	if len(unquoted) > 0 {
		line := r.say("Not quoted: ", "未引用：") + r.clauses(unquoted)
		passages = append(passages, passage{lines: []string{"", line}, share: 2})
	}
	return passages
}

// otherNextSteps quotes a section such as "3. Next steps for the owner".
func (r *Report) otherNextSteps() []string {
	for _, part := range r.card.Other() {
		if day(part.Heading.Text) == "" && holdsAny(strings.ReplaceAll(part.Heading.Text, " ", ""), "nextstep 下一步") {
			return r.flagged(sectionLines(r.card.Outline, part))
		}
	}
	return nil
}

// The kinds of section, in the order in which they are worth quoting.
const (
	ofThePresent = iota
	journalEntry // of which the newest come first
	background
)

func rank(heading string) int {
	switch {
	case day(heading) != "" && !holdsAny(subject(heading), "current 当前"):
		return journalEntry
	case holdsAny(subject(heading), presentWords):
		return ofThePresent
	}
	return background
}

// day is the date in a heading, or "".
func day(heading string) string {
	date, _ := pack.FindTimestamp(source.New("", heading), source.Range{End: len(heading)})
	return date.Date
}

// subject is the opening words of a heading. Further on in a sentence, "status" or "session" is there by chance,
// as it is in a name such as Next.js.
func subject(heading string) string {
	const mostWords = 4
	isName := func(word string) bool { return path.Ext(strings.Trim(word, ".()")) != "" }
	words := slices.DeleteFunc(strings.Fields(heading), isName)
	return strings.Join(words[:min(len(words), mostWords)], " ")
}

func holdsAny(heading, words string) bool {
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
