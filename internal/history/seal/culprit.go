package seal

import (
	"slices"

	"github.com/agentpack/agentpack/internal/history"
)

// branchVersion is the log in a commit that is not on the base. It seals nothing,
// and only serves to name the commit that made a rewrite.
type branchVersion struct {
	commit  *history.Commit
	merged  int // the index of the newest commit of the base that it has
	entries []*entry
}

// branchVersions lists the commits off the base that could have changed the log, newest first.
func (r reader) branchVersions(base *history.Base) []branchVersion {
	var versions []branchVersion
	onBase, merged := r.Ancestors(base.MergeBase), make([]int, len(r.Order))
	for _, c := range r.Order {
		if onBase.Has(c) {
			merged[c.Index] = c.Index
			continue
		}
		for _, parent := range c.Parents {
			merged[c.Index] = max(merged[c.Index], merged[parent.Index])
		}
		if r.Reached.Has(c) && (len(c.Parents) != 1 || !slices.Equal(r.LogBlobs(c), r.LogBlobs(c.Parents[0]))) {
			versions = append(versions, branchVersion{commit: c, merged: merged[c.Index]})
		}
	}
	slices.Reverse(versions)
	return versions
}

// culprit returns the commit on the branch since which a sealed text is gone, or
// nil if HEAD still has it.
func (log *logHistory) culprit(s seal) *history.Commit {
	var culprit *history.Commit
	for _, version := range log.branch {
		if version.merged < s.sealedIn.Index || holds(version.entries, s.latest()) {
			break
		}
		culprit = version.commit
	}
	return culprit
}
