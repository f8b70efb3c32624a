package history

import "slices"

// branchVersion is the log in a commit that is not on the base. It seals nothing,
// and only serves to name the commit that made a rewrite.
type branchVersion struct {
	commit  *commit
	merged  int // the index of the newest commit of the base that it has
	entries []*entry
}

// branchVersions lists the commits off the base that could have changed the log, newest first.
func (r *repository) branchVersions(base *base) []branchVersion {
	var versions []branchVersion
	onBase, merged := r.ancestors(base.mergeBase), make([]int, len(r.order))
	for _, c := range r.order {
		if onBase.has(c) {
			merged[c.index] = c.index
			continue
		}
		for _, parent := range c.parents {
			merged[c.index] = max(merged[c.index], merged[parent.index])
		}
		if r.reached.has(c) && (len(c.parents) != 1 || !slices.Equal(r.logBlobs(c), r.logBlobs(c.parents[0]))) {
			versions = append(versions, branchVersion{commit: c, merged: merged[c.index]})
		}
	}
	slices.Reverse(versions)
	return versions
}

// culprit returns the commit on the branch since which a sealed text is gone, or
// nil if HEAD still has it.
func (log *logHistory) culprit(s seal) *commit {
	var culprit *commit
	for _, version := range log.branch {
		if version.merged < s.sealedIn.index || holds(version.entries, s.latest()) {
			break
		}
		culprit = version.commit
	}
	return culprit
}
