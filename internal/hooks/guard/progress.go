package guard

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
	"github.com/agentpack/agentpack/internal/project"
)

// progressRecord is what is known of a pack's advance, whichever agent makes it.
type progressRecord struct {
	Trees    recent // the states of the files that were seen
	Tested   recent // the passing tests that the card has named
	LookedAt moment
	Changed  moment // when a new tree appeared
	Passed   moment // when a test newly passed
}

func progressFile(p *project.Project) string {
	return filepath.Join(Dir(p.Git), fmt.Sprintf("progress-%016x.json", hashOf(p.PackDir)))
}

// Progress is the latest sign that the work has advanced.
type Progress struct {
	At   time.Time // zero if there has been none
	What string
}

// LastProgress looks at the tree, so it works with no hook installed, and adds the
// tests that hooks or `handoff` have seen pass. A return to an earlier tree is no progress.
func LastProgress(p *project.Project, now time.Time) (Progress, error) {
	if p.Git == nil {
		return Progress{}, errors.New("this is not a git repository; run watch in the agent's worktree")
	}
	snapshot, err := fingerprint.Take(p)
	if err != nil {
		return Progress{}, err
	}
	var tested string
	var testedAt moment // zero unless the card's pass is of the code as it is now
	if card, err := currentCard(p); card != nil && err == nil {
		tested = pack.ReadFacts(card).Tested
		if since, err := history.SinceCard(p, card, snapshot); err == nil && since.Tested {
			testedAt = min(modifiedAt(p, card.Doc.Path), momentOf(now))
		}
	}
	var latest Progress
	err = update(progressFile(p), func(known *progressRecord) {
		if known.Trees.add(hash(snapshot.All)) {
			known.Changed = changedAt(p, snapshot, known.LookedAt, momentOf(now))
		}
		// A pass that was in the card before the first look may be of any age.
		if known.Tested.add(hashOf(tested)) && known.LookedAt != 0 {
			known.Passed = max(known.Passed, testedAt)
		}
		known.LookedAt = momentOf(now)
		if known.Passed > known.Changed {
			latest = Progress{known.Passed.time(), "a newly passing test"}
		} else if known.Changed != 0 {
			latest = Progress{known.Changed.time(), "a new diff"}
		}
	})
	if errors.Is(err, errCorrupt) {
		err = nil // starting afresh loses nothing that this look needs
	}
	return latest, err
}
