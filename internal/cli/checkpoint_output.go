package cli

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/report"
	"github.com/agentpack/agentpack/internal/task/checkpoint"
)

// maxListed keeps the line that says how to undo a restore in sight.
const maxListed = 20

// describeCheckpoints lists checkpoints, a line each and the ID first.
func describeCheckpoints(all []checkpoint.Checkpoint, p report.Palette) string {
	branches, width := make([]string, len(all)), 0
	for i, c := range all {
		branches[i] = display.Line(cmp.Or(c.Branch, "(detached)"))
		width = max(width, display.Width(branches[i]))
	}
	var out strings.Builder
	for i, c := range all {
		fmt.Fprintf(&out, "%s  %s  %s  %s\n",
			p.Bold(c.ID), p.Dim(pack.FormatTime(c.Time)), p.Hint(display.Pad(branches[i], width)), display.Line(c.Note))
	}
	return out.String()
}

// describeLeftOut names the files that a checkpoint did not save.
func describeLeftOut(c *checkpoint.Checkpoint, p report.Palette) string {
	var out strings.Builder
	writeList(&out, p.Warn("left out"), c.LeftOut)
	fmt.Fprintf(&out, "Secrets, untracked files over %d MiB and unreadable files are not saved, "+
		"and no restore touches them.",
		checkpoint.MaxFileSize>>20)
	return out.String()
}

// describeRestore says what a restore changed, and ends with the ID that undoes it.
func describeRestore(to *checkpoint.Checkpoint, outcome *checkpoint.Outcome, p report.Palette) string {
	var out strings.Builder
	var spared []string
	for _, file := range outcome.Spared {
		spared = append(spared, file.Path+": "+file.Reason)
	}
	writeList(&out, p.Good("restored"), outcome.Written)
	writeList(&out, p.Bad("removed")+" ", outcome.Removed)
	writeList(&out, p.Warn("kept")+"    ", spared)
	changed, warning := slices.Concat(outcome.Written, outcome.Removed), p.Warn("warning:")
	if slices.ContainsFunc(changed, func(name string) bool { return path.Base(name) == ".gitignore" }) {
		fmt.Fprintf(&out, "%s the ignore rules went back too, so read `git status` before you add everything\n",
			warning)
	}
	if outcome.Late != nil {
		fmt.Fprintf(&out, "%s a program wrote to a file that had just been replaced; checkpoint %s has what it wrote\n",
			warning, outcome.Late.ID)
	}
	fmt.Fprintf(&out, "Restored checkpoint %s (%s): %s changed.\n",
		p.Bold(to.ID), display.Line(to.Note), display.Count(len(changed), "file"))
	fmt.Fprintf(&out, "To undo: agentpack checkpoint restore %s\n", outcome.Before.ID)
	return out.String()
}

func writeList(out *strings.Builder, label string, names []string) {
	for _, name := range names[:min(len(names), maxListed)] {
		fmt.Fprintf(out, "  %s  %s\n", label, display.Line(name))
	}
	if more := len(names) - maxListed; more > 0 {
		fmt.Fprintf(out, "  %s  and %d more\n", label, more)
	}
}
