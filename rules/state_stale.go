package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/source"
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
			checked, err := checkCard(pass)
			if !wasRead(pass, err) || checked == nil {
				return
			}
			if checked.card == nil {
				requireCard(pass, checked.history)
				return
			}
			for _, finding := range staleFindings(pass, checked) {
				finding.File, finding.Range = checked.card.Doc.File, opening(checked.card.Doc)
				if pass.InProgress || checked.isShared {
					finding.Severity = lint.Warning
				}
				pass.Report(finding)
			}
		},
	}
}

// requireCard judges a team's branch that has no card.
func requireCard(pass *lint.Pass, h *history.History) {
	if !h.Settings.State.RequireCard {
		return
	}
	if h.Base.OnDefault {
		pass.Skip("this clone lacks the default branch, so the branch's own commits are not known; fetch it")
		return
	}
	work, err := h.BranchWork()
	if !wasRead(pass, err) || len(work.Commits) == 0 {
		return
	}
	summary, details := describeWork(work, h.Settings.State)
	finding := lint.Diagnostic{
		File: source.New(pass.Project.StatePath(), ""), Details: details,
		Message: "state.require_card is set, and this branch has no card for " + summary,
		Help:    "run `agentpack handoff --goal TEXT` or `agentpack finish`, and commit the card that it writes",
	}
	if pass.InProgress {
		finding.Severity = lint.Warning
	}
	pass.Report(finding)
}

func staleFindings(pass *lint.Pass, status *checkedCard) []lint.Diagnostic {
	card, limits := status.card, status.history.Settings.State
	maxAge, noMaxAge := config.ParseDuration(limits.MaxAge)
	var found []lint.Diagnostic
	switch {
	case status.takesReviewFixes():
	case status.Unavailable != nil:
		pass.Skip(status.Unavailable.Reason)
	case len(status.Stale.Commits) > 0:
		found = append(found, uncoveredWork(pass, status))
	case noMaxAge == nil && status.Age > maxAge:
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
			Help: "see what was lost with `git show -m " + shortID(status.Setback) + " -- " + card.Doc.Path +
				"`, then run `agentpack handoff`",
		})
	}
	return found
}

func uncoveredWork(pass *lint.Pass, status *checkedCard) lint.Diagnostic {
	h := status.history
	summary, details := describeWork(status.Stale, h.Settings.State)
	if status.Update != nil {
		details = append(details, "the last real update is "+shortID(status.Update)+
			"; new times, new formatting and a return to earlier text are none")
	}
	help := "run `agentpack handoff`, or write into the card what changed, and commit it"
	switch {
	case status.isShared:
		help = "run `agentpack handoff` if its task goes on, or `agentpack finish` if it is over"
	case status.card.Status().Ended():
		help = "run `agentpack finish` again, or `agentpack start GOAL` for new work, and commit the card"
	}
	if h.Base.IsPullRequest && !pass.Project.Config.Team {
		help += "; with `agentpack init --team`, each pull request has its own card, and a small fix needs none"
	}
	return lint.Diagnostic{Message: "the card does not cover " + summary, Details: details, Help: help}
}

// describeWork names the commits and their files on one line, and then on a line each.
func describeWork(work history.Staleness, limits config.State) (summary string, details []string) {
	var ids, files []string
	for i, commit := range work.Commits {
		ids, files = append(ids, shortID(commit.Commit)), append(files, commit.Files...)
		if i < listedCommits {
			subject, names := display.Shorten(commit.Subject, 60), display.List(commit.Files, listedFiles)
			details = append(details, fmt.Sprintf("%s %s: %s", ids[i], subject, names))
		}
	}
	if rest := len(work.Commits) - listedCommits; rest > 0 {
		details = append(details, "and "+display.Count(rest, "earlier commit"))
	}
	count := display.Count(len(work.Commits), "work commit")
	if work.More {
		count = "at least " + count
	}
	slices.Sort(files)
	files = slices.Compact(files)
	summary = fmt.Sprintf("%s (%s) to %s", count, display.List(ids, listedFiles), display.List(files, listedFiles))
	if limits.MaxCommits > 0 {
		summary += fmt.Sprintf("; state.max_commits is %d", limits.MaxCommits)
	}
	return display.Line(summary), details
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
