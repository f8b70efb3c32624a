package history

import (
	"time"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
	"github.com/agentpack/agentpack/internal/project"
)

// CardStatus is how a card, as it is now, stands against the commits.
type CardStatus struct {
	// Uncommitted is set if the card holds a real update that HEAD lacks. That
	// covers every commit, so Stale and Unavailable are then empty.
	Uncommitted bool
	Update      *git.Commit // the last real update that was committed; nil if none is known

	Stale       Staleness
	Unavailable *Unavailable

	// Unrecorded are the work files that the card's own commit holds otherwise than the card recorded them.
	Unrecorded []string
	// Inexact is set if the record was too large to tell those files from a few others.
	Inexact bool
	// Untested are the work files that only an edit by hand covers, which left the last passing test as it was.
	Untested []string

	// Age is the time since the stamp or, if that is later, since its commit.
	Age time.Duration
	// Setback is the commit that put this card in place of a newer one.
	Setback *git.Commit
	// Unstamped is when the text was changed, if that was long after the stamp and left it alone.
	Unstamped time.Time
}

// Staleness is work that a card would have to cover.
type Staleness struct {
	Commits []Work // newest first; empty unless there are more than state.max_commits
	More    bool   // there may be older ones
}

func (h *History) staleness(work laterWork) Staleness {
	if work.unproven || len(work.commits) <= h.Settings.State.MaxCommits {
		return Staleness{}
	}
	return Staleness{work.commits, work.more}
}

// CheckCard holds a card against the commits, and never looks at the working tree's other
// files. What it reads is remembered, so typing in an editor starts no process.
func (h *History) CheckCard(card *pack.Card, now time.Time) (CardStatus, error) {
	defer Hold(h.Project)()
	past, err := h.cardHistory(card.Doc.Path)
	if err != nil {
		return CardStatus{}, err
	}
	text := present(card)
	status, err := past.checkWork(text)
	if len(past.updates) > 0 {
		status.Update = past.updates[0].Commit
	}
	past.checkStamp(&status, text.cardText, now)
	return status, err
}

// checkKey is all of a card that checkWork depends on.
type checkKey struct {
	past                             *cardHistory
	says                             string // only of a committed card, since each keystroke changes it
	handoff, test                    string
	committed, hasOtherBase, hasPass bool
}

func (past *cardHistory) checkWork(card presentCard) (CardStatus, error) {
	_, hasPass := card.TestCommand()
	key := checkKey{
		past: past, handoff: card.handoff, test: card.test,
		committed: past.isCommitted(card.cardText), hasOtherBase: card.hasOtherBase(), hasPass: hasPass,
	}
	if key.committed {
		key.says = card.says
	} else if _, isStored := past.handoffOf(card.cardText); !isStored || !card.facts.HasRecord {
		return CardStatus{Uncommitted: true}, nil // no commit has a fingerprint to hold it to
	}
	return project.MemoSaved(past.Project, key, func() (CardStatus, error) {
		r := past.Reader()
		status := CardStatus{Uncommitted: !key.committed}
		differing, isExact := r.differingAtHead(card)
		if len(differing) > 0 {
			e := r.explain(past, card, differing)
			// An inexact list may hold unchanged files, so it counts only if no file has another cause.
			if files := e.filesBy(unrecorded); isExact || len(files) == len(differing) {
				status.Unrecorded, status.Inexact = files, !isExact
			}
			if hasPass && !e.retested {
				status.Untested = e.filesBy(handWritten)
			}
		}
		if !isExact {
			differing = nil // any file may be stale
		}
		if key.committed {
			work := r.workOutside(r.coveredOrOnBase(past.updates), differing)
			if status.Stale = r.staleness(work); work.unproven {
				status.Unavailable = r.endsBefore("the card's last update")
			}
		}
		return status, r.Close()
	})
}

// differingAtHead returns the work files that HEAD has otherwise than the card
// recorded them. It returns nil if the card has no record, or this clone cannot tell.
func (r *Reader) differingAtHead(card presentCard) (files fileSet, isExact bool) {
	p, record := r.Project, card.facts.Record
	anchor := r.Resolve(record.Anchor())
	if !card.facts.HasRecord || anchor == "" && record.Anchor() != "" {
		return nil, false
	}
	difference, enough := fingerprint.DiffCommit(p, record, r.treeChanges(anchor, r.Head.ID, p.PackDir))
	if !enough {
		snapshot, err := fingerprint.OfCommit(p, r.Head.ID)
		r.fail(err)
		if snapshot.Like(record).Work == card.facts.Work {
			return fileSet{}, true
		}
		difference = snapshot.Diff(record, listedFiles(p, card.Card), anchor)
	}
	files = fileSet{}
	for _, change := range difference.Changes {
		if p.IsWork(r.Settings, change.Path) {
			files[change.Path] = true
		}
	}
	return files, difference.Exact
}

type branchWorkKey struct{ history *History }

// BranchWork returns the work of a branch that has no card.
func (h *History) BranchWork() (Staleness, error) {
	return project.MemoSaved(h.Project, branchWorkKey{h}, func() (Staleness, error) {
		r := h.Reader()
		stale := h.staleness(r.workOutside(h.coveredOrOnBase(nil), nil))
		return stale, r.Close()
	})
}
