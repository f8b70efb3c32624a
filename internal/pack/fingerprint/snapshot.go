// Package fingerprint identifies the work by its content, and tells which files
// changed since an earlier look. The same work has the same fingerprint whether
// it is untracked, committed, squashed or checked out with other line endings.
// Nothing here writes to the repository.
//
// Each file has a mark, made of its path, its git object and its executable bit.
// A Sum adds the marks up, and says whether anything changed. To say what changed,
// a card also keeps a Record: one commit that every clone has, called the anchor,
// and the mark of each file that differed from it.
//
// Say that a branch edits a.go, and the card records the anchor and a.go's mark.
// Then someone edits b.go. Diff takes the anchor's files, lays a.go's mark over
// them, and so has the recorded state again. Only b.go differs from that. The
// rebuilt state adds up to the recorded Sum, which proves the answer complete.
package fingerprint

import (
	"os"
	"path"
	"strings"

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

	scope
	index        git.Index
	dirty        versions // overrides index
	ignoresModes bool
}

// scope says which files count.
type scope struct {
	project  *project.Project
	cardFile string // where STATE.md leads if it is a symlink
}

func scopeOf(p *project.Project) scope {
	target, _ := p.Resolve(p.StatePath()) // "" if it leads outside
	return scope{p, target}
}

// Covers reports whether a file counts. The handoff's own files cannot, since
// writing the card would change the fingerprint in it.
func (s scope) Covers(name string) bool {
	inPack, ok := s.project.InPack(name)
	isTemporary := strings.Contains(name, ".agentpack-") && path.Base(name)[0] == '.' // a writer's lock or draft
	return ok && !isTemporary && name != s.cardFile && !project.IsHandoffFile(s.project.Config, inPack)
}

// Take looks at the disk afresh. It costs one `git status`, with the index
// listed beside it, and a read of the files that differ from HEAD.
func Take(p *project.Project) (*Snapshot, error) {
	s := &Snapshot{scope: scopeOf(p)}
	read := s.readRepository
	if p.Git == nil {
		read = s.readFolder
	}
	if err := read(); err != nil {
		return nil, err
	}
	s.addUp()
	return s, nil
}

// OfCommit is the snapshot that a clean checkout of a commit would give.
func OfCommit(p *project.Project, commit string) (*Snapshot, error) {
	index, err := p.Git.ListCommit(commit, p.PackDir)
	s := &Snapshot{scope: scopeOf(p), Status: &git.WorkStatus{Head: commit}, index: index}
	s.addUp()
	return s, err
}

// WithoutModes returns the snapshot as it was taken before the executable bit counted.
func (s *Snapshot) WithoutModes() *Snapshot {
	old := *s
	old.ignoresModes = true
	old.addUp()
	return &old
}

func (s *Snapshot) addUp() {
	p := s.project
	s.All, s.Work = 0, 0
	for name, c := range s.files {
		weight := markOf(name, c).weight()
		if s.All += weight; p.IsWork(p.Config, name) {
			s.Work += weight
		}
	}
	s.Tracked = s.Work
	for _, file := range s.Status.Files {
		if file.Untracked && p.IsWork(p.Config, file.Path) {
			s.Tracked -= markOf(file.Path, s.content(file.Path)).weight()
		}
	}
}

func (s *Snapshot) readRepository() (err error) {
	if s.Status, s.index, err = s.project.Git.Survey(s.project.PackDir); err != nil {
		return err
	}
	// The tests run on what is on disk, whatever git has been told to overlook.
	for _, file := range s.index {
		if file.Unwatched && file.Mode != git.ModeSubmodule && s.Covers(file.Path) {
			if _, err := os.Lstat(s.project.Abs(file.Path)); err == nil || !file.Sparse {
				unwatched := git.DirtyFile{Path: file.Path, AtHead: file.Object, HeadMode: file.Mode, Mode: file.Mode}
				s.Status.Files = append(s.Status.Files, unwatched)
			}
		}
	}
	s.dirty, err = readDirty(s.project.Git, s.Status, s.index, s.Covers)
	return err
}

// files yields each file that counts, in no order.
func (s *Snapshot) files(yield func(string, content) bool) {
	for _, file := range s.index {
		_, isDirty := s.dirty[file.Path]
		if !isDirty && s.Covers(file.Path) && !yield(file.Path, s.valueOf(file.Object, file.Mode)) {
			return
		}
	}
	for name, file := range s.dirty {
		if file.content != absent && !yield(name, file.value(s.ignoresModes)) {
			return
		}
	}
}

func (s *Snapshot) content(name string) content {
	if file, isDirty := s.dirty[name]; isDirty {
		return file.value(s.ignoresModes)
	}
	file, _ := s.index.Find(name)
	return s.valueOf(file.Object, file.Mode)
}

func (s *Snapshot) valueOf(object, mode string) content {
	return versionOf(object, mode).value(s.ignoresModes)
}

type snapshotKey struct{}

// Of is Take, once for a view of the project. It is for callers that change no file.
func Of(p *project.Project) (*Snapshot, error) {
	return project.MemoSaved(p, snapshotKey{}, func() (*Snapshot, error) { return Take(p) })
}
