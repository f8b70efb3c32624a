package cli

import (
	"fmt"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/report"
	"github.com/agentpack/agentpack/internal/task"
)

// describeHandoff says what `handoff` recorded.
func describeHandoff(o *task.Outcome, palette report.Palette) string {
	var out strings.Builder
	out.WriteString(palette.Good("Wrote") + " " + display.Line(o.Card.Doc.Path) + "\n")
	row := func(name, text string) { out.WriteString("  " + palette.Dim(fmt.Sprintf("%-11s", name)) + text + "\n") }
	switch {
	case o.Run == nil && o.Skipped:
		row("test", "not run (--no-test)")
	case o.Run == nil:
		row("test", "not run: AGENTS.md has no Test command yet")
	case o.Run.Passed:
		row("test", display.Line(o.Run.Command)+": "+palette.Good(o.Run.Result))
	default:
		row("test", display.Line(o.Run.Command)+": "+palette.Bad(o.Run.Result))
	}
	if o.Workspace != nil {
		row("diff", fmt.Sprintf("%s, %d uncommitted", display.Count(len(o.Diff), "file"), o.Workspace.Uncommitted))
	}
	if o.Checkpoint != nil {
		row("checkpoint", o.Checkpoint.ID)
	}
	return out.String()
}

// handoffAdvice lists what is left for the person to do.
func handoffAdvice(o *task.Outcome, palette report.Palette) []string {
	var advice []string
	say := func(label, text string) { advice = append(advice, label+" "+display.Line(text)) }
	note, warning := palette.Hint("note:"), palette.Warn("warning:")
	switch {
	case o.Run != nil && !o.Run.Passed:
		say(palette.Bad("error:"), "the test command "+o.Run.Result+"; the card records that as an attempt, not as a pass")
	case o.Run != nil && o.Run.Work != o.Work:
		say(warning, "a tracked file changed while the tests ran, so they did not run on this code; run `agentpack handoff` again")
	case pack.ReadFacts(o.Card).EvidenceStale():
		say(warning, "the last passing test ran on earlier code; run `agentpack handoff` with the tests to renew it")
	}
	if o.CheckpointErr != nil {
		say(warning, "no checkpoint was saved: "+o.CheckpointErr.Error())
	}
	if o.Settled {
		say(note, "the card's merge conflict is settled, with both sides' prose kept; read it, then `git add` it")
	}
	if o.SamePlan {
		say(note, "the work moved, but Goal and Next steps did not; if they no longer hold, give --goal or --next")
	}
	if leftover := o.LeftoverNotes(); len(leftover) > 0 {
		say(note, "Current diff keeps your notes on files that have left the diff: "+display.Shorten(strings.Join(leftover, ", "), 200))
	}
	if o.Workspace != nil && o.Workspace.Uncommitted > 0 {
		say(note, "another clone will have this work only once it is committed and pushed, along with the card")
	}
	return advice
}
