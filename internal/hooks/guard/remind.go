package guard

import (
	"fmt"
	"strings"

	"github.com/agentpack/agentpack/internal/task/brief"
)

// nearlySpent is the share of a quota or a context, in percent, that still leaves room for a handoff.
const nearlySpent = 90

const (
	handoffCommand = "`agentpack handoff --done \"WHAT IS FINISHED\" --next \"THE NEXT STEP\"`"
	reminder       = "the card is all that outlasts this context. If the work has moved since the last handoff, run " +
		handoffCommand + " at the next good moment."
)

func (g *guard) countPrompt() {
	g.Prompts++
	if interval := g.project.Config.Guard.SummaryInterval; interval > 0 && g.Prompts%interval == 0 {
		g.ReminderDue = true
	}
}

func (g *guard) brief() string {
	g.BriefDue = false
	text, err := brief.HookText(g.project, g.event.Transcript)
	g.failed(err)
	return text
}

// warnOnce asks for a handoff when something is nearly spent, and again only after it was renewed.
func (g *guard) warnOnce(what string, used float64, warned *bool) string {
	if used == 0 {
		return "" // not shown
	}
	isNews := used >= nearlySpent && !*warned
	if *warned = used >= nearlySpent; !isNews || !g.project.HasPack() {
		return ""
	}
	return fmt.Sprintf("%.0f%% of your %s is used. Run %s now, while you can, and then carry on.",
		used, what, handoffCommand)
}

// advise joins the warnings that are not empty with a brief or a reminder that is
// due. One that does not fit stays due.
func (g *guard) advise(warnings ...string) Verdict {
	if g.event.Deaf {
		return Verdict{}
	}
	if at := g.event.Compaction; at != 0 && at != g.Compaction {
		g.Compaction, g.BriefDue, g.ReminderDue = at, true, true
	}
	isMain := g.event.Call.Subagent == "" // the handoff is the main agent's business
	if isMain {
		warnings = append(warnings, g.warnOnce("quota", g.event.QuotaUsed, &g.QuotaLow),
			g.warnOnce("context", g.event.ContextUsed, &g.ContextLow))
	}
	text := ""
	for _, warning := range warnings {
		if warning != "" {
			text += signature + warning + "\n\n"
		}
	}
	if isMain && g.BriefDue && text == "" {
		text = strings.TrimSpace(g.brief()) + "\n\n"
	}
	fits := len(text+signature+reminder) <= brief.MaxBytes
	if isMain && g.ReminderDue && fits && g.project.HasPack() {
		g.ReminderDue, text = false, text+signature+reminder
	}
	return Verdict{Text: strings.TrimSpace(text)}
}
