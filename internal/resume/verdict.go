package resume

import (
	"slices"

	"github.com/agentpack/agentpack/internal/card"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/git"
)

// verdict words what was checked and what drifted. The list of files comes last, so
// that a cut never takes a conclusion.
func (r *Report) verdict() []string {
	var lines []string
	switch {
	case r.Verified() && r.facts.HasWork:
		lines = append(lines, r.sayf("- Verified by content: the work is exactly what the card was written for.", "- 已按内容验证：工作内容与写状态卡时完全一致。"))
	case r.Verified():
		lines = append(lines, r.sayf("- Verified by the Workspace fields only: the card was written without agentpack, so a further edit to an uncommitted file would not show.",
			"- 仅按工作区字段验证：状态卡不是用 agentpack 写的，未提交的文件若再被修改则看不出来。"))
	}
	for _, drift := range r.Drift {
		if listedBelow := drift.Kind == NewCommits || drift.Kind == FilesChanged && len(drift.Paths) > 0; !listedBelow {
			lines = append(lines, r.sayf("- Drift: ", "- 漂移：")+drift.Message)
		}
	}
	for _, note := range slices.Concat(r.evidence(), r.Notes) {
		lines = append(lines, "- "+note)
	}

	return append(lines, r.changedLines()...)
}

// evidence says what the card's test record is worth, unless the drift or a new run has.
func (r *Report) evidence() []string {
	_, hasPass := r.card.TestCommand()
	switch {
	case r.Rerun != nil:
		return nil
	case len(r.Changed)+len(r.Missing) > 0 || r.partial:
		return []string{r.sayf("No test was run now; `agentpack resume --run` shows whether this code passes.", "这次没有运行测试；`agentpack resume --run` 可以查看现在的代码能否通过。")}
	case r.facts.EvidenceStale():
		return []string{r.sayf("The test evidence is out of date: the last passing test ran on earlier code.", "测试证据已过期：最近一次通过的测试是在更早的代码上跑的。")}
	case r.facts.Attempt != nil:
		return []string{r.sayf("The last test run did not pass; `agentpack resume --run` tells that failure from a new one.", "最近一次测试没有通过；`agentpack resume --run` 可以区分已知失败和新的失败。")}
	case r.facts.Tested == r.snapshot.Work.String():
		return []string{r.sayf("The last passing test ran on this very code. It was not run again now.", "最近一次通过的测试正是在这份代码上跑的，这次没有重跑。")}
	case hasPass:
		return []string{r.sayf("The last passing test is the card's own word; `agentpack resume --run` repeats it.", "最近一次通过的测试只是状态卡的说法；`agentpack resume --run` 可以重跑。")}
	}
	return []string{r.sayf("No test has passed yet.", "还没有测试通过。")}
}

// mostLines is more lines than fit a brief, which spares wording the rest.
const mostLines = 1000

func (r *Report) changedLines() []string {
	state := map[string]string{}
	for _, file := range r.snapshot.Status.Files {
		if state[file.Path] = r.sayf(", uncommitted", "，未提交"); file.Untracked {
			state[file.Path] = r.sayf(", untracked", "，未跟踪")
		}
	}
	// What is not committed comes first: it is what a cut-off agent was in the middle of.
	var pending, committed []string
	for _, change := range r.Changed {
		list, where := &pending, state[change.Path]
		if where == "" && len(r.Commits) > 0 {
			list, where = &committed, r.sayf(", committed", "，已提交")
		}
		if len(*list) < mostLines {
			*list = append(*list, "- "+code(change.Path)+r.card.Language.Colon()+card.KindName(change.Kind, r.card.Language)+where)
		}
	}
	name := r.sayf("Drift: %s changed since the card", "漂移：状态卡之后有 %s改动", r.files(len(r.Changed)))
	if r.since != "" {
		name += r.sayf(" (read the tracked ones with `git diff %s`)", "（已跟踪的文件可用 `git diff %s` 查看）", git.ShortID(r.since))
	}
	return r.nested(name, append(pending, committed...))
}

func (r *Report) commitLines() []string {
	var lines []string
	for _, commit := range r.Commits[:min(len(r.Commits), mostLines)] {
		lines = append(lines, "- "+subjectOf(commit)+r.sayf(" (%s)", "（%s）", r.someCode(r.pathsOf(commit))))
	}
	return lines
}

func subjectOf(commit git.Commit) string {
	const longest = 100 // git's own advice is 50
	return git.ShortID(commit.ID) + " " + display.Shorten(commit.Subject, longest)
}

func (r *Report) pathsOf(commit git.Commit) []string {
	var paths []string
	for _, change := range commit.Changes {
		if r.snapshot.Covers(change.Path) {
			paths = append(paths, change.Path)
		}
	}
	return paths
}
