package history

import (
	"slices"

	"github.com/agentpack/agentpack/internal/git"
)

// packGap is how many commits in a row must lack the whole pack for the walk to
// end there. A pack is mostly far younger than its repository, and merely listing
// the rest would take longer than all else in a lint. One that was gone for so
// long, with file-missing failing each commit, was given up and adopted anew.
const packGap = 200

// listSincePackBegan lists the history down to a commit that all of it passes
// through and that predates the pack. That commit then stands as the root.
func (r *repository) listSincePackBegan() ([]git.Commit, error) {
	r.horizon = ""
	listed, open := map[string]bool{}, map[string]bool{} // open: parents that are yet to be listed
	quiet := 0
	commits, err := r.project.Git.LogUntil(r.tips, r.watched.pathspecs, func(commits []git.Commit) bool {
		last := commits[len(commits)-1]
		listed[last.ID] = true
		delete(open, last.ID)
		narrowed := len(open) == 0
		for _, parent := range last.Parents {
			if !listed[parent] {
				open[parent] = true
			}
		}
		if quiet++; len(last.Changes) > 0 {
			quiet = 0
		}
		if quiet < packGap || !narrowed {
			return false
		}
		quiet = 0 // asking git is not free, so a "no" holds for another gap
		holds := func(name string) bool { return r.read(last.ID+":"+name).ID != "" }
		awaited := func(tip string) bool { id := r.resolve(tip); return id != "" && !listed[id] }
		if !slices.ContainsFunc(r.watched.pathspecs, holds) && !slices.ContainsFunc(r.tips, awaited) {
			r.horizon = last.ID
		}
		return r.horizon != ""
	})
	if r.horizon != "" {
		commits[len(commits)-1].Parents = nil
	}
	return commits, err
}
