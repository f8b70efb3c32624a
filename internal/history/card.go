package history

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

// stampGrace is how long after its stamp a card may still be worked on.
const stampGrace = time.Hour

// cardHistory is what the commits say of STATE.md.
type cardHistory struct {
	atHead  *cardText // nil if HEAD has no card
	earlier []*cardText
	written time.Time // when HEAD's card was committed

	update *git.Commit // the last real update
	// restamped is set if the stamp has changed since before that update.
	restamped bool

	work        []Work
	moreWork    bool
	unavailable *Unavailable

	setback  *git.Commit
	replaced pack.Timestamp
}

func (r *cardReader) readCard(updates []*Commit) *cardHistory {
	base, settings, shallowHelp := r.Base, r.Settings, r.ShallowHelp
	card := &cardHistory{atHead: r.cardAt(r.Head)}
	if card.atHead == nil {
		return card
	}
	writers := r.cardWriters(r.Head)
	for _, writer := range writers[:min(len(writers), recentVersions)] {
		card.earlier = append(card.earlier, r.cardAt(writer))
	}
	card.written = writers[0].Committed
	if len(updates) > 0 {
		card.update, card.restamped = updates[0].Commit, true
		if parent := updates[0].FirstParent(); parent != nil && r.cardAt(parent) != nil {
			card.restamped = !sameStamp(r.cardAt(parent), card.atHead)
		}
	}
	if c, replaced := r.setback(); c != nil {
		card.setback, card.replaced = c.Commit, replaced.stamp
	}

	uncovered := r.findUncovered(r.covered(base, updates), settings)
	card.work, card.moreWork = r.findWork(uncovered, settings)
	// Where the clone is cut in several places, an update may cover work by a path that is not here.
	proven := len(card.work) > settings.State.MaxCommits && len(uncovered.frontier) == 1
	if uncovered.truncated && !proven {
		card.unavailable = &Unavailable{Reason: "this shallow clone ends before the card's last update", Help: shallowHelp}
	}
	card.moreWork = card.moreWork || uncovered.truncated
	return card
}

func sameStamp(a, b *cardText) bool {
	return a.stamp.Earliest.Equal(b.stamp.Earliest) && a.stamp.Latest.Equal(b.stamp.Latest)
}

// CardStatus is how STATE.md, as it is now, stands against the history.
type CardStatus struct {
	// Uncommitted is set if the card holds a real update that HEAD lacks. That
	// covers every commit, so Stale and Unavailable are then empty.
	Uncommitted bool
	Update      *git.Commit // the last real update that was committed; nil if none is known

	Stale       []Work // newest first; empty unless there are more than state.max_commits
	MoreStale   bool   // there may be older ones
	Unavailable *Unavailable

	// Age is the time since the stamp or, if that is later, since its commit.
	Age time.Duration

	// Setback is the commit that put this card in place of a newer one.
	Setback *git.Commit

	// Unstamped is when the text was changed, if that was long after the stamp and left it alone.
	Unstamped time.Time
}

// Card holds the present card against the history. It starts no process.
func (h *History) Card(present *pack.Card, now time.Time) CardStatus {
	past, err := h.cardHistory()
	if err != nil {
		gap, _ := errors.AsType[*Unavailable](err)
		return CardStatus{Unavailable: cmp.Or(gap, &Unavailable{Reason: err.Error()})}
	}
	text := markdown.Derive(present.Doc, readCardText)
	status := CardStatus{Update: past.update}
	isSame := func(old *cardText) bool { return sameText(old, text) }
	status.Uncommitted = !isSame(past.atHead) && !slices.ContainsFunc(past.earlier, isSame)
	if !status.Uncommitted {
		status.Unavailable = past.unavailable
		if past.unavailable == nil && len(past.work) > h.Settings.State.MaxCommits {
			status.Stale, status.MoreStale = past.work, past.moreWork
		}
	}

	keptStamp := past.atHead != nil && sameStamp(past.atHead, text)
	if keptStamp && isSame(past.atHead) && !past.replaced.Earliest.After(now) { // a stamp in the future was only a slip
		status.Setback = past.setback
	}
	if text.stamp.Date == "" {
		return status
	}
	status.Age = now.Sub(text.stamp.Latest)
	var changed time.Time
	switch {
	case !keptStamp:
	case status.Uncommitted:
		changed = now
	default:
		status.Age = max(status.Age, now.Sub(past.written))
		if past.update != nil && !past.restamped {
			changed = past.update.Authored
		}
	}
	if changed.After(text.stamp.Latest.Add(stampGrace)) {
		status.Unstamped = changed
	}
	return status
}

// LastUpdate returns the commit that last really updated the card. It is nil if
// there is none, or if this clone cannot tell.
func LastUpdate(p *project.Project) (*git.Commit, error) {
	h, err := Open(p, "")
	var card *cardHistory
	if err == nil {
		card, err = h.cardHistory()
	}
	if IsUnreadable(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return card.update, nil
}

type cardReader struct {
	*Reader
	cards map[string]*cardText
}

func (r *cardReader) cardBlob(c *Commit) string { return r.stateBlob(c) }

func (h *History) cardHistory() (*cardHistory, error) {
	return project.MemoSaved(h.Project, h, func() (*cardHistory, error) {
		r := &cardReader{h.Reader(), map[string]*cardText{}}
		updates := r.realUpdates()
		if former := r.formerCardPath(updates); former != "" {
			defer r.Close()
			wider, err := open(h.Project, request{h.request.base, h.request.formerCards + "\x00" + former})
			if err != nil {
				return nil, err
			}
			return wider.cardHistory()
		}
		card := r.readCard(updates)
		return card, r.Close()
	})
}
