// Package recovery finds the run whose handoff was never written.
//
// Say that the card is from 10:00, Claude ran out of quota at 10:40, and at 10:50
// someone asked Gemini a question about the code. Gemini's run is the latest, but
// it finished its turn and changed nothing, so the run to carry on is Claude's.
package recovery

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/agent/transcript"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

// Found is what the clients' transcripts add to the card.
type Found struct {
	Run        *transcript.Run // nil if the card tells of everything
	Unreadable string          // the newest transcript that had to be passed over
	Written    time.Time       // when the card was; zero if there is none, or it is blank
	hasGoal    bool            // the card has one
}

// Find returns this worktree's latest run that was cut off, or changed files, after
// the card was written. card may be nil. asking is the transcript that a hook was given, or "".
func Find(p *project.Project, card *pack.Card, asking string) Found {
	found := Found{Written: writtenAt(p, card), hasGoal: card != nil && card.Goal() != ""}
	after := found.Written
	for name, run := range transcript.Runs(p, found.Written, asking) {
		if run == nil {
			found.Unreadable = cmp.Or(found.Unreadable, name)
			continue
		}
		if card == nil || card.Status() != pack.Open {
			// A long session may have closed tasks, or handed them off on another branch.
			if run.HandedOff.After(after) {
				after = run.HandedOff
			}
			if after.After(found.Written) || card != nil && card.Status().Ended() {
				run.Forget(after)
			}
		}
		switch {
		case !run.EndedAt.After(after):
			return found
		case found.Run != nil && run.CutOff():
			found.Run.Inherit(run)
		case found.Run != nil:
			return found
		case (run.CutOff() || changedFiles(p, card, run, after)) && !isLeftBehind(p, run):
			found.Run = run
		default:
			continue
		}
		// A run that began with a brief may have been asked no more than "go on".
		if !run.Briefed {
			break
		}
	}
	return found
}

// IsBlank reports whether a card tells of no work at all, as when `init` has just written it.
func IsBlank(card *pack.Card) bool {
	says := func(section pack.Section) bool { return len(card.Items(section)) > 0 }
	return card.Status() == pack.NoTask && len(card.Other()) == 0 &&
		!slices.ContainsFunc([]pack.Section{pack.NextSteps, pack.Blockers, pack.DoNotRedo}, says)
}

// writtenAt goes by the card's stamp, since a checkout changes the file's own
// time. That gives the seconds which a stamp lacks, and serves where there is no stamp.
func writtenAt(p *project.Project, card *pack.Card) time.Time {
	if card == nil || IsBlank(card) {
		return time.Time{}
	}
	info, err := os.Stat(p.Abs(card.Doc.Path))
	if err != nil {
		return time.Time{}
	}
	if stamp, ok := card.Stamp(); ok && stamp.Problem == "" && info.ModTime().After(stamp.Latest.Add(time.Minute)) {
		return stamp.Earliest
	}
	return info.ModTime()
}

// NewRequests returns what the person asked after the card was written.
func (f Found) NewRequests() []string {
	if f.Run == nil {
		return nil
	}
	var texts []string
	for _, request := range f.Run.Requests {
		if request.At.After(f.Written) {
			texts = append(texts, strings.Join(strings.Fields(request.Text), " "))
		}
	}
	return texts
}
