package rules

import (
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/lint"
)

// evidenceStale goes by the card and the commits. It never reads the working
// tree's other files, so nobody is nagged in mid-edit.
func evidenceStale() *lint.Rule {
	return &lint.Rule{
		Name:         "evidence-stale",
		Summary:      "The last passing test ran on other code than STATE.md was written for",
		Severity:     lint.Warning,
		NeedsHandoff: true,
		Check: func(pass *lint.Pass) {
			card := readCard(pass)
			if card == nil {
				return
			}
			facts := pack.ReadFacts(card)
			finding, found := untestedCommits(pass, card, facts)
			if !found && facts.EvidenceStale() {
				finding, found = untestedHandoff(facts), true
			}
			if found {
				finding.File = card.Doc.File
				pass.Report(finding)
			}
		},
	}
}

// untestedHandoff is for two fingerprints of the card that differ.
func untestedHandoff(facts pack.Facts) lint.Diagnostic {
	finding := lint.Diagnostic{
		Range:   facts.TestedRange,
		Message: "the last passing test ran on other code than this card was written for",
		Help:    "run `agentpack handoff` and let it run the tests",
	}
	if facts.Attempt != nil {
		finding.Help = "make the tests pass, then run `agentpack handoff`"
		finding.Details = []string{"the last attempt: " + facts.Attempt.Text}
	}
	return finding
}

// untestedCommits finds committed work that the card is as new as, and that its fingerprint does not hold.
func untestedCommits(pass *lint.Pass, card *pack.Card, facts pack.Facts) (lint.Diagnostic, bool) {
	if !facts.HasRecord {
		return lint.Diagnostic{}, false
	}
	status, err := checkCard(pass)
	if err != nil && !history.IsUnreadable(err) {
		pass.Fail(err)
	}
	if err != nil || status == nil {
		return lint.Diagnostic{}, false
	}
	line, _ := pack.FindOwned(card, pack.WorkLabel())
	finding := lint.Diagnostic{Range: line.Range}
	command := "`agentpack handoff`"
	if card.Status().Ended() {
		command = "`agentpack finish`"
	}
	switch {
	case len(status.Unrecorded) > 0:
		finding.Message = "the commit that holds the card has other work than the card recorded, in "
		if status.Inexact {
			finding.Message += "some of "
		}
		finding.Message += display.Line(display.List(status.Unrecorded, listedFiles))
		finding.Help = "commit any of these that were left out; otherwise run " + command + " and commit the card"
	case len(status.Untested) > 0:
		finding.Message = "the card was updated by hand, but its last passing test is from before the work on " +
			display.Line(display.List(status.Untested, listedFiles))
		finding.Help = "run " + command + ", or run the tests and update Last passing test by hand"
	}
	return finding, finding.Message != ""
}
