package history

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
)

// listCommits lists the history of the tips, down to the horizon. A commit never
// changes, so git is asked only for those that an earlier run did not keep.
func (r *Reader) listCommits(tips []string) ([]git.Commit, error) {
	repo, paths := r.Project.Git, r.watched.pathspecs
	cache := repo.OpenLogCache(paths)
	listing := cache.Load()
	var starts []string
	for _, tip := range tips {
		starts = append(starts, r.Resolve(tip))
	}
	starts = withoutEmpty(starts)
	if ids := strings.Join(starts, " "); ids != listing.Tips {
		commits := r.listFromCache(listing.Commits, starts)
		if commits == nil {
			var err error
			if commits, err = repo.LogUntil(starts, paths, r.reachesHorizon(starts)); err != nil {
				return nil, err
			}
		}
		listing = git.Listing{Tips: ids, Horizon: r.Horizon, Commits: commits}
		if r.Err == nil { // a failed read may have moved the horizon
			cache.Save(listing)
		}
	}
	if r.Horizon = listing.Horizon; r.Horizon != "" {
		listing.Commits[len(listing.Commits)-1].Parents = nil
	}
	return listing.Commits, nil
}

// listFromCache returns nil if the cache is of no use.
func (r *Reader) listFromCache(cached []git.Commit, starts []string) []git.Commit {
	if len(cached) == 0 {
		return nil
	}
	known, hasChild := make(map[string]*git.Commit, len(cached)), make(map[string]bool, len(cached))
	for i, c := range cached {
		known[c.ID] = &cached[i]
		for _, parent := range c.Parents {
			hasChild[parent] = true
		}
	}
	if revisions := keep(starts, func(id string) bool { return known[id] == nil }); len(revisions) > 0 {
		for _, c := range cached {
			if !hasChild[c.ID] {
				revisions = append(revisions, "^"+c.ID)
			}
		}
		// On failure the walk comes up short, and git is asked anew.
		newer, _ := r.Project.Git.Log(revisions, r.watched.pathspecs)
		for i, c := range newer {
			known[c.ID] = &newer[i]
		}
	}
	return walkAsGitDoes(known, starts, r.reachesHorizon(starts))
}

// walkAsGitDoes lists commits in the order of `git log`, so that the cache changes no
// answer: the latest of those waiting comes next. It returns nil if one is not known.
func walkAsGitDoes(known map[string]*git.Commit, starts []string, enough func([]git.Commit) bool) []git.Commit {
	commits, seen := make([]git.Commit, 0, len(known)), make(map[string]bool, len(known))
	var waiting []*git.Commit
	for next := starts; ; {
		if len(commits) > 0 && len(next)+len(waiting) > 0 && enough(commits) {
			return commits
		}
		for _, id := range next {
			c := known[id]
			if c == nil {
				return nil
			}
			if !seen[id] {
				at := 0
				for at < len(waiting) && !waiting[at].Committed.Before(c.Committed) {
					at++
				}
				seen[id], waiting = true, slices.Insert(waiting, at, c)
			}
		}
		if len(waiting) == 0 {
			return commits
		}
		commits, next, waiting = append(commits, *waiting[0]), waiting[0].Parents, waiting[1:]
	}
}
