// Package fingerprint identifies the work by its content, and tells which files
// changed since an earlier look. The same work has the same fingerprint whether
// it is untracked, committed, squashed or checked out with other line endings.
// Nothing here writes to the repository.
package fingerprint

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
)

// Snapshot is the pack's folder at one moment: its tracked files and the
// untracked ones that are not ignored, without the handoff's own.
type Snapshot struct {
	Work Sum // the files that project.IsWork accepts
	All  Sum // documents and settings too
	// Tracked is Work without the untracked files, among which a test may leave its reports.
	Tracked Sum

	Status *git.WorkStatus // outside git, every file is untracked

	project *project.Project
	own     []string // the card and the log, which the config or a symlink may put anywhere
	index   git.Index
	dirty   map[string]content // overrides index
}

// Take looks at the disk afresh. It costs one `git status`, with the index
// listed beside it, and a read of the files that differ from HEAD.
func Take(p *project.Project) (*Snapshot, error) {
	s := &Snapshot{project: p, own: []string{p.StatePath(), p.DecisionsPath()}}
	if target, err := p.Resolve(p.StatePath()); err == nil {
		s.own = append(s.own, target)
	}
	read := s.readRepository
	if p.Git == nil {
		read = s.readFolder
	}
	if err := read(); err != nil {
		return nil, err
	}
	for name, c := range s.files {
		weight := markOf(keyOf(name), c).weight()
		s.All += weight
		if p.IsWork(p.Config, name) {
			s.Work += weight
		}
	}
	s.Tracked = s.Work
	for _, file := range s.Status.Files {
		if file.Untracked && p.IsWork(p.Config, file.Path) {
			s.Tracked -= markOf(keyOf(file.Path), s.dirty[file.Path]).weight()
		}
	}
	return s, nil
}

func (s *Snapshot) readRepository() (err error) {
	if s.Status, s.index, err = s.project.Git.Survey(s.project.PackDir); err != nil {
		return err
	}
	// The tests run on what is on disk, whatever git has been told to overlook.
	for _, file := range s.index {
		if file.Unwatched && file.Mode != git.ModeSubmodule && s.Covers(file.Path) {
			if _, err := os.Lstat(s.project.Abs(file.Path)); err == nil || !file.Sparse {
				s.Status.Files = append(s.Status.Files, git.DirtyFile{Path: file.Path, AtHead: file.Object})
			}
		}
	}
	s.dirty, err = readDirty(s.project.Git, s.Status, s.index, s.Covers)
	return err
}

// Covers reports whether a file counts. The handoff's own files cannot, since
// writing the card would change the fingerprint in it.
func (s *Snapshot) Covers(name string) bool {
	inPack, ok := s.project.InPack(name)
	isTemporary := strings.Contains(name, ".agentpack-") && path.Base(name)[0] == '.' // a writer's lock or draft
	return ok && !isTemporary && !strings.HasPrefix(inPack, config.HandoffDir+"/") && !slices.Contains(s.own, name)
}

// files yields each file that counts, in no order.
func (s *Snapshot) files(yield func(string, content) bool) {
	for _, file := range s.index {
		if _, dirty := s.dirty[file.Path]; !dirty && s.Covers(file.Path) && !yield(file.Path, contentOf(file.Object)) {
			return
		}
	}
	for name, c := range s.dirty {
		if c != absent && !yield(name, c) {
			return
		}
	}
}

func (s *Snapshot) content(name string) content {
	if c, dirty := s.dirty[name]; dirty {
		return c
	}
	file, _ := s.index.Find(name)
	return contentOf(file.Object)
}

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
	// Undone is set by Compare for a file that is as it was before the recorded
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

// overlay is an earlier state, given by the files where it may differ from the snapshot.
type overlay map[string]content

func (s *Snapshot) atHead() overlay {
	before := overlay{}
	for name := range s.dirty {
		before[name] = absent
	}
	// Backward, so that git status has the last word on a file that is also listed as unwatched.
	for _, file := range slices.Backward(s.Status.Files) {
		if !file.Untracked && s.Covers(file.Path) {
			before[file.Path] = contentOf(file.AtHead)
		}
	}
	return before
}

// at is the state at a commit. No commit stands for an empty tree.
func (s *Snapshot) at(commit string) (overlay, error) {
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
			before[change.Old.Path] = contentOf(change.Old.Object)
		}
	}
	return before, err
}

func (s *Snapshot) changesFrom(before overlay) []Change {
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
