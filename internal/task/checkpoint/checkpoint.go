// Package checkpoint saves the files of a work tree and brings them back.
//
// A checkpoint is a git tree of the exact bytes on disk, and a short text that
// describes it. Both are in the worktree's git directory, under no ref:
//
//	.git/agentpack/checkpoints/7          "tides agree", its time, and its tree
//	.git/agentpack/checkpoints/objects/   the trees and their files; see git.Store
//
// To save after an edit of a.go, take the tree of checkpoint 7, put in the files
// that git status names, and describe the result as 8. To restore 7, save the
// present as 9, and replace each file in which 9 and 7 differ, if it is still as
// 9 has it. Restoring 9 undoes that.
//
// Nothing here moves HEAD or a branch, or touches the index or the stash.
package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/project"
)

const (
	// MaxAutomatic is the number of automatic checkpoints that a worktree holds. Older ones are dropped.
	MaxAutomatic = 50
	// LatestID may be given in place of an ID.
	LatestID = "latest"

	minIDLength = 4 // as for a commit
)

// ErrNoRepository means that there is nowhere to keep a checkpoint.
var ErrNoRepository = errors.New("checkpoints are kept in git, and this is not a git repository; run `git init` first")

// Checkpoint is one saved state of the files.
type Checkpoint struct {
	ID        string // the start of hash
	Time      time.Time
	Note      string
	Branch    string   // empty if HEAD was detached
	LeftOut   []string // files that were there and were not saved, sorted
	Automatic bool     // later automatic ones push it out

	hash, tree string
	number     int                    // orders checkpoints, since clocks tie and run backwards
	only       []string               // the paths that it is about, if not the whole work
	modes      map[string]fs.FileMode // permissions, of which a tree holds only the executable bit
	wrote      map[string]string      // the blob that the restore which this one undoes left at each path
	foreign    bool                   // saved in a worktree that is gone
}

// List returns this worktree's checkpoints, newest first.
func List(p *project.Project) ([]Checkpoint, error) {
	dir, err := locate(p)
	if err != nil {
		return nil, err
	}
	return readRecords(dir)
}

// Latest returns the newest checkpoint of the whole work, or nil if there is none.
func Latest(p *project.Project) (*Checkpoint, error) {
	all, err := List(p)
	return latest(all), err
}

func latest(all []Checkpoint) *Checkpoint {
	if i := slices.IndexFunc(all, func(c Checkpoint) bool { return c.only == nil && !c.foreign }); i >= 0 {
		return &all[i]
	}
	return nil
}

// Find returns the checkpoint whose ID starts with id.
func Find(p *project.Project, id string) (*Checkpoint, error) {
	all, err := List(p)
	switch {
	case err != nil:
		return nil, err
	case len(all) == 0:
		return nil, errors.New("this worktree has no checkpoints yet; `agentpack checkpoint save` makes one")
	case strings.EqualFold(id, LatestID) && latest(all) != nil:
		return latest(all), nil
	}
	all = slices.DeleteFunc(all, func(c Checkpoint) bool {
		return len(id) < minIDLength || !strings.HasPrefix(c.hash, strings.ToLower(id))
	})
	if len(all) == 0 {
		return nil, fmt.Errorf("this worktree has no checkpoint %q; `agentpack checkpoint list` shows those it has", id)
	}
	if slices.ContainsFunc(all, func(c Checkpoint) bool { return c.ID != all[0].ID }) {
		return nil, fmt.Errorf("%q is the start of more than one checkpoint's ID; give more of it", id)
	}
	return &all[0], nil
}

// Diff shows what changed since a checkpoint, as a patch or a summary of one.
func Diff(p *project.Project, from *Checkpoint, summary bool) (patch string, err error) {
	err = withStore(p, func(s *store) error {
		present, err := s.snapshot(p, cache{}, from.namedPaths())
		if err == nil {
			patch, err = s.objects.Patch(from.tree, present.tree, from.scope(p), summary)
		}
		return err
	})
	return patch, err
}

// Drop deletes a checkpoint and gives its space back.
func Drop(p *project.Project, c *Checkpoint) error {
	return withStore(p, func(s *store) error {
		if err := s.drop(func(other Checkpoint) bool { return other.hash == c.hash }); err != nil {
			return err
		}
		return s.compact()
	})
}

// scope lists the files or the folder that a diff or a restore compares.
func (c *Checkpoint) scope(p *project.Project) []string {
	if c.only != nil {
		return c.only
	}
	return []string{p.PackDir}
}

// namedPaths lists the files that c brings back even where they are ignored or look secret.
func (c *Checkpoint) namedPaths() map[string]bool {
	named := map[string]bool{}
	for _, name := range c.only {
		named[name] = true
	}
	for name := range c.wrote {
		named[name] = true
	}
	return named
}
