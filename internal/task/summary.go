package task

import (
	"cmp"
	"strings"

	"github.com/agentpack/agentpack/internal/pack"
)

// Summary tells of a task that has ended, as Markdown for a pull request.
func (o *Outcome) Summary() string {
	l := o.Language
	var out strings.Builder
	out.WriteString("## " + cmp.Or(pack.Inert(o.Card.Goal()), l.Pick("A task with no goal", "未写目标的任务")) + "\n")
	if o.Status == pack.Abandoned {
		out.WriteString("\n" + l.Pick("This task was abandoned.", "此任务已放弃。") + "\n")
	}
	section := func(title string, items []string) {
		if len(items) > 0 {
			out.WriteString("\n### " + title + "\n\n- " + strings.Join(items, "\n- ") + "\n")
		}
	}
	var done, decisions []string
	for _, item := range o.Card.Items(pack.DoNotRedo) {
		done = append(done, pack.Inert(item))
	}
	for _, entry := range o.Decisions {
		text := entry.Title
		if choice, ok := entry.Fields.Get(pack.Choice); ok {
			text += l.Colon() + choice.Typed()
		}
		decisions = append(decisions, pack.Inert(text))
	}
	section(l.Pick("Done", "完成的工作"), done)
	section(l.Pick("Decisions", "决策"), decisions)
	section(l.Pick("Tests", "测试"), o.evidence())
	return out.String()
}

// evidence claims no more than the card does. An abandoned task claims no pass, since the last may be another task's.
func (o *Outcome) evidence() []string {
	l, facts := o.Language, pack.ReadFacts(o.Card)
	var lines []string
	if o.Status == pack.Finished {
		pass := o.lastPass(facts)
		if o.Run == nil {
			lines = append(lines, l.Pick("No test was run when the task ended.", "任务结束时没有运行测试。"))
		}
		if o.Run == nil && pass != "" {
			pass = l.Pick("An earlier run: ", "较早的一次运行：") + pass
		}
		if pass != "" {
			lines = append(lines, pass)
		}
	}
	if facts.Attempt != nil {
		lines = append(lines, l.Pick("Last attempt: ", "最近一次尝试：")+facts.Attempt.Text)
	}
	return lines
}

func (o *Outcome) lastPass(facts pack.Facts) string {
	l := o.Language
	command, ok := o.Card.TestCommand()
	if !ok {
		return ""
	}
	result, _ := o.Card.Field(pack.Result)
	line := pack.CodeSpan(command.Text) + l.Colon() + pack.Inert(result.Typed())
	if ran, ok := o.Card.TestTime(); ok {
		line += l.Pick(", at ", "，时间是 ") + o.Card.Doc.Slice(ran.Range)
	}
	if facts.EvidenceStale() {
		line += l.Pick(", on earlier code", "，测的是较早的代码")
	}
	return line
}
