package cli

import (
	"fmt"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/report"
	"github.com/agentpack/agentpack/lint"
	"github.com/agentpack/agentpack/scaffold"
)

func changeLine(change lint.Change, plan *scaffold.Plan, dryRun bool, palette report.Palette) string {
	var verb string
	switch pick := plan.Language.Pick; {
	case dryRun && change.Created:
		verb = pick("would create", "将创建")
	case dryRun:
		verb = pick("would update", "将更新")
	case change.Created:
		verb = pick("created", "已创建")
	default:
		verb = pick("updated", "已更新")
	}
	width := 0
	for _, other := range plan.Changes {
		width = max(width, display.Width(display.Line(other.Path)))
	}
	return fmt.Sprintf("%s %s  %s\n",
		palette.Good(verb), display.Pad(display.Line(change.Path), width), palette.Dim(display.Line(change.Titles[0])))
}

// initEnding gives the notes, and what to do next.
func initEnding(p *project.Project, plan *scaffold.Plan, dryRun bool, palette report.Palette) string {
	var out strings.Builder
	pick := plan.Language.Pick
	if len(plan.Changes)+len(plan.Problems) == 0 {
		out.WriteString(pick("Nothing to write.\n", "没有需要写入的内容。\n"))
	}
	if len(plan.Notes) > 0 {
		out.WriteString("\n")
	}
	for _, note := range plan.Notes {
		fmt.Fprintf(&out, "%s%s\n", palette.Warn(pick("note: ", "提示：")), display.Line(note))
	}
	var steps []string
	switch {
	case len(plan.Problems) > 0:
		return out.String()
	case len(plan.Changes) == 0:
		steps = []string{pick("Run `agentpack lint` to check the pack.", "运行 `agentpack lint` 检查交接包。")}
	case dryRun:
		steps = []string{pick("Nothing was written. Run the command without --dry-run to write this.",
			"没有写入任何文件。去掉 --dry-run 再运行一次即可写入。")}
	default:
		steps = []string{
			pick("Read the new text, and add what only you know.", "读一遍新写的内容，补上只有你知道的事。"),
			pick("Run `agentpack lint`, then commit the files.", "运行 `agentpack lint`，然后提交这些文件。"),
		}
		if p.Config.Handoff {
			steps = append(steps, pick(
				"Open a task with `agentpack start \"GOAL\"`, and end a session with `agentpack handoff` or `agentpack finish`.",
				"用 `agentpack start \"目标\"` 开始任务，收工时运行 `agentpack handoff` 或 `agentpack finish`。"))
		}
	}
	out.WriteString("\n" + palette.Bold(pick("Next:", "接下来：")) + "\n")
	for _, step := range steps {
		out.WriteString("  " + step + "\n")
	}
	return out.String()
}
