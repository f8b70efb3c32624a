package guard

import (
	"maps"
	"slices"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/display"
)

// manyFiles is more than a small fix touches, with its test and its docs.
const manyFiles = 5

const stopOpening = "before you stop, record the handoff"

// onStop asks for a handoff, once for each state of the tree, if this turn has left work that calls for one.
func (g *guard) onStop() (verdict Verdict) {
	g.Turn.Running = false
	if g.onlyRead() {
		return verdict
	}
	g.withChanges(func(c *changes) {
		if !g.endTurn(c) || g.event.Continued {
			return
		}
		if what := c.worthAHandoff(); what != "" && c.StoppedAt.add(hash(g.snapshot.All)) {
			verdict = refuse("%s: you have %s, and no card says so. Run %s, or `agentpack finish` if the task is "+
				"done. If this is the wrong moment, say why and stop; this will not be asked again for the same files.",
				stopOpening, what, handoffCommand)
		}
	})
	return verdict
}

// worthAHandoff words the session's changes, or gives "" for a small fix.
func (c *changes) worthAHandoff() string {
	switch {
	case slices.Contains(slices.Collect(maps.Values(c.Files)), true):
		return "committed work"
	case len(c.Files) >= manyFiles:
		return "changed " + display.Count(len(c.Files), "file")
	}
	return ""
}

// onEnd saves the work of a run that was cut off, or that leaves changes which no card covers.
// Some agents report no error, but their session then ends in the middle of a turn.
func (g *guard) onEnd() {
	title := agent.Name(g.event.Agent).Title()
	if g.event.Kind == Failure || g.Turn.Running {
		g.Turn.Running = false
		g.saveCheckpoint(g.project, title+" was cut off")
		return
	}
	g.withChanges(func(c *changes) {
		if !g.onlyRead() {
			g.endTurn(c)
		}
		if len(c.Files) > 0 {
			g.saveCheckpoint(g.project, title+" ended with no handoff")
		}
	})
}
