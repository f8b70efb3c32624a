package history

import (
	"fmt"
	"slices"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
)

// firstBatch is how many uncovered commits are diffed before the verdict is
// first looked at. More would only lengthen a list that nobody reads.
const firstBatch = 100

// Work is a work commit that the card does not cover.
type Work struct {
	*git.Commit          // with all its changes
	Files       []string // those of its work files that are still changed
}

// laterWork is the work that some updates of a card do not cover.
type laterWork struct {
	commits []Work // newest first
	more    bool   // there may be older ones
	// unproven is set where a shallow clone ends too early to tell whether the card is stale.
	unproven bool
}

func (w laterWork) files() fileSet {
	files := fileSet{}
	for _, commit := range w.commits {
		for _, name := range commit.Files {
			files[name] = true
		}
	}
	return files
}

type fileSet map[string]bool

// covered returns the commits that the updates answer for: themselves and their
// ancestors, and what the base held when a merge brought one of them in.
func (h *History) covered(updates []*Commit) CommitSet {
	covered, landed, waiting := h.Ancestors(updates...), h.Ancestors(), slices.Clone(updates)
	for _, c := range h.Base.Line {
		landed.Add(c)
		before := len(waiting)
		if waiting = slices.DeleteFunc(waiting, landed.Has); len(waiting) < before && c.IsMerge() {
			covered.Add(c.FirstParent())
		}
	}
	return covered
}

// coveredOrOnBase also lets off what a branch has from its base, which is not its own work.
func (h *History) coveredOrOnBase(updates []*Commit) CommitSet {
	covered := h.covered(updates)
	if !h.Base.OnDefault {
		covered.Add(h.Base.MergeBase)
	}
	return covered
}

// uncovered is the part of HEAD's history that lies outside a covered set.
type uncovered struct {
	candidates []*Commit // those that may be work commits, newest first
	// lastCovered are the newest covered commits. A file that HEAD has as one of them does is not changed.
	lastCovered []*Commit
	hasBots     bool // a bot made some of its commits, which are no candidates
	truncated   bool // it runs into the end of a shallow clone
}

func (h *History) findUncovered(covered CommitSet) uncovered {
	isUncovered := func(c *Commit) bool { return !covered.Has(c) }
	for _, c := range h.Order {
		if c.IsMerge() && !slices.ContainsFunc(c.Parents, isUncovered) {
			covered.Add(c)
		}
	}
	var found uncovered
	var edge []*Commit
	for _, c := range slices.Backward(h.Order) {
		switch {
		case !h.Reached.Has(c) || covered.Has(c):
			continue
		case c.Boundary:
			found.truncated, edge = true, append(edge, c)
		case c.IsMerge():
		case isBot(c.Commit, h.Settings.State.IgnoreAuthors):
			found.hasBots = true
		default:
			found.candidates = append(found.candidates, c)
		}
		edge = append(edge, slices.DeleteFunc(slices.Clone(c.Parents), isUncovered)...)
	}
	slices.SortFunc(edge, func(a, b *Commit) int { return b.Index - a.Index })
	behind := h.Ancestors()
	for _, c := range edge {
		if !behind.Has(c) {
			found.lastCovered = append(found.lastCovered, c)
			behind.Add(c)
		}
	}
	return found
}

// workOutside finds the work commits outside a covered set. Unless suspects is nil, only those files count.
func (r *Reader) workOutside(covered CommitSet, suspects fileSet) laterWork {
	u := r.findUncovered(slices.Clone(covered))
	var work laterWork
	if suspects == nil || len(suspects) > 0 {
		work = r.diffCandidates(u, suspects)
	}
	if len(work.files()) < len(suspects) && !work.more {
		work.commits = append(work.commits, r.workInMerges(covered, suspects)...)
		slices.SortStableFunc(work.commits, func(a, b Work) int { return r.ByID[b.ID].Index - r.ByID[a.ID].Index })
	}
	// Where the clone is cut in several places, an update may cover work by a path that is not here.
	isProvenStale := len(work.commits) > r.Settings.State.MaxCommits && len(u.lastCovered) == 1
	work.more, work.unproven = work.more || u.truncated, u.truncated && !isProvenStale
	return work
}

// recentMerges is how many uncovered merges are searched for work of their own.
const recentMerges = 10

// workInMerges finds edits that were committed with a merge, to files that neither side had changed.
func (r *Reader) workInMerges(covered CommitSet, suspects fileSet) []Work {
	var merges []git.Commit
	for _, c := range slices.Backward(r.Order) {
		if !c.IsMerge() || !r.Reached.Has(c) || covered.Has(c) || isBot(c.Commit, r.Settings.State.IgnoreAuthors) {
			continue
		}
		if len(merges) == recentMerges {
			break
		}
		own := *c.Commit
		own.Changes = r.treeChanges(c.Parents[0].ID, c.ID, r.Project.PackDir)
		for _, side := range c.Parents[1:] {
			betweenSides := r.changedFiles(c.Parents[0].ID, side.ID)
			isFromSide := func(change git.Change) bool { return betweenSides[change.Path] }
			own.Changes = slices.DeleteFunc(own.Changes, isFromSide)
		}
		merges = append(merges, own)
	}
	return workOn(merges, func(name string) bool { return suspects[name] })
}

// diffCandidates reads the candidates in batches, one process each, until there are enough for a verdict.
func (r *Reader) diffCandidates(u uncovered, suspects fileSet) (work laterWork) {
	counts := func(name string) bool {
		return r.Project.IsWork(r.Settings, name) && (suspects == nil || suspects[name])
	}
	var toHead []git.Comparison // these go with the first batch
	for _, c := range u.lastCovered {
		toHead = append(toHead, git.Comparison{Old: c.ID, New: r.Head.ID})
	}
	differsFrom := map[string]int{} // how many of lastCovered have a file otherwise than HEAD
	var commits []git.Commit
	for size, rest := firstBatch, u.candidates; len(rest) > 0; size *= 4 {
		batch := rest[:min(size, len(rest))]
		diffs := r.diff(toHead, batch)
		if len(diffs) < len(toHead) { // git failed
			break
		}
		for _, diff := range diffs[:len(toHead)] {
			for _, change := range diff.Changes {
				if counts(change.Path) {
					differsFrom[change.Path]++
				}
			}
		}
		if len(u.lastCovered) > 0 && len(differsFrom) == 0 {
			break // no work file has changed in the end
		}
		commits, rest, toHead = append(commits, diffs[len(toHead):]...), rest[len(batch):], nil
		lasting := notReverted(commits)
		work.commits = workOn(commits, func(name string) bool {
			isOnlyBots := u.hasBots && !lasting[name]
			return counts(name) && differsFrom[name] == len(u.lastCovered) && !isOnlyBots
		})
		if len(work.commits) > r.Settings.State.MaxCommits {
			work.more = len(rest) > 0
			break
		}
	}
	return work
}

type diffKey string

// diff returns the result of each comparison, and then each commit with all of its changes.
func (r *Reader) diff(comparisons []git.Comparison, commits []*Commit) []git.Commit {
	for _, c := range commits {
		comparisons = append(comparisons, c.ownChanges())
	}
	diffs, err := project.MemoSaved(r.Project, diffKey(fmt.Sprint(comparisons)), func() ([]git.Commit, error) {
		return r.Project.Git.Diff(r.Project.PackDir, comparisons)
	})
	r.fail(err)
	return diffs
}

// notReverted returns the files whose changes do not cancel out. They cancel out if each version that one commit
// replaced was put back by another. A comparison with HEAD does not show that for a file that a bot changed too.
func notReverted(commits []git.Commit) fileSet {
	type version struct{ path, blob, mode string }
	balance := map[version]int{}
	for _, c := range commits {
		for _, change := range c.Changes {
			balance[version{change.Path, change.Old, change.OldMode}]--
			balance[version{change.Path, change.New, change.Mode}]++
		}
	}
	files := fileSet{}
	for v, n := range balance {
		if n != 0 {
			files[v.path] = true
		}
	}
	return files
}

// workOn returns those of the commits that changed a file that counts.
func workOn(commits []git.Commit, counts func(name string) bool) []Work {
	var work []Work
	for i, c := range commits {
		var files []string
		for _, change := range c.Changes {
			if counts(change.Path) {
				files = append(files, change.Path)
			}
		}
		if len(files) > 0 {
			work = append(work, Work{&commits[i], files})
		}
	}
	return work
}
