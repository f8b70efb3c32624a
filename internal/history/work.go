package history

import (
	"slices"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/git"
)

// firstBatch is how many uncovered commits are diffed before the verdict is
// first looked at. More would only lengthen a list that nobody reads.
const firstBatch = 100

// Work is a work commit that the card does not cover.
type Work struct {
	*git.Commit
	Files []string // those of its work files that are still changed
}

// covered returns the commits that the card need not, or does, answer for.
func (r *cardReader) covered(base *Base, updates []*Commit) CommitSet {
	covered := r.Ancestors(updates...)
	if base.OnDefault {
		// The merge that brings an update in covers what the default branch held.
		landed, waiting := r.Ancestors(), slices.Clone(updates)
		for _, c := range base.Line {
			landed.Add(c)
			before := len(waiting)
			if waiting = slices.DeleteFunc(waiting, landed.Has); len(waiting) < before && c.IsMerge() {
				covered.Add(c.FirstParent())
			}
		}
	} else {
		covered.Add(base.MergeBase)
	}
	for _, c := range r.Order {
		if c.IsMerge() && !slices.ContainsFunc(c.Parents, func(parent *Commit) bool { return !covered.Has(parent) }) {
			covered.Add(c)
		}
	}
	return covered
}

// uncovered is the part of HEAD's history that lies outside a covered set.
type uncovered struct {
	candidates []*Commit // those that may be work commits, newest first
	frontier   []*Commit // the newest states that the card answers for
	truncated  bool      // it runs into the end of a shallow clone
}

func (r *cardReader) findUncovered(covered CommitSet, settings *config.Config) uncovered {
	var found uncovered
	var edge []*Commit
	for _, c := range slices.Backward(r.Order) {
		switch {
		case !r.Reached.Has(c) || covered.Has(c):
			continue
		case c.Boundary:
			found.truncated, edge = true, append(edge, c)
		case !c.IsMerge() && !isBot(c.Commit, settings.State.IgnoreAuthors):
			found.candidates = append(found.candidates, c)
		}
		for _, parent := range c.Parents {
			if covered.Has(parent) {
				edge = append(edge, parent)
			}
		}
	}
	slices.SortFunc(edge, func(a, b *Commit) int { return b.Index - a.Index })
	behind := r.Ancestors()
	for _, c := range edge {
		if !behind.Has(c) {
			found.frontier = append(found.frontier, c)
			behind.Add(c)
		}
	}
	return found
}

// findWork diffs the candidates until there are enough for a verdict. more is set
// if some were left unread.
func (r *cardReader) findWork(u uncovered, settings *config.Config) (work []Work, more bool) {
	if len(u.candidates) == 0 {
		return nil, false
	}
	var requests []git.Comparison
	for _, state := range u.frontier {
		requests = append(requests, git.Comparison{Old: state.ID, New: r.Head.ID})
	}
	// A file is still changed if HEAD's version is in none of the frontier's states.
	differences := map[string]int{}
	for size, rest := firstBatch, u.candidates; ; size *= 4 {
		batch, states := rest[:min(size, len(rest))], len(requests)
		for _, c := range batch {
			requests = append(requests, c.ownChanges())
		}
		for i, diff := range r.diff(r.Project.PackDir, requests...) {
			var files []string
			for _, change := range diff.Changes {
				switch {
				case !r.Project.IsWork(settings, change.Path):
				case i < states:
					differences[change.Path]++
				case differences[change.Path] == len(u.frontier):
					files = append(files, change.Path)
				}
			}
			if len(files) > 0 {
				work = append(work, Work{r.ByID[diff.ID].Commit, files})
			}
		}
		rest, requests = rest[len(batch):], nil
		noNetChange := len(u.frontier) > 0 && len(differences) == 0
		if len(rest) == 0 || len(work) > settings.State.MaxCommits || noNetChange {
			return work, len(rest) > 0
		}
	}
}
