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
		case !c.IsMerge() && !isBot(c.Commit, h.Settings.State.IgnoreAuthors):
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
	var work []Work
	searched := 0
	for _, c := range slices.Backward(r.Order) {
		if !c.IsMerge() || !r.Reached.Has(c) || covered.Has(c) || isBot(c.Commit, r.Settings.State.IgnoreAuthors) {
			continue
		}
		if searched++; searched > recentMerges {
			break
		}
		own := *c.Commit
		own.Changes = r.treeChanges(c.Parents[0].ID, c.ID, r.Project.PackDir)
		for _, side := range c.Parents[1:] {
			betweenSides := r.changedFiles(c.Parents[0].ID, side.ID)
			own.Changes = slices.DeleteFunc(own.Changes, func(change git.Change) bool {
				return betweenSides[change.Path] || !suspects[change.Path]
			})
		}
		var files []string
		for _, change := range own.Changes {
			files = append(files, change.Path)
		}
		if len(files) > 0 {
			work = append(work, Work{&own, files})
		}
	}
	return work
}

type diffKey string

// diffCandidates reads the candidates in batches, one process each, until there are enough for a verdict.
func (r *Reader) diffCandidates(u uncovered, suspects fileSet) (work laterWork) {
	var requests []git.Comparison
	for _, state := range u.lastCovered {
		requests = append(requests, git.Comparison{Old: state.ID, New: r.Head.ID})
	}
	differsFrom := map[string]int{} // how many of lastCovered have a file otherwise than HEAD
	for size, rest := firstBatch, u.candidates; len(rest) > 0; size *= 4 {
		batch, states := rest[:min(size, len(rest))], len(requests)
		for _, c := range batch {
			requests = append(requests, c.ownChanges())
		}
		diffs, err := project.MemoSaved(r.Project, diffKey(fmt.Sprint(requests)), func() ([]git.Commit, error) {
			return r.Project.Git.Diff(r.Project.PackDir, requests)
		})
		r.fail(err)
		for i, diff := range diffs {
			var files []string
			for _, change := range diff.Changes {
				switch {
				case !r.Project.IsWork(r.Settings, change.Path), suspects != nil && !suspects[change.Path]:
				case i < states:
					differsFrom[change.Path]++
				case differsFrom[change.Path] == len(u.lastCovered):
					files = append(files, change.Path)
				}
			}
			if len(files) > 0 {
				work.commits = append(work.commits, Work{&diffs[i], files})
			}
		}
		rest, requests = rest[len(batch):], nil
		noNetChange := len(u.lastCovered) > 0 && len(differsFrom) == 0
		if len(work.commits) > r.Settings.State.MaxCommits || noNetChange {
			work.more = len(rest) > 0 && !noNetChange
			break
		}
	}
	return work
}
