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
	verb := "update"
	if change.Created {
		verb = "create"
	}
	if dryRun {
		verb = "would " + verb
	} else {
		verb += "d"
	}
	width := 0
	for _, other := range plan.Changes {
		width = max(width, display.Width(display.Line(other.Path)))
	}
	return fmt.Sprintf("%s %s  %s\n", palette.Good(verb), display.Pad(display.Line(change.Path), width), palette.Dim(display.Line(change.Titles[0])))
}

// initEnding gives the notes, and what to do next.
func initEnding(p *project.Project, plan *scaffold.Plan, dryRun bool, palette report.Palette) string {
	var out strings.Builder
	if len(plan.Changes)+len(plan.Problems) == 0 {
		out.WriteString("Nothing to write.\n")
	}
	if len(plan.Notes) > 0 {
		out.WriteString("\n")
	}
	for _, note := range plan.Notes {
		fmt.Fprintf(&out, "%s %s\n", palette.Warn("note:"), display.Line(note))
	}
	var steps []string
	switch {
	case len(plan.Problems) > 0:
		return out.String()
	case len(plan.Changes) == 0:
		steps = []string{"Run `agentpack lint` to check the pack."}
	case dryRun:
		steps = []string{"Nothing was written. Run the command without --dry-run to write this."}
	default:
		steps = []string{"Read the new text, and add what only you know.", "Run `agentpack lint`, then commit the files."}
		if p.Config.Handoff {
			steps = append(steps, "Before you or an agent stop work, run `agentpack handoff --goal \"...\" --next \"...\"`.")
		}
	}
	out.WriteString("\n" + palette.Bold("Next:") + "\n")
	for _, step := range steps {
		out.WriteString("  " + step + "\n")
	}
	return out.String()
}
