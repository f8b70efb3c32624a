package history

import (
	"path"
	"slices"
	"time"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

// cardHistory is what the commits say of one card.
type cardHistory struct {
	*History
	atHead *cardText // nil if HEAD does not have the card
	// versions are the last few that were committed, newest first.
	versions []cardVersion
	updates  []*Commit // the real updates that HEAD's card stands on, newest first
	// restamped is set if the stamp has changed since before the last of those.
	restamped bool

	setback  *Commit // it put HEAD's card in place of a newer one
	replaced pack.Timestamp
}

type cardVersion struct {
	*cardText
	commit *Commit
}

// cardReader reads one card as each commit has it.
type cardReader struct {
	*Reader
	// branchCard holds the blobs of a team branch's card. It is nil for STATE.md.
	branchCard map[*Commit]string
	texts      map[string]*cardText // by blob
}

// cardBlob returns "" for a commit that does not have the card.
func (r *cardReader) cardBlob(c *Commit) string {
	if r.branchCard == nil {
		return r.stateBlob(c)
	}
	return r.branchCard[c]
}

// blobsSinceAdded follows a file from HEAD back to the commits that do not have it.
func (r *Reader) blobsSinceAdded(name string) map[*Commit]string {
	blobs := map[*Commit]string{}
	for waiting := []*Commit{r.Head}; len(waiting) > 0; waiting = waiting[1:] {
		c := waiting[0]
		if _, seen := blobs[c]; !seen {
			if blobs[c] = r.Object(c.ID + ":" + name).ID; blobs[c] != "" {
				waiting = append(waiting, c.Parents...)
			}
		}
	}
	return blobs
}

type cardHistoryKey struct {
	history    *History
	branchCard string
}

// cardHistory reads the history of the card at a path, once.
func (h *History) cardHistory(name string) (*cardHistory, error) {
	key := cardHistoryKey{history: h}
	if path.Dir(name) == h.Project.TasksDir() {
		key.branchCard = name
	}
	return project.MemoSaved(h.Project, key, func() (*cardHistory, error) {
		r := &cardReader{Reader: h.Reader(), texts: map[string]*cardText{}}
		if key.branchCard != "" {
			r.branchCard = r.blobsSinceAdded(name)
		}
		past := r.readCard()
		former := r.formerCardPath(past.updates)
		if err := r.Close(); err != nil || former == "" {
			return past, err
		}
		wider, err := open(h.Project, request{h.request.base, h.request.formerCards + "\x00" + former})
		if err != nil {
			return nil, err
		}
		return wider.cardHistory(name)
	})
}

func (r *cardReader) readCard() *cardHistory {
	past := &cardHistory{History: r.History, atHead: r.cardAt(r.Head)}
	if past.atHead == nil {
		return past
	}
	writers := r.cardWriters(r.Head)
	for _, writer := range writers[:min(len(writers), recentVersions)] {
		past.versions = append(past.versions, cardVersion{r.cardAt(writer), writer})
	}
	if past.updates = r.realUpdates(); len(past.updates) > 0 {
		parent := past.updates[0].FirstParent()
		past.restamped = parent == nil || r.cardAt(parent) == nil || !sameStamp(r.cardAt(parent), past.atHead)
	}
	if c, replaced := r.setback(); c != nil {
		past.setback, past.replaced = c, replaced.stamp
	}
	return past
}

func sameStamp(a, b *cardText) bool {
	return a.stamp.Earliest.Equal(b.stamp.Earliest) && a.stamp.Latest.Equal(b.stamp.Latest)
}

// isCommitted reports whether the card says what it says at HEAD, or did shortly before.
func (past *cardHistory) isCommitted(text *cardText) bool {
	return sameText(past.atHead, text) ||
		slices.ContainsFunc(past.versions, func(old cardVersion) bool { return sameText(old.cardText, text) })
}

// handoffOf returns the first committed version that has the card's fingerprint line, as
// `handoff` wrote it. Whatever the card says beyond that version was written by hand.
func (past *cardHistory) handoffOf(text *cardText) (cardVersion, bool) {
	for _, old := range slices.Backward(past.versions) {
		if old.handoff == text.handoff {
			return old, true
		}
	}
	return cardVersion{}, false
}

// stampGrace is how long after its stamp a card may still be worked on.
const stampGrace = time.Hour

// checkStamp fills in the parts of a status that are about time.
func (past *cardHistory) checkStamp(status *CardStatus, text *cardText, now time.Time) {
	keptStamp := past.atHead != nil && sameStamp(past.atHead, text)
	wasOnlyASlip := past.replaced.Earliest.After(now) // the newer stamp lay in the future
	if past.setback != nil && keptStamp && sameText(past.atHead, text) && !wasOnlyASlip {
		status.Setback = past.setback.Commit
	}
	if text.stamp.Date == "" {
		return
	}
	status.Age = now.Sub(text.stamp.Latest)
	var changed time.Time
	switch {
	case !keptStamp:
	case status.Uncommitted:
		changed = now
	default:
		status.Age = max(status.Age, now.Sub(past.versions[0].commit.Committed))
		if status.Update != nil && !past.restamped {
			changed = status.Update.Authored
		}
	}
	if changed.After(text.stamp.Latest.Add(stampGrace)) {
		status.Unstamped = changed
	}
}
