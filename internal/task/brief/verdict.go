package brief

import (
	"slices"
)

// verdict words what was checked and what drifted.
func (r *Report) verdict() []string {
	var lines []string
	switch {
	case !r.Verified():
	case !r.ByContent:
		lines = append(lines, r.say("- Verified by the Workspace fields only: the card was written without agentpack, "+
			"so a further edit to an uncommitted file would not show.",
			"- 仅按工作区字段验证：状态卡不是用 agentpack 写的，未提交的文件若再被修改则看不出来。"))
	case r.ByHand:
		lines = append(lines, r.say("- The card was edited by hand after the last work, and is taken at its word.",
			"- 状态卡在最后一次改动之后经过手工更新，以它的说法为准。"))
	default:
		lines = append(lines, r.say(
			"- Verified by content: this branch's work is exactly what the card was written for.",
			"- 已按内容验证：本分支的工作内容与写状态卡时完全一致。"))
	}
	for _, drift := range r.Drift {
		switch {
		case drift.Kind == filesChanged && len(drift.Paths) > 0:
			lines = append(lines, r.sayf("- Drift: %s, listed under %q.", "- 漂移：%s，见“%s”。",
				r.files(len(drift.Paths)), r.stoppedTitle()))
		case drift.Kind != newCommits:
			lines = append(lines, r.say("- Drift: ", "- 漂移：")+drift.Message)
		}
	}
	for _, note := range slices.Concat(r.evidence(), r.Notes) {
		lines = append(lines, "- "+note)
	}
	return lines
}

// evidence says whether the card's last passing test still holds. A new run replaces it.
func (r *Report) evidence() []string {
	_, hasPass := r.card.TestCommand()
	var text string
	switch {
	case r.Rerun != nil:
		return nil
	case r.CodeChanged():
		text = r.say("No test was run now; `agentpack resume --run` shows whether this code passes.",
			"这次没有运行测试；`agentpack resume --run` 可以查看现在的代码能否通过。")
	case r.facts.Attempt != nil:
		text = r.say("The last test run did not pass; `agentpack resume --run` tells that failure from a new one.",
			"最近一次测试没有通过；`agentpack resume --run` 可以区分已知失败和新的失败。")
	case r.Tested:
		text = r.say("The last passing test ran on this very code. It was not run again now.",
			"最近一次通过的测试正是在这份代码上跑的，这次没有重跑。")
	case r.ranOnOtherCode():
		text = r.say("The test evidence is out of date: the last passing test ran on earlier code.",
			"测试证据已过期：最近一次通过的测试是在更早的代码上跑的。")
	case hasPass:
		text = r.say("The last passing test is the card's own word; `agentpack resume --run` repeats it.",
			"最近一次通过的测试只是状态卡的说法；`agentpack resume --run` 可以重跑。")
	default:
		text = r.say("agentpack has no test run on record.", "agentpack 没有测试运行的记录。")
	}
	return []string{text}
}

// ranOnOtherCode is false for a pass that is only the card's word, as long as the work has not moved.
func (r *Report) ranOnOtherCode() bool {
	return !r.Tested && (r.facts.EvidenceStale() || r.CodeChanged())
}
