package brief

import (
	"slices"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
)

// briefWithNoTask is for a card that is absent or blank, or whose task has ended. It quotes
// nothing of that task. Without a run to carry on, it is a few lines.
func (r *Report) briefWithNoTask(reader Reader) string {
	var notes []string
	for _, note := range r.Notes {
		notes = append(notes, "- "+note)
	}
	for _, drift := range r.Drift {
		notes = append(notes, "- "+drift.Message)
	}
	passages := []passage{
		{lines: r.opening(r.noTask())},
		r.lastRun(),
		{title: r.say("The work tree", "工作区现状"), lines: r.present()},
		{lines: r.uncommittedLines(), share: 3},
		{lines: notes, share: 1},
		{lines: r.decisionCount()},
		{title: r.say("Open tasks on other branches", "其他分支上进行中的任务"), lines: r.elsewhereLines(), share: 2},
	}
	if r.card != nil {
		passages = append(passages, passage{
			title: pack.NeedsHuman.Title(r.language), lines: r.lines(pack.NeedsHuman),
			share: 1, rest: r.restIn(r.card.Doc.Path),
		})
	}
	if r.last.Run != nil {
		if r.Problem() == "" {
			passages = slices.Insert(passages, 2, r.constraints())
		}
		passages = append(passages, r.closing(reader))
	}
	return fit(MaxBytes, passages...)
}

func (r *Report) noTask() string {
	text := r.say("No task is open here. `agentpack start GOAL` opens one.",
		"这里没有进行中的任务。用 `agentpack start 目标` 可以开始一项。")
	if r.Problem() != "" {
		text = r.say("There is no card to say where the work stands.", "没有可以说明工作进度的状态卡。")
	}
	if r.last.Run != nil {
		text += r.say(" But an agent was at work, and did not hand off.", "但有智能体在这里工作过，而且没有交接。")
	}
	return text
}

// decisionCount points at the log, which binds whatever task comes next.
func (r *Report) decisionCount() []string {
	catalog, err := pack.LoadDecisions(r.project)
	if err != nil {
		return nil
	}
	count := len(catalog.InForce())
	if count == 0 {
		return nil
	}
	return []string{r.sayf("- Decisions in force: %d, in %s; `agentpack decisions` lists them",
		"- 现行决策：%d 条，在 %s；`agentpack decisions` 可列出", count, code(r.project.DecisionsPath()))}
}

func (r *Report) elsewhereLines() []string {
	const most, longestGoal = 5, 120
	var lines []string
	for _, task := range r.elsewhere[:min(len(r.elsewhere), most)] {
		lines = append(lines, "- "+code(task.Branch)+r.language.Colon()+display.Shorten(task.Goal, longestGoal))
	}
	if more := len(r.elsewhere) - most; more > 0 {
		lines = append(lines, r.sayf("- and %d more, which `agentpack tasks` lists",
			"- 另有 %d 项，见 `agentpack tasks`", more))
	}
	return lines
}

// uncommittedLines is git's status. It is one line unless there is a run whose work it may be.
func (r *Report) uncommittedLines() []string {
	var names []string
	for _, file := range r.status.Files {
		names = append(names, file.Path)
	}
	switch {
	case r.project.Git == nil:
		return nil
	case len(names) == 0:
		return []string{r.say("- Nothing is uncommitted", "- 没有未提交的改动")}
	case r.last.Run == nil:
		return []string{r.say("- Uncommitted: ", "- 未提交：") + r.someCode(names)}
	}
	const most = 60
	var lines []string
	for _, file := range r.status.Files[:min(len(names), most)] {
		line := "- " + code(file.Path)
		if file.Untracked {
			line += r.say(" (untracked)", "（未跟踪）")
		}
		lines = append(lines, line)
	}
	return r.nested(r.sayf("%s uncommitted, possibly half done; `git status` lists them",
		"%s未提交，可能只做了一半；`git status` 可列出全部", r.files(len(names))), lines)
}
