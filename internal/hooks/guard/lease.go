package guard

import (
	"fmt"
	"slices"

	"github.com/agentpack/agentpack/internal/display"
)

// onlyHandsOff reports whether the call does nothing but the handoff, which no limit may hinder.
func (g *guard) onlyHandsOff() bool {
	elsewhere := func(w Write) bool { return !g.isHandoff(w.name) }
	return !g.action.readOnly && !g.action.opaque && !slices.ContainsFunc(g.action.writes, elsewhere) &&
		(g.action.handsOff || len(g.action.writes) > 0)
}

// enforceLease denies all but reading once a limit is reached.
func (g *guard) enforceLease() Verdict {
	var limit string
	switch settings, steps := g.project.Config.Guard, max(g.Turn.Asked-1, g.Turn.Answered); {
	case g.action.readOnly:
		return Verdict{}
	case settings.MaxSteps > 0 && steps >= settings.MaxSteps:
		limit = display.Count(settings.MaxSteps, "step") + " (guard.max_steps)"
	case settings.MaxMinutes > 0 && g.now.since(g.Turn.Began).Minutes() >= float64(settings.MaxMinutes):
		limit = display.Count(settings.MaxMinutes, "minute") + " (guard.max_minutes)"
	default:
		return Verdict{}
	}
	return refuse(fmt.Sprintf("the lease of %s has ended. Only reading and writing the handoff are allowed until a person's next prompt. Run %s by itself, then stop and report.", limit, handoffCommand))
}
