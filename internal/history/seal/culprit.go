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

// culprits holds the decisions that each part changed, by name. A part is replayed only if it is asked about.
type culprits map[*part]map[string][]decision

func (known culprits) changedBy(p *part) map[string][]decision {
	if known[p] == nil {
		s := newLogState()
		s.advance(difference{added: p.removed}, s.newStep(nil))
		s.advance(p.difference, s.newStep(p.commit))
		known[p] = map[string][]decision{}
		for _, i := range s.rewritten {
			name := s.decisions[i].wordings[0].Name()
			known[p][name] = append(known[p][name], s.decisions[i])
		}
	}
	return known[p]
}

// find returns the commit that made a rewrite, and the edits as that commit made them.
func (known culprits) find(d decision, change *step) (*history.Commit, []edit) {
	edits, name := d.edits(change), d.before(change).Name()
	for i := range change.parts {
		for _, other := range known.changedBy(&change.parts[i])[name] {
			itsChange := other.rewrites()[0]
			shared := slices.DeleteFunc(other.edits(itsChange), func(e edit) bool {
				return !slices.ContainsFunc(edits, e.isToSameBlock)
			})
			if len(shared) > 0 && other.isRemovedBy(itsChange) == d.isRemovedBy(change) {
				return itsChange.commit, shared
			}
		}
	}
	return change.commit, edits
}

func (d decision) isRemovedBy(change *step) bool {
	return d.present() == nil && d.wordings[len(d.wordings)-1].since == change
}

func (e edit) isToSameBlock(other edit) bool {
	return e.was.Says == other.was.Says && (!e.was.isAbsent() || e.now.Says == other.now.Says)
}
