package history

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/agentpack/agentpack/internal/git"
)

// list reads the graph. It does so again if an old config or symlink shows that
// the card or the log was once at a path that was not being watched.
func (r *Reader) list(choice baseChoice) error {
	tips := r.possibleTips(choice)
	if err := r.watchPresentPaths(); err != nil {
		return err
	}
	var head string
	var starting sync.WaitGroup
	starting.Go(func() { // the object reader starts while the commits are listed
		early := r.Reader()
		head = early.Object("HEAD").ID
		_ = early.Close() // r meets the same failure
	})
	defer starting.Wait()
	configs := configsByBlob{}
	for watching := 0; watching < len(r.watched.pathspecs); r.watchFormerPaths(configs) {
		watching = len(r.watched.pathspecs)
		listed, err := r.listCommits(tips)
		if err != nil {
			return err
		}
		r.Graph = newGraph(listed)
	}
	starting.Wait()
	if r.Head = r.ByID[head]; r.Head == nil {
		r.Object("HEAD")
		return cmp.Or(r.Err, ErrNoCommits)
	}
	r.Reached = r.Ancestors(r.Head)
	for _, c := range r.Order {
		if parent := c.FirstParent(); parent != nil {
			c.files = parent.files
		} else if c.ID != r.Horizon {
			header, _, _ := strings.Cut(r.Object(c.ID).Content, "\n\n")
			c.Boundary = strings.Contains(header, "\nparent ")
		}
		r.applyChanges(c)
		c.settings = configs.read(r, r.BlobAt(c, r.Project.ConfigPath()))
	}
	return r.Err
}

// packGap is how many commits in a row must lack the whole pack for the walk to
// end there. A pack is mostly far younger than its repository, and merely listing
// the rest would take longer than all else in a lint. One that was gone for so
// long, with file-missing failing each commit, was given up and adopted anew.
const packGap = 200

// reachesHorizon returns the test that ends a listing from the tips' IDs, at a commit that all of the
// history passes through and that predates the pack. That commit, the horizon, then stands as the root.
func (r *Reader) reachesHorizon(tips []string) func([]git.Commit) bool {
	r.Horizon = ""
	listed, unlistedParents := map[string]bool{}, map[string]bool{}
	withoutChange := 0
	return func(commits []git.Commit) bool {
		last := commits[len(commits)-1]
		listed[last.ID] = true
		delete(unlistedParents, last.ID)
		allPassThrough := len(unlistedParents) == 0
		for _, parent := range last.Parents {
			if !listed[parent] {
				unlistedParents[parent] = true
			}
		}
		if withoutChange++; len(last.Changes) > 0 {
			withoutChange = 0
		}
		if withoutChange < packGap || !allPassThrough {
			return false
		}
		withoutChange = 0 // asking git is not free, so a "no" holds for another gap
		holds := func(name string) bool { return r.Object(last.ID+":"+name).ID != "" }
		awaited := func(tip string) bool { return !listed[tip] }
		if !slices.ContainsFunc(r.watched.pathspecs, holds) && !slices.ContainsFunc(tips, awaited) {
			r.Horizon = last.ID
		}
		return r.Horizon != ""
	}
}
