package seal

import (
	"slices"

	"github.com/agentpack/agentpack/internal/history"
)

// part is what one commit did within a step that sums up several. It seals nothing,
// and only serves to name the commits that made a rewrite.
type part struct {
	commit *history.Commit // nil for the working tree
	difference
}

// partsOf takes commits oldest first, and returns the likeliest culprit first: the
// newest commit, and a merge last, since it repeats what it merges.
func (v *versions) partsOf(commits []*history.Commit) []part {
	var plain, merges []part
	for _, c := range commits {
		for _, parent := range c.Parents {
			if diff := v.between(parent, c); len(diff.removed) > 0 && c.IsMerge() {
				merges = append(merges, part{c, diff})
			} else if len(diff.removed) > 0 {
				plain = append(plain, part{c, diff})
			}
		}
	}
	slices.Reverse(plain)
	return append(plain, merges...)
}

// partsInPlaceOf holds each commit that replaced a pushed one against that one.
func (v *versions) partsInPlaceOf(pushed *history.Commit) []part {
	var parts []part
	for _, c := range v.commitsSince(pushed) {
		parts = append(parts, part{c, v.between(pushed, c)})
	}
	return parts
}

// commitsSince returns the commits that HEAD has and another commit lacks, oldest first.
func (v *versions) commitsSince(other *history.Commit) []*history.Commit {
	older := v.Ancestors(other)
	return slices.DeleteFunc(slices.Clone(v.Order), func(c *history.Commit) bool {
		return older.Has(c) || !v.Reached.Has(c)
	})
}

// culprits holds the decisions that each part changed, by the name that it left them.
// A part is replayed only if it is asked about.
type culprits map[*part]map[string][]decision

func (known culprits) changedBy(p *part) map[string][]decision {
	if known[p] == nil {
		s := newLogState()
		s.advance(difference{added: p.removed}, s.newStep(nil))
		s.advance(p.difference, s.newStep(p.commit))
		known[p] = map[string][]decision{}
		for _, i := range s.rewritten {
			name := s.decisions[i].before(nil).Name()
			known[p][name] = append(known[p][name], s.decisions[i])
		}
	}
	return known[p]
}

// share is the edits that one commit made towards a rewrite.
type share struct {
	commit *history.Commit
	edits  []edit
}

// find shares a rewrite out among the commits that made it, oldest first. It takes their edits
// back, from the newest, until the sealed text is left. So an edit that was undone is not blamed.
func (known culprits) find(d decision, change *step) (shares []share) {
	surplus := map[string]int{} // how much more often the entry has each text than it had when sealed
	for _, e := range d.edits(change) {
		surplus[keyOf(e.now.Statement)]++
		surplus[keyOf(e.was.Statement)]--
	}
	name := d.before(&step{number: change.number + 1}).Name()
	for i := range change.parts {
		for _, other := range known.changedBy(&change.parts[i])[name] {
			itsChange := other.rewrites()[0]
			if other.isRemovedBy(itsChange) != d.isRemovedBy(change) {
				continue
			}
			if edits := takeBack(other.edits(itsChange), surplus); len(edits) > 0 {
				shares, name = slices.Insert(shares, 0, share{itsChange.commit, edits}), other.wordings[0].Name()
			}
		}
		if len(shares) > 0 && d.isRemovedBy(change) { // a merge would only repeat the removal
			break
		}
	}
	if len(shares) == 0 {
		return []share{{change.commit, d.edits(change)}}
	}
	return shares
}

// takeBack returns those of the edits that account for some of the surplus, and deducts them from it.
func takeBack(edits []edit, surplus map[string]int) (taken []edit) {
	for _, e := range edits {
		if was, now := keyOf(e.was.Statement), keyOf(e.now.Statement); surplus[now] > 0 || surplus[was] < 0 {
			surplus[now]--
			surplus[was]++
			taken = append(taken, e)
		}
	}
	return taken
}

func (d decision) isRemovedBy(change *step) bool {
	return d.present() == nil && d.wordings[len(d.wordings)-1].since == change
}
