package fingerprint

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
)

// Kind says how a file changed.
type Kind string

// The kinds of change.
const (
	Added    Kind = "added"
	Modified Kind = "modified"
	Deleted  Kind = "deleted"
)

// Change is one file that differs between an earlier state and the snapshot.
type Change struct {
	Path string
	Kind Kind
	// Undone is set by Diff for a file that is as it was before the recorded
	// work began: that work was never brought here, or was taken back.
	Undone bool
}

func kindOf(before, now content) Kind {
	switch {
	case before == absent:
		return Added
	case now == absent:
		return Deleted
	}
	return Modified
}

// Uncommitted lists the files that differ from HEAD, by path.
func (s *Snapshot) Uncommitted() []Change { return s.changesFrom(s.atHead()) }

// Since lists the files that differ from a commit, by path.
func (s *Snapshot) Since(commit string) ([]Change, error) {
	before, err := s.at(commit)
	return s.changesFrom(before), err
}

// earlierState holds the files in which an earlier state may differ from the snapshot, as they were then.
type earlierState map[string]content

func (s *Snapshot) atHead() earlierState {
	before := earlierState{}
	for name := range s.dirty {
		before[name] = absent
	}
	// Backward, so that git status has the last word on a file that is also listed as unwatched.
	for _, file := range slices.Backward(s.Status.Files) {
		if !file.Untracked && s.Covers(file.Path) {
			before[file.Path] = s.valueOf(file.AtHead, file.HeadMode)
		}
	}
	return before
}

// at is the state at a commit. No commit stands for an empty tree.
func (s *Snapshot) at(commit string) (earlierState, error) {
	before := s.atHead()
	if commit == "" {
		clear(before)
		for name := range s.files {
			before[name] = absent
		}
	}
	if commit == "" || strings.HasPrefix(s.Status.Head, commit) {
		return before, nil
	}
	type between struct{ commit, head string }
	changes, err := project.MemoSaved(s.project, between{commit, s.Status.Head}, func() ([]git.TreeChange, error) {
		return s.project.Git.TreeChanges(commit, s.Status.Head, s.project.PackDir)
	})
	for _, change := range changes {
		if s.Covers(change.Old.Path) {
			before[change.Old.Path] = s.valueOf(change.Old.Object, change.Old.Mode)
		}
	}
	return before, err
}

func (s *Snapshot) changesFrom(before earlierState) []Change {
	var changes []Change
	for name, then := range before {
		if now := s.content(name); now != then {
			changes = append(changes, Change{Path: name, Kind: kindOf(then, now)})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes
}

// Paths returns the path of each change.
func Paths(changes []Change) []string {
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	return paths
}

// Alters reports whether work that an earlier snapshot saw has changed. A new
// untracked file, such as a test's report, alters nothing.
func (s *Snapshot) Alters(earlier *Snapshot) bool {
	return s.Tracked != earlier.Tracked || slices.ContainsFunc(earlier.Status.Files, func(file git.DirtyFile) bool {
		isWork := file.Untracked && s.project.IsWork(s.project.Config, file.Path)
		return isWork && s.content(file.Path) != earlier.content(file.Path)
	})
}
