package rules

import (
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/lint"
)

// evidenceStale compares two fingerprints that are both in the card. It never
// reads the tree, so nobody is nagged in mid-edit and every clone agrees.
func evidenceStale() *lint.Rule {
	return &lint.Rule{
		Name:         "evidence-stale",
		Summary:      "The last passing test ran on other code than STATE.md was written for",
		Severity:     lint.Warning,
		NeedsHandoff: true,
		CheckFile: func(pass *lint.Pass, doc *lint.Document) {
			if doc.Role != lint.State {
				return
			}
			facts := pack.ReadFacts(pack.ReadCard(doc.Document))
			if !facts.EvidenceStale() {
				return
			}
			d := lint.Diagnostic{
				File: doc.File, Range: facts.TestedRange,
				Message: "the last passing test ran on other code than this card was written for",
				Help:    "run `agentpack handoff` and let it run the tests",
			}
			if facts.Attempt != nil {
				d.Help = "make the tests pass, then run `agentpack handoff`"
				d.Details = []string{"the last attempt: " + facts.Attempt.Text}
			}
			pass.Report(d)
		},
	}
}
