package rules

import (
	"cmp"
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
			if levels["decision-rewritten"] != "off" && isAboutLog(pass) {
				doc, gap = gapInLog(pass)
			}
			if gap == nil && levels["state-stale"] != "off" {
				doc, gap = gapInCard(pass)
			}
			if gap == nil {
				return
			}
			finding := lint.Diagnostic{
				File: doc.File, Range: opening(doc.Document), Message: gap.Reason, Help: gap.Help,
			}
			if file, at := p.Config.Locate("decisions.since"); gap.InConfig && file != nil && pass.Selected(file.Path) {
				finding.File, finding.Range = file, at
			}
			pass.Report(finding)
		},
	}
}

// gapInLog, like gapInCard, leaves every other failure to the rule that it stops.
func gapInLog(pass *lint.Pass) (*lint.Document, *history.Unavailable) {
	doc := firstOfLog(pass)
	if doc == nil {
		return nil, nil
	}
	log, err := seal.Open(pass.Project, pass.Base)
	if err == nil && log.Settings.Handoff {
		return doc, log.LogUnavailable()
	}
	gap, _ := errors.AsType[*history.Unavailable](err)
	return doc, gap
}

func gapInCard(pass *lint.Pass) (*lint.Document, *history.Unavailable) {
	checked, err := checkCard(pass)
	gap, _ := errors.AsType[*history.Unavailable](err)
	// Only an error is worth a longer fetch, and neither of these cards can give one.
	if err == nil && checked != nil && !checked.isShared && !checked.takesReviewFixes() {
		gap = checked.Unavailable
	}
	if gap == nil {
		return nil, nil
	}
	if doc := cmp.Or(pass.State(), firstOfLog(pass)); doc != nil {
		return doc, gap
	}
	return nil, nil
}
