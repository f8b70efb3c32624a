package history

import (
	"cmp"
	"path"
	"slices"
)

// recentVersions is how many earlier cards are read to spot a return to one of
// them under new times. A return to the very same bytes is spotted at any age.
const recentVersions = 8

// realUpdates returns the real updates that the card at HEAD stands on, newest
// first. None is an ancestor of another; merges are why there can be several.
func (r *cardReader) realUpdates() []*Commit {
	var updates []*Commit
	pending, covered := make([]bool, len(r.Order)), r.Ancestors()
	pending[r.Head.Index] = true
	for _, c := range slices.Backward(r.Order) {
		if !pending[c.Index] || covered.Has(c) {
			continue
		}
		sources, isUpdate := r.cardSources(c)
		for _, source := range sources {
			pending[source.Index] = true
		}
		if isUpdate {
			updates = append(updates, c)
			covered.Add(c)
		}
	}
	return updates
}

// cardSources returns the commits that c has its card from, unless it wrote new text.
func (r *cardReader) cardSources(c *Commit) (sources []*Commit, isUpdate bool) {
	switch {
	case r.cardBlob(c) == "" || c.Boundary:
		return nil, false
	case r.inheritsCard(c),
		slices.ContainsFunc(c.Parents, func(parent *Commit) bool { return sameText(r.cardAt(parent), r.cardAt(c)) }),
		c.IsMerge() && r.onlyCombines(c):
		return c.Parents, false
	}
	earlier := r.earlierCard(c)
	switch {
	case earlier == nil:
		return nil, true
	case c.IsMerge():
		return c.Parents, false
	}
	return []*Commit{earlier}, false // the updates in between are undone
}

// inheritsCard reports whether a parent of c has the very same card.
func (r *cardReader) inheritsCard(c *Commit) bool {
	id := r.cardBlob(c)
	return slices.ContainsFunc(c.Parents, func(parent *Commit) bool { return r.cardBlob(parent) == id })
}

// onlyCombines reports whether each line of a merge's card is from one of its parents.
func (r *cardReader) onlyCombines(merge *Commit) bool {
	inherited := map[string]bool{}
	for _, parent := range merge.Parents {
		if card := r.cardAt(parent); card != nil {
			for _, line := range card.lines {
				inherited[line] = true
			}
		}
	}
	return !slices.ContainsFunc(r.cardAt(merge).lines, func(line string) bool { return !inherited[line] })
}

// cardWriters returns the ancestors of the tips that changed the card, newest first.
func (r *cardReader) cardWriters(tips ...*Commit) []*Commit {
	var writers []*Commit
	ancestors := r.Ancestors(tips...)
	for _, c := range slices.Backward(r.Order) {
		if !ancestors.Has(c) || r.branchCard == nil && len(c.Changes) == 0 {
			continue
		}
		if r.cardBlob(c) != "" && !r.inheritsCard(c) {
			writers = append(writers, c)
		}
	}
	return writers
}

// earlierCard returns an ancestor of c whose card said what c's says, or nil.
func (r *cardReader) earlierCard(c *Commit) *Commit {
	id := r.cardBlob(c)
	for i, writer := range r.cardWriters(c.Parents...) {
		if r.cardBlob(writer) == id || i < recentVersions && sameText(r.cardAt(writer), r.cardAt(c)) {
			return writer
		}
	}
	return nil
}

// formerCardPath returns the path that the card was moved from, if one of the
// updates only looks like one because no config names that path.
func (r *cardReader) formerCardPath(updates []*Commit) string {
	for _, update := range updates {
		if r.branchCard != nil || len(update.Parents) != 1 || r.cardBlob(update.FirstParent()) != "" {
			continue
		}
		for _, change := range r.treeChanges(update.FirstParent().ID, update.ID, ".") {
			isRemovedPage := change.New == "" && path.Ext(change.Path) == ".md"
			isWatched := slices.Contains(r.watched.cards, change.Path)
			if isRemovedPage && !isWatched && sameText(parseCardText(r.Blob(change.Old)), r.cardAt(update)) {
				return change.Path
			}
		}
	}
	return ""
}

// setback returns the commit that gave HEAD its card in place of a newer one, and that one.
func (r *cardReader) setback() (*Commit, *cardText) {
	id, card := r.cardBlob(r.Head), r.cardAt(r.Head)
	for c := r.Head; c != nil && card != nil; {
		var next *Commit
		for i, parent := range c.Parents {
			if r.cardBlob(parent) == id {
				next = cmp.Or(next, parent)
				continue
			}
			replaced := r.cardAt(parent)
			if replaced == nil || sameText(replaced, card) {
				continue
			}
			olderStamp := card.stamp.Date != "" && replaced.stamp.Earliest.After(card.stamp.Latest)
			mergedAnOldCard := i == 0 && c.IsMerge() && r.hadCard(parent, id)
			if olderStamp || mergedAnOldCard {
				return c, replaced
			}
		}
		c = next
	}
	return nil, nil
}

func (r *cardReader) hadCard(c *Commit, id string) bool {
	return slices.ContainsFunc(r.cardWriters(c), func(writer *Commit) bool { return r.cardBlob(writer) == id })
}
