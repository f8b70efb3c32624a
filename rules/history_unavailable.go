package rules

import (
	"errors"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/history/seal"
	"github.com/agentpack/agentpack/lint"
)

func historyUnavailable() *lint.Rule {
	return &lint.Rule{
		Name:         "history-unavailable",
		Summary:      "This clone lacks commits that a history rule needs",
		Severity:     lint.Error,
		NeedsHandoff: true,
		Guarded:      true,
		Config:       baseSettings,
		Check: func(pass *lint.Pass) {
			p, levels := pass.Project, baseSettings(pass).Rules
			var gap *history.Unavailable
			var doc *lint.Document
			// One finding is enough, since the same fetch serves both rules.
			if log := pass.Decisions(); log != nil && levels["decision-rewritten"] != "off" && isReported(pass, p.DecisionsPath()) {
				doc, gap = log, missingHistory(pass, (*seal.Log).LogUnavailable)
			}
			if card := readCard(pass); gap == nil && card != nil && levels["state-stale"] != "off" && isReported(pass, p.StatePath()) {
				doc, gap = pass.State(), missingHistory(pass, func(h *seal.Log) *history.Unavailable { return h.Card(card, pass.Now).Unavailable })
			}
			if gap == nil {
				return
			}
			finding := lint.Diagnostic{File: doc.File, Range: opening(doc.Document), Message: gap.Reason, Help: gap.Help}
			if file, at := p.Config.Locate("decisions.since"); gap.InConfig && file != nil && pass.Selected(file.Path) {
				finding.File, finding.Range = file, at
			}
			pass.Report(finding)
		},
	}
}

// missingHistory leaves every other failure to the rules that it stops.
func missingHistory(pass *lint.Pass, of func(*seal.Log) *history.Unavailable) *history.Unavailable {
	h, err := seal.Open(pass.Project, pass.Base)
	if err == nil && h.Settings.Handoff {
		return of(h)
	}
	gap, _ := errors.AsType[*history.Unavailable](err)
	return gap
}
