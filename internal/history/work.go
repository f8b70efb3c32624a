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
func (r *repository) covered(base *base, updates []*commit) commitSet {
	covered := r.ancestors(updates...)
	if base.onDefault {
		// The merge that brings an update in covers what the default branch held.
		landed, waiting := r.ancestors(), slices.Clone(updates)
		for _, c := range base.line {
			landed.add(c)
			before := len(waiting)
			if waiting = slices.DeleteFunc(waiting, landed.has); len(waiting) < before && c.isMerge() {
				covered.add(c.firstParent())
			}
		}
	} else {
		covered.add(base.mergeBase)
	}
	for _, c := range r.order {
		if c.isMerge() && !slices.ContainsFunc(c.parents, func(parent *commit) bool { return !covered.has(parent) }) {
			covered.add(c)
		}
	}
	return covered
}

// uncovered is the part of HEAD's history that lies outside a covered set.
type uncovered struct {
	candidates []*commit // those that may be work commits, newest first
	frontier   []*commit // the newest states that the card answers for
	truncated  bool      // it runs into the end of a shallow clone
}

func (r *repository) findUncovered(covered commitSet, settings *config.Config) uncovered {
	var found uncovered
	var edge []*commit
	for _, c := range slices.Backward(r.order) {
		switch {
		case !r.reached.has(c) || covered.has(c):
			continue
		case c.boundary:
			found.truncated, edge = true, append(edge, c)
		case !c.isMerge() && !isBot(c.Commit, settings.State.IgnoreAuthors):
			found.candidates = append(found.candidates, c)
		}
		for _, parent := range c.parents {
			if covered.has(parent) {
				edge = append(edge, parent)
			}
		}
	}
	slices.SortFunc(edge, func(a, b *commit) int { return b.index - a.index })
	behind := r.ancestors()
	for _, c := range edge {
		if !behind.has(c) {
			found.frontier = append(found.frontier, c)
			behind.add(c)
		}
	}
	return found
}

// findWork diffs the candidates until there are enough for a verdict. more is set
// if some were left unread.
func (r *repository) findWork(u uncovered, settings *config.Config) (work []Work, more bool) {
	if len(u.candidates) == 0 {
		return nil, false
	}
	var requests []git.Comparison
	for _, state := range u.frontier {
		requests = append(requests, git.Comparison{Old: state.ID, New: r.head.ID})
	}
	// A file is still changed if HEAD's version is in none of the frontier's states.
	differences := map[string]int{}
	for size, rest := firstBatch, u.candidates; ; size *= 4 {
		batch, states := rest[:min(size, len(rest))], len(requests)
		for _, c := range batch {
			requests = append(requests, c.ownChanges())
		}
		for i, diff := range r.diff(r.project.PackDir, requests...) {
			var files []string
			for _, change := range diff.Changes {
				switch {
				case !r.project.IsWork(settings, change.Path):
				case i < states:
					differences[change.Path]++
				case differences[change.Path] == len(u.frontier):
					files = append(files, change.Path)
				}
			}
			if len(files) > 0 {
				work = append(work, Work{r.byID[diff.ID].Commit, files})
			}
		}
		rest, requests = rest[len(batch):], nil
		noNetChange := len(u.frontier) > 0 && len(differences) == 0
		if len(rest) == 0 || len(work) > settings.State.MaxCommits || noNetChange {
			return work, len(rest) > 0
		}
	}
}
