package pack

import (
	"slices"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// TaskStatus is whether a card's task is still being worked on.
type TaskStatus int

// The statuses.
const (
	NoTask TaskStatus = iota // the card has neither a status nor a goal
	Open
	Finished
	Abandoned
)

var statusNames = [...]names{
	NoTask:    {"none", "无", ""},
	Open:      {"open", "进行中", "in progress|active|未完成"},
	Finished:  {"finished", "已完成", "done|complete|completed|closed|merged|完成|已结束|已合并"},
	Abandoned: {"abandoned", "已放弃", "cancelled|canceled|dropped|放弃|已取消"},
}

// Word is how a card gives the status.
func (s TaskStatus) Word(l Language) string {
	return l.Pick(statusNames[s].english, statusNames[s].chinese)
}

// String is the status in JSON.
func (s TaskStatus) String() string { return s.Word(English) }

// Ended reports whether the task was finished or abandoned.
func (s TaskStatus) Ended() bool { return s >= Finished }

// Status reads the line "Status: finished" under Goal. Without one, or with
// other words in it, a card is open if it has a goal.
func (c *Card) Status() TaskStatus {
	if value, ok := c.Field(Progress); ok {
		said := letters(firstClause(value.Text()))
		for status := Open; status <= Abandoned && said != ""; status++ {
			if slices.Contains(statusNames[status].keys(), said) {
				return status
			}
		}
	}
	if c.Goal() != "" {
		return Open
	}
	return NoTask
}

// Goal is what is being done, as it was typed, or "". It is the Doing
// field, or else the first thing that the section says.
func (c *Card) Goal() string {
	if doing, ok := c.Field(Doing); ok && !SaysNothing(doing.Typed()) {
		return doing.Typed()
	}
	if said := c.Items(Goal); len(said) > 0 {
		return said[0]
	}
	return ""
}

// Items returns, as typed, each paragraph and list item of a section that
// says something and is not one of its fields. For a section that says nothing it
// looks for a line such as "Next steps: renew the key" in the card's other text.
func (c *Card) Items(section Section) []string {
	var items []string
	add := func(text string) {
		if !SaysNothing(text) && !IsPointer(text) {
			items = append(items, text)
		}
	}
	part, ok := c.Find(section)
	if ok {
		add(part.Inline)
		fields := c.Fields(part)
		for _, block := range c.Doc.BlocksIn(part.Body) {
			isText := block.Kind == markdown.Paragraph && len(block.Lines) > 0
			if isText && !fields.Overlap(block.Range) && !c.IsFooter(block) {
				add(Typed(c.Doc, source.Range{Start: block.Lines[0].Start, End: block.Range.End}))
			}
		}
	}
	// "None" is an answer. A pointer to the other text, or a status alone, is not.
	hasDoing := slices.ContainsFunc(c.Fields(part), func(v Value) bool { return v.Field == Doing })
	if len(items) == 0 && !hasDoing && !IsNone(c.Text(part)) {
		add(c.labelledElsewhere(section))
	}
	return items
}
