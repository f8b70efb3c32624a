package brief

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/agent/transcript"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
)

// maxRunBytes is the last run's part of a brief. A successor does better with a run's state than with its replay.
const maxRunBytes = 2_500

// lastRun quotes the run that the card does not tell of. Each text stays
// on one line, or is indented as code, so that none can pose as the brief's own words.
func (r *Report) lastRun() passage {
	run := r.last.Run
	if run == nil {
		return passage{}
	}
	title := r.say("The last run, quoted from its transcript (unverified)", "上一次运行（引自会话记录，未经验证）")
	parts := []passage{{lines: []string{"- " + r.ending(run)}}}
	for i, request := range run.Requests {
		label := r.say("- The person asked", "- 用户的要求")
		if i > 0 {
			label = r.say("- Later they asked", "- 之后的要求")
		}
		if !request.At.After(r.last.Written) && !r.last.Written.IsZero() {
			label += r.say(", before the card", "（早于状态卡）")
		}
		parts = append(parts, passage{lines: []string{label + r.language.Colon() + oneLine(request.Text)}, share: 2})
	}
	parts = append(parts,
		passage{lines: r.nested(r.say("Its plan", "它的计划"), r.planLines(run.Plan)), share: 3, rest: "  " + ellipsis},
		passage{lines: r.failureLines(run.Failure)})
	if run.LastMessage != "" {
		words := r.say("- Its last words: ", "- 它最后说：") + oneLine(run.LastMessage)
		parts = append(parts, passage{lines: []string{words}, share: 2})
	}
	text := fit(maxRunBytes-len(passage{title: title}.render()), parts...)
	return passage{title: title, lines: []string{strings.TrimSuffix(text, "\n")}}
}

// oneLine drops what could not be shown anyway. The credentials are already hidden.
func oneLine(text string) string { return strings.Join(strings.Fields(clip(text, MaxBytes)), " ") }

// ending says which agent it was, when it stopped and why.
func (r *Report) ending(run *transcript.Run) string {
	const longest = 150
	name := map[string]string{"claude": "Claude Code", "codex": "Codex", "gemini": "Gemini CLI"}[run.Agent]
	who := []any{name, pack.FormatTime(run.EndedAt.Local())}
	var text string
	switch {
	case run.Ended == transcript.Quota:
		text = r.sayf("%s ran out of quota at %s", "%s 在 %s 用完了额度", who...)
		if run.Resets != "" {
			text += r.sayf(" (it resets: %s)", "（恢复时间：%s）", clip(display.Line(run.Resets), longest))
		}
	case run.Ended == transcript.Error:
		text = r.sayf("%s stopped on an error at %s", "%s 在 %s 因出错而停止", who...) +
			r.sayf(" (%s)", "（%s）", clip(display.Line(oneLine(run.Cause)), longest))
	case run.Ended == transcript.Interrupted:
		text = r.sayf("%s was interrupted by the person at %s", "%s 在 %s 被用户中断", who...)
	case run.CutOff():
		text = r.sayf("%s stopped in mid-turn at %s and recorded no cause, unless it is still running",
			"%s 在 %s 中途停止，没有记录原因（也可能仍在运行）", who...)
	default:
		text = r.sayf("%s changed files, and ended its turn at %s with no handoff",
			"%s 改动了文件，在 %s 结束了这一轮，但没有交接", who...)
	}
	if run.Partial {
		text += r.say("; only the start and the end of its long transcript were read", "；会话记录很长，只读了开头和结尾")
	}
	return text
}

// planLines only counts the finished steps of a long plan, so that a cut leaves the open ones.
func (r *Report) planLines(plan []transcript.Step) []string {
	const longPlan, longestStep = 8, 150
	var lines []string
	open := slices.DeleteFunc(slices.Clone(plan), func(step transcript.Step) bool { return step.Done })
	if done := len(plan) - len(open); len(plan) > longPlan && done > 1 {
		plan, lines = open, []string{r.sayf("- [x] (%d steps are done)", "- [x] （已完成 %d 步）", done)}
	}
	for _, step := range plan {
		box := "- [ ] "
		if step.Done {
			box = "- [x] "
		}
		lines = append(lines, box+clip(oneLine(step.Text), longestStep))
	}
	return lines
}

func (r *Report) failureLines(failure *transcript.Failure) []string {
	const longestCommand, longestOutput, outputLines = 200, 450, 8
	if failure == nil {
		return nil
	}
	command := code(clip(display.Line(clip(failure.Command, MaxBytes)), longestCommand))
	line := r.sayf("- Its last failing command: %s, exit code %d", "- 最后失败的命令：%s，退出码 %d", command, failure.ExitCode)
	if failure.Output == "" {
		return []string{line}
	}
	lines := []string{line + r.say(". Its output ends:", "。输出的结尾："), ""}
	output := strings.Split(outputEnd(failure.Output, longestOutput), "\n")
	for _, line := range output[max(0, len(output)-outputLines):] {
		lines = append(lines, "      "+line)
	}
	return append(lines, "")
}

func outputEnd(output string, limit int) string {
	return clipStart(display.Text(clipStart(output, MaxBytes)), limit)
}
