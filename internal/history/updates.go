package history

import (
	"cmp"
	"path"
	"slices"

	"github.com/agentpack/agentpack/internal/git"
)

// recentVersions is how many earlier cards are read to spot a return to one of
// them under new times. A return to the very same bytes is spotted at any age.
const recentVersions = 8

// realUpdates returns the real updates that the card at HEAD stands on, newest
// first. None is an ancestor of another; merges are why there can be several.
func (r *repository) realUpdates() []*commit {
	var updates []*commit
	pending, covered := make([]bool, len(r.order)), r.ancestors()
	pending[r.head.index] = true
	for _, c := range slices.Backward(r.order) {
		if !pending[c.index] || covered.has(c) {
			continue
		}
		sources, isUpdate := r.cardSources(c)
		for _, source := range sources {
			pending[source.index] = true
		}
		if isUpdate {
			updates = append(updates, c)
			covered.add(c)
		}
	}
	return updates
}

// cardSources returns the commits that c has its card from, unless it wrote new text.
func (r *repository) cardSources(c *commit) (sources []*commit, isUpdate bool) {
	id := r.cardBlob(c)
	switch {
	case id == "" || c.boundary:
		return nil, false
	case slices.ContainsFunc(c.parents, func(parent *commit) bool { return r.cardBlob(parent) == id }),
		slices.ContainsFunc(c.parents, func(parent *commit) bool { return sameText(r.cardAt(parent), r.cardAt(c)) }),
		c.isMerge() && r.onlyCombines(c):
		return c.parents, false
	}
	earlier := r.earlierCard(c)
	switch {
	case earlier == nil:
		return nil, true
	case c.isMerge():
		return c.parents, false
	}
	return []*commit{earlier}, false // the updates in between are undone
}

// onlyCombines reports whether each line of a merge's card is from one of its parents.
func (r *repository) onlyCombines(merge *commit) bool {
	inherited := map[string]bool{}
	for _, parent := range merge.parents {
		if card := r.cardAt(parent); card != nil {
			for _, line := range card.lines {
				inherited[line] = true
			}
		}
	}
	return !slices.ContainsFunc(r.cardAt(merge).lines, func(line string) bool { return !inherited[line] })
}

// cardWriters returns the ancestors of the tips that changed the card, newest first.
func (r *repository) cardWriters(tips ...*commit) []*commit {
	var writers []*commit
	ancestors := r.ancestors(tips...)
	for _, c := range slices.Backward(r.order) {
		if !ancestors.has(c) || len(c.Changes) == 0 {
			continue
		}
		id := r.cardBlob(c)
		if id != "" && !slices.ContainsFunc(c.parents, func(parent *commit) bool { return r.cardBlob(parent) == id }) {
			writers = append(writers, c)
		}
	}
	return writers
}

// earlierCard returns an ancestor of c whose card said what c's says, or nil.
func (r *repository) earlierCard(c *commit) *commit {
	id := r.cardBlob(c)
	for i, writer := range r.cardWriters(c.parents...) {
		if r.cardBlob(writer) == id || i < recentVersions && sameText(r.cardAt(writer), r.cardAt(c)) {
			return writer
		}
	}
	return nil
}

// formerCardPath returns the path that the card was moved from, if one of the
// updates only looks like one because no config names that path.
func (r *repository) formerCardPath(updates []*commit) string {
	for _, update := range updates {
		if len(update.parents) != 1 || r.cardBlob(update.firstParent()) != "" {
			continue
		}
		for _, diff := range r.diff(".", update.ownChanges()) {
			for _, change := range diff.Changes {
				removed := change.New == "" && path.Ext(change.Path) == ".md" && !slices.Contains(r.watched.cards, change.Path)
				if removed && sameText(parseCardText(r.blob(change.Old)), r.cardAt(update)) {
					return change.Path
				}
			}
		}
	}
	return ""
}

func (r *repository) diff(dir string, comparisons ...git.Comparison) []git.Commit {
	diffs, err := r.project.Git.Diff(dir, comparisons)
	r.err = cmp.Or(r.err, err)
	return diffs
}

// setback returns the commit that gave HEAD its card in place of a newer one, and that one.
func (r *repository) setback() (*commit, *cardText) {
	id, card := r.cardBlob(r.head), r.cardAt(r.head)
	for c := r.head; c != nil && card != nil; {
		var next *commit
		for i, parent := range c.parents {
			if r.cardBlob(parent) == id {
				next = cmp.Or(next, parent)
				continue
			}
			replaced := r.cardAt(parent)
			if replaced == nil || sameText(replaced, card) {
				continue
			}
			olderStamp := card.stamp.Date != "" && replaced.stamp.Earliest.After(card.stamp.Latest)
			if olderStamp || i == 0 && c.isMerge() && r.hadCard(parent, id) {
				return c, replaced
			}
		}
		c = next
	}
	return nil, nil
}

func (r *repository) hadCard(c *commit, id string) bool {
	return slices.ContainsFunc(r.cardWriters(c), func(writer *commit) bool { return r.cardBlob(writer) == id })
}
