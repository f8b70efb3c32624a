package guard

import (
	"errors"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/task/brief"
)

// callsPerCompaction is about the fewest calls that fill a model's context. Gemini
// announces a compaction before every request, and is believed at most this often.
const callsPerCompaction = 100

const reminder = "STATE.md is all that outlasts this context. If the work has moved since the last handoff, run " + handoffCommand + " at the next good moment."

const handoffCommand = "`agentpack handoff --done \"WHAT IS FINISHED\" --next \"THE NEXT STEP\"`"

func (g *guard) noteCompaction() {
	if g.event.Kind == MayCompact && g.Compacted && g.Calls-g.Briefed < callsPerCompaction {
		return
	}
	g.Compacted, g.Briefed = true, g.Calls
	g.BriefDue, g.ReminderDue = true, true
}

func (g *guard) countPrompt() {
	g.Prompts++
	if interval := g.project.Config.Guard.SummaryInterval; interval > 0 && g.Prompts%interval == 0 {
		g.ReminderDue = true
	}
}

// hasCard is false with handoff = false, and in another repository that the agent has moved to.
func (g *guard) hasCard() bool {
	_, err := g.project.Read(g.project.StatePath())
	return g.project.Config.Handoff && !project.IsAbsent(err)
}

func (g *guard) brief() string {
	g.BriefDue = false
	if !g.hasCard() {
		return ""
	}
	report, err := brief.Verify(g.project)
	if errors.Is(err, brief.ErrNoCard) {
		return signature + display.Line(err.Error())
	}
	if g.failed(err) {
		return ""
	}
	return report.Brief(brief.ForHook)
}

// advise joins the warnings that are not empty with a brief or a reminder that is
// due. One that does not fit stays due.
func (g *guard) advise(warnings ...string) Verdict {
	if g.event.Deaf {
		return Verdict{}
	}
	var parts []string
	for _, warning := range slices.DeleteFunc(warnings, func(w string) bool { return w == "" }) {
		parts = append(parts, signature+warning)
	}
	text := func(more ...string) string { return strings.TrimSpace(strings.Join(append(parts, more...), "\n\n")) }
	if g.event.Call.Subagent != "" {
		return Verdict{Text: text()} // the handoff is the main agent's business
	}
	if g.BriefDue && len(parts) == 0 {
		parts = append(parts, g.brief())
	}
	if g.ReminderDue && g.hasCard() && len(text(signature+reminder)) <= brief.MaxBytes {
		g.ReminderDue, parts = false, append(parts, signature+reminder)
	}
	return Verdict{Text: text()}
}
