package seal

import (
	"slices"

	"github.com/agentpack/agentpack/internal/history"
)

// part is what one commit did within a step that sums up several. It seals nothing,
// and only serves to name the commit that made a rewrite.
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

// culprits replays each part by itself, once, and only if it is asked about.
type culprits map[*part]*record

// find returns the commit that made a rewrite, and the edits as that commit made them.
func (replayed culprits) find(d decision, change *step) (*history.Commit, []edit) {
	edits := d.edits(change)
	for i := range change.parts {
		p := &change.parts[i]
		if replayed[p] == nil {
			r := newRecord()
			r.advance(difference{added: p.removed}, r.newStep(nil))
			r.advance(p.difference, r.newStep(p.commit))
			replayed[p] = r
		}
		for _, index := range replayed[p].rewritten {
			other := replayed[p].decisions[index]
			if other.isRemovedBy(other.rewrites()[0]) != d.isRemovedBy(change) || !d.wasCalled(other.wordings[0].Name()) {
				continue
			}
			shared := slices.DeleteFunc(other.edits(other.rewrites()[0]), func(e edit) bool {
				return !slices.ContainsFunc(edits, e.isToSameBlock)
			})
			if len(shared) > 0 {
				return p.commit, shared
			}
		}
	}
	return change.commit, edits
}

func (d decision) wasCalled(name string) bool {
	return slices.ContainsFunc(d.wordings, func(w wording) bool { return w.entry != nil && w.Name() == name })
}

func (d decision) isRemovedBy(change *step) bool {
	return d.present() == nil && d.wordings[len(d.wordings)-1].since == change
}

func (e edit) isToSameBlock(other edit) bool {
	return e.was.Says == other.was.Says && (!e.was.isAbsent() || e.now.Says == other.now.Says)
}
