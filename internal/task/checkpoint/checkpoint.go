// Package checkpoint saves snapshots of the work tree and brings them back. A
// checkpoint is a commit under refs/agentpack/ that holds the exact bytes on
// disk. Nothing here moves HEAD or a branch, or touches the index or the stash.
package checkpoint

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
)

const (
	// Keep is the number of checkpoints that a worktree holds. Older ones are dropped.
	Keep = 50
	// LatestID may be given in place of an ID.
	LatestID = "latest"

	minIDLength = 4 // as for a commit

	versionLine  = "Agentpack-Checkpoint: 1"
	branchField  = "Branch: "
	leftOutField = "Left-out: "
)

// ErrNoRepository means that there is nowhere to keep a checkpoint.
var ErrNoRepository = errors.New("checkpoints are kept in git, and this is not a git repository; run `git init` first")

// Checkpoint is one saved snapshot.
type Checkpoint struct {
	ID      string // the start of its commit's name
	Time    time.Time
	Note    string
	Branch  string   // empty if HEAD was detached
	LeftOut []string // files that were there and were not saved

	ref git.CommitRef
}

// namespace keeps each worktree's checkpoints apart, and each pack's within it.
// refs/worktree/ would not do: another worktree's gc drops what it points at.
func namespace(p *project.Project) string {
	prefix := "refs/agentpack/main/"
	if name := p.Git.WorktreeName(); name != "" {
		prefix = "refs/agentpack/worktrees/" + name + "/"
	}
	return prefix + storeName(p) + "/"
}

func storeName(p *project.Project) string {
	if p.PackDir == "." {
		return "checkpoints"
	}
	return fmt.Sprintf("checkpoints-%.6x", sha256.Sum256([]byte(p.PackDir)))
}

// List returns this worktree's checkpoints, newest first.
func List(p *project.Project) ([]Checkpoint, error) {
	if p.Git == nil {
		return nil, ErrNoRepository
	}
	refs, err := p.Git.CommitRefs(namespace(p))
	var all []Checkpoint
	for _, ref := range refs {
		if sequence(ref) > 0 {
			all = append(all, fromRef(ref))
		}
	}
	return all, err
}

// Latest returns the newest checkpoint, or nil if there is none.
func Latest(p *project.Project) (*Checkpoint, error) {
	all, err := List(p)
	if len(all) == 0 {
		return nil, err
	}
	return &all[0], err
}

// Find returns the checkpoint whose ID starts with id.
func Find(p *project.Project, id string) (*Checkpoint, error) {
	all, err := List(p)
	switch {
	case err != nil:
		return nil, err
	case len(all) == 0:
		return nil, errors.New("this worktree has no checkpoints yet; `agentpack checkpoint save` makes one")
	case strings.EqualFold(id, LatestID):
		return &all[0], nil
	}
	all = slices.DeleteFunc(all, func(c Checkpoint) bool {
		return len(id) < minIDLength || !strings.HasPrefix(c.ref.Commit, strings.ToLower(id))
	})
	if len(all) == 0 {
		return nil, fmt.Errorf("this worktree has no checkpoint %q; `agentpack checkpoint list` shows the last %d", id, Keep)
	}
	if slices.ContainsFunc(all, func(c Checkpoint) bool { return c.ID != all[0].ID }) {
		return nil, fmt.Errorf("%q is the start of more than one checkpoint's ID; give more of it", id)
	}
	return &all[0], nil
}

// sequence orders checkpoints, since clocks tie and run backwards.
func sequence(ref git.CommitRef) int {
	n, _ := strconv.Atoi(path.Base(ref.Name)) // zero for a ref that is not ours
	return n
}

func message(note, branch string, leftOut []string) string {
	lines := []string{note, "", versionLine}
	if branch != "" {
		lines = append(lines, branchField+branch)
	}
	for _, name := range leftOut {
		lines = append(lines, leftOutField+strconv.Quote(name))
	}
	return strings.Join(lines, "\n") + "\n"
}

func fromRef(ref git.CommitRef) Checkpoint {
	c := Checkpoint{ID: git.ShortID(ref.Commit), Time: ref.Time, Note: ref.Subject, ref: ref}
	for line := range strings.SplitSeq(ref.Body, "\n") {
		if branch, ok := strings.CutPrefix(line, branchField); ok {
			c.Branch = branch
		} else if quoted, ok := strings.CutPrefix(line, leftOutField); ok {
			if name, err := strconv.Unquote(quoted); err == nil {
				c.LeftOut = append(c.LeftOut, name)
			}
		}
	}
	return c
}
