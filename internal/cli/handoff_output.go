package cli

import (
	"fmt"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/report"
	"github.com/agentpack/agentpack/internal/task"
	"github.com/agentpack/agentpack/internal/task/replaced"
)

// describeCard says what `start`, `handoff` or `finish` recorded, in the card's language.
func describeCard(o *task.Outcome, options task.Options, palette report.Palette) string {
	pick := o.Language.Pick
	var out strings.Builder
	out.WriteString(palette.Good(pick("Wrote", "已写入")) + " " + display.Line(o.Card.Doc.Path) + "\n")
	row := func(name, text string) { out.WriteString("  " + palette.Dim(display.Pad(name, 11)) + text + "\n") }
	if o.Opened || o.Status != pack.Open {
		status := o.Status.Word(o.Language)
		if goal := o.Card.Goal(); goal != "" {
			status += o.Language.Colon() + display.Shorten(display.Line(goal), 100)
		}
		row(pick("task", "任务"), status)
	}
	switch test := pick("test", "测试"); {
	case options.Action == task.Start, options.Action == task.Abandon:
		return out.String()
	case options.NoTest:
		row(test, pick("not run (--no-test)", "未运行（--no-test）"))
	case o.Run == nil:
		row(test, pick("not run: AGENTS.md has no Test command yet", "未运行：AGENTS.md 还没有单测命令"))
	case o.Run.Passed:
		row(test, display.Line(o.Run.Command)+o.Language.Colon()+palette.Good(display.Line(o.Run.Result)))
	default:
		row(test, display.Line(o.Run.Command)+o.Language.Colon()+palette.Bad(display.Line(o.Run.Result)))
	}
	if w := o.Workspace; w != nil {
		row(pick("diff", "改动"), pick(
			fmt.Sprintf("%s, %d uncommitted", display.Count(len(o.Diff), "file"), w.Uncommitted),
			fmt.Sprintf("%d 个文件，%d 个未提交", len(o.Diff), w.Uncommitted)))
	}
	if o.Checkpoint != nil {
		row(pick("checkpoint", "检查点"), o.Checkpoint.ID)
	}
	return out.String()
}

// onTests says what is wrong with the card's evidence.
func (a *advice) onTests(o *task.Outcome, action task.Action) {
	again := "agentpack handoff"
	if o.Status == pack.Finished {
		again = "agentpack finish"
	}
	switch {
	case o.TestsFailed() && action == task.Finish:
		a.fail("the test command %s, so the task stays open; mend it, or give up with `agentpack finish --abandon`",
			"测试命令%s，因此任务仍在进行；请修复，或用 `agentpack finish --abandon` 放弃", o.Run.Result)
	case o.TestsFailed():
		a.fail("the test command %s; the card records that as an attempt, not as a pass",
			"测试命令%s；状态卡只把它记为一次尝试，不算通过", o.Run.Result)
	case o.Run != nil && o.Run.Work != o.Work:
		a.warn("a file changed while the tests ran, so they did not run on this code; "+
			"run `%s` again, and have git ignore any file that the tests write",
			"测试运行期间有文件被改动，所以测的不是现在的代码；请重新运行 `%s`，并让 git 忽略测试生成的文件", again)
	case pack.ReadFacts(o.Card).EvidenceStale() && (action == task.Handoff || action == task.Finish):
		a.warn("the last passing test ran on earlier code; run `%s` with the tests to renew it",
			"最近一次通过的测试测的是较早的代码；请运行 `%s` 并执行测试来更新它", again)
	}
	if o.CheckpointErr != nil {
		a.warn("no checkpoint was saved: %v", "未能保存检查点：%v", o.CheckpointErr)
	}
}

// onCard lists what is left for the person to do.
func (a *advice) onCard(o *task.Outcome, isTeam bool) {
	if o.Restored {
		a.note("the task now has a card of its own, and the shared card is as on the base again",
			"任务已移到它自己的状态卡，共用的状态卡已恢复为基线上的内容")
	}
	isSettling := len(o.Settled) > 0
	if isSettling {
		a.note("the merge conflict in %s is settled, with this branch's task and every decision; now `git add` it",
			"%s 的合并冲突已解决，保留了本分支的任务和全部决策；接下来请 `git add`", strings.Join(o.Settled, ", "))
	}
	if isSettling && !isTeam {
		a.note("after `agentpack init --team`, each branch has its own card and they do not conflict",
			"运行 `agentpack init --team` 后，每个分支各有一张状态卡，不会再冲突")
	}
	if o.Saved.ByHand { // what one flag replaces of another is saved too, but surprises nobody
		a.onSaved(o.Saved)
	}
	if o.Opened && o.Status == pack.Open && o.Card.Goal() == "" {
		a.note("this opened a task with no goal; give it one with --goal, or close it with `agentpack finish`",
			"已开始一个没有目标的任务；请用 --goal 写明目标，或用 `agentpack finish` 结束它")
	}
	if o.SamePlan && !isSettling {
		a.note("the work moved, but Goal and Next steps did not; if they no longer hold, give --goal or --next",
			"工作有了进展，但目标和下一步没变；如果它们已不适用，请给出 --goal 或 --next")
	}
	if leftover := display.List(o.LeftoverNotes(), 5); leftover != "" {
		a.note("Current diff keeps your notes on files that have left the diff (%s); "+
			"--set \"Current diff=none\" clears them",
			"当前 diff 摘要里还留着已不在 diff 中的文件的说明（%s）；可用 --set \"Current diff=none\" 清除", leftover)
	}
	if o.Workspace != nil && o.Workspace.Uncommitted > 0 && !isSettling {
		a.note("another clone will have this work only once it is committed and pushed, along with the card",
			"只有把这些改动连同状态卡一起提交并推送，其他克隆才能看到")
	}
}

func (a *advice) onSaved(saved replaced.Saved) {
	if saved.Checkpoint != "" {
		a.note("the text that was replaced is in no commit; `agentpack checkpoint diff %s` shows it",
			"被替换的文字不在任何提交里；可用 `agentpack checkpoint diff %s` 查看", saved.Checkpoint)
	}
	if saved.Folder != "" {
		a.note("the text that was replaced is in no commit; %s has a copy", "被替换的文字不在任何提交里；%s 中有副本", saved.Folder)
	}
}
