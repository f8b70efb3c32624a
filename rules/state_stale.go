package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/lint"
)

// A finding names this many commits, and this many files in a row. It counts the rest.
const listedCommits, listedFiles = 10, 5

func stateStale() *lint.Rule {
	return &lint.Rule{
		Name:         "state-stale",
		Summary:      "Work was committed that STATE.md does not cover",
		Severity:     lint.Error,
		NeedsHandoff: true,
		Guarded:      true,
		Config:       baseSettings,
		Check: func(pass *lint.Pass) {
			h := openHistory(pass, pass.Project.StatePath())
			card := readCard(pass)
			if h == nil || card == nil {
				return
			}
			for _, finding := range staleFindings(pass, h.Card(card, pass.Now), h.Settings.State, card) {
				finding.File, finding.Range = card.Doc.File, opening(card.Doc)
				if pass.InProgress {
					finding.Severity = lint.Warning
				}
				pass.Report(finding)
			}
		},
	}
}

func staleFindings(pass *lint.Pass, status history.CardStatus, limits config.State, card *pack.Card) []lint.Diagnostic {
	var found []lint.Diagnostic
	if status.Unavailable != nil {
		pass.Skip(status.Unavailable.Reason)
	}
	if len(status.Stale) > 0 {
		found = append(found, uncoveredWork(status, limits))
	} else if maxAge, err := config.ParseDuration(limits.MaxAge); err == nil && status.Age > maxAge {
		found = append(found, lint.Diagnostic{
			Message: fmt.Sprintf("the card is %s old, and state.max_age is %s", roughly(status.Age), limits.MaxAge),
			Help:    "check that it is still true, then run `agentpack handoff` and commit it",
		})
	}
	if status.Uncommitted && !pass.InProgress {
		found = append(found, lint.Diagnostic{
			Severity: lint.Warning,
			Message:  "the card's update is not committed, so CI will not see it",
			Help:     "commit " + card.Doc.Path + " with the work that it describes, or after it",
		})
	}
	if status.Setback != nil {
		found = append(found, lint.Diagnostic{
			Severity: lint.Warning,
			Message:  "the card went backwards: " + shortID(status.Setback) + " put it in place of a newer one",
			Help:     "see what was lost with `git show -m " + shortID(status.Setback) + " -- " + card.Doc.Path + "`, then run `agentpack handoff`",
		})
	}
	return found
}

func uncoveredWork(status history.CardStatus, limits config.State) lint.Diagnostic {
	var ids, files, details []string
	for i, work := range status.Stale {
		ids, files = append(ids, shortID(work.Commit)), append(files, work.Files...)
		if i < listedCommits {
			details = append(details, fmt.Sprintf("%s %s: %s", ids[i], display.Shorten(work.Subject, 60), display.List(work.Files, listedFiles)))
		}
	}
	if rest := len(status.Stale) - listedCommits; rest > 0 {
		details = append(details, "and "+display.Count(rest, "earlier commit"))
	}
	if status.Update != nil {
		details = append(details, "the last real update is "+shortID(status.Update)+"; new times, new formatting and a return to earlier text are none")
	}
	count := display.Count(len(status.Stale), "work commit")
	if status.MoreStale {
		count = "at least " + count
	}
	slices.Sort(files)
	message := fmt.Sprintf("the card does not cover %s (%s) to %s", count, display.List(ids, listedFiles), display.List(slices.Compact(files), listedFiles))
	if limits.MaxCommits > 0 {
		message += fmt.Sprintf("; state.max_commits is %d", limits.MaxCommits)
	}
	return lint.Diagnostic{
		Message: display.Line(message), Details: details,
		Help: "run `agentpack handoff`, or write into the card what changed, and commit it",
	}
}

// roughly rounds a duration down to its largest unit.
func roughly(d time.Duration) string {
	switch {
	case d >= 48*time.Hour:
		return display.Count(int(d.Hours()/24), "day")
	case d >= 2*time.Hour:
		return display.Count(int(d.Hours()), "hour")
	}
	return display.Count(int(d.Minutes()), "minute")
}
