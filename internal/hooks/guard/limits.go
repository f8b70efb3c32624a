package guard

import (
	"fmt"
	"slices"

	"github.com/agentpack/agentpack/internal/display"
)

// onlyHandsOff reports whether the call does nothing but the handoff, which no limit may hinder.
func (g *guard) onlyHandsOff() bool {
	elsewhere := func(w Write) bool { return !isHandoff(g.project, w.name) }
	doesMore := g.action.doesMore || len(g.action.shown) > 0 || slices.ContainsFunc(g.action.writes, elsewhere)
	return (g.action.handsOff || len(g.action.writes) > 0) && !doesMore
}

// enforceLease denies all but reading once a turn has used up guard.max_steps or guard.max_minutes.
func (g *guard) enforceLease() Verdict {
	var limit string
	switch settings := g.project.Config.Guard; {
	case g.action.readOnly:
		return Verdict{}
	case settings.MaxSteps > 0 && max(g.Turn.CallsBegun, g.Turn.CallsEnded) >= settings.MaxSteps:
		limit = display.Count(settings.MaxSteps, "step") + " (guard.max_steps)"
	case settings.MaxMinutes > 0 && g.now.since(g.Turn.Began).Minutes() >= float64(settings.MaxMinutes):
		limit = display.Count(settings.MaxMinutes, "minute") + " (guard.max_minutes)"
	default:
		return Verdict{}
	}
	return refuse("the lease of %s has ended. Only reading and writing the handoff are allowed until "+
		"a person's next prompt. Run %s by itself, then stop and report.", limit, handoffCommand)
}

// countIdle tells an agent to stop after guard.max_idle_steps without progress.
// Reading something new is how work begins, so it is not an idle step.
func (g *guard) countIdle(progressed, failed bool) string {
	t, limit := &g.Turn, g.project.Config.Guard.MaxIdleSteps
	if progressed {
		t.IdleSteps, t.Progressed = 0, g.now
		return ""
	}
	learned := g.action.readOnly && !failed && t.Read.add(g.callHash)
	if learned || limit == 0 || g.event.Call.Subagent != "" { // a subagent is often sent only to look
		return ""
	}
	if t.IdleSteps++; t.IdleSteps < limit {
		return ""
	}
	readable := g.readTree() // lowers the count if a command has changed files
	if t.IdleSteps < limit {
		return ""
	}
	if t.IdleSteps = 0; !readable {
		return ""
	}
	return fmt.Sprintf("no progress in %d steps: no new diff, no newly passing test and nothing new read. "+
		"Stop, and report what you found, what you ruled out and what you need.", limit)
}
