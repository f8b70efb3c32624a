package guard

import (
	"fmt"
	"maps"
	"slices"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/task/brief"
)

// manyFiles is more than a small fix touches, with its test and its docs.
const manyFiles = 5

const stopOpening = "before you stop, record the handoff"

// onStop asks once for the handoff that this turn's work calls for.
func (g *guard) onStop() Verdict {
	d := &g.Owed
	// If no hook has ever reported a call, as when only this one is approved, the tree alone decides.
	hearsCalls := d.Called || g.Calls > 0 && g.Prompts > 0
	readOnly := !d.Acted && (hearsCalls || d.Since == "")
	if readOnly || !g.hasCard() || !g.readTree() {
		return Verdict{}
	}
	cardChanged := d.Since != "" && d.Card != g.cardHash()
	worked := g.addTurnsWork()
	if cardChanged {
		g.creditUnseenHandoff()
	}
	g.startCounting()
	if !worked || g.event.Continued || slices.Contains(d.Asked, hash(g.snapshot.All)) {
		return Verdict{}
	}
	what := g.unrecorded()
	if what == "" {
		return Verdict{}
	}
	d.Asked.add(hash(g.snapshot.All))
	return refuse(fmt.Sprintf("%s: you have %s, and %s does not say so. Run %s, or update that file by hand. If this is the wrong moment, say why and stop; this will not be asked again for the same files.",
		stopOpening, what, shown(g.project.StatePath()), handoffCommand))
}

// unrecorded words the owed work that the card still lacks, if it calls for a handoff.
func (g *guard) unrecorded() string {
	owed := g.Owed.Files
	if describe(owed) != "" && g.hasFingerprint() {
		report, err := brief.Verify(g.project)
		if g.failed(err) {
			return ""
		}
		uncovered := map[hash]bool{}
		for _, change := range slices.Concat(report.Changed, report.Missing) {
			uncovered[hashOf(change.Path)] = true
		}
		maps.DeleteFunc(owed, func(file hash, reached stage) bool { return reached != editedDocument && !uncovered[file] })
	}
	return describe(owed)
}

func describe(owed map[hash]stage) string {
	for _, reached := range owed {
		if reached == committedWork {
			return "committed work"
		}
	}
	if len(owed) >= maxOwed {
		return "changed many files"
	}
	if len(owed) >= manyFiles {
		return "changed " + display.Count(len(owed), "file")
	}
	return ""
}
