// Package removed tells which commit removed a path, what a document said just
// before that, and where the path went.
//
// It reads the branch's first parents, newest first, back to the commit that
// added the oldest of the documents: nothing removed before then was named by
// them. What a commit did never changes, so each answer is cached by commit,
// and a second run starts git only for the commits that are new.
package removed

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
)

// Removal is the latest time that a file went, or that a folder lost one.
type Removal struct {
	Path          string
	IsFolder      bool
	*git.Turnover     // its Commit is empty if the removal is not committed
	age           int // the turnover's place in the log
}

// KeptItsName reports whether a file of the same name came when this one went.
func (r Removal) KeptItsName() bool {
	return slices.ContainsFunc(r.Added, func(added string) bool { return path.Base(added) == path.Base(r.Path) })
}

// Log is what the branch has removed in the lifetime of some documents.
type Log struct {
	// Cut is set if the clone lacks a part of that history.
	Cut bool

	project   *project.Project
	turnovers []*git.Turnover // the uncommitted one, then the commits, newest first
	documents map[string][]*life
	byPath    map[string]Removal
	byName    map[string][]Removal // by the path's last name, newest first
	answers   *git.Cache
}

type logKey string

// Read returns the log for documents, given by their real paths, each with the
// other names that lead to it. It is empty where there is no history.
func Read(p *project.Project, documents map[string][]string) *Log {
	var key []string
	for name := range documents {
		key = append(key, name)
	}
	slices.Sort(key)
	saved := p.WithBuffers(nil)
	log, _ := project.MemoSaved(p, logKey(strings.Join(key, "\x00")), func() (*Log, error) {
		log := &Log{project: saved, byPath: map[string]Removal{}, byName: map[string][]Removal{}}
		if p.Git != nil && len(documents) > 0 {
			log.read(documents)
		}
		return log, nil
	})
	return log
}

// maxAnswers bounds the cache of old lines, renames and staged changes, which is read on every run.
const maxAnswers = 512 << 10

func (l *Log) read(documents map[string][]string) {
	head := l.project.Git.HeadID()
	if head == "" {
		return
	}
	l.answers = l.project.Git.OpenCache("removal-answers-1", maxAnswers)
	defer l.answers.Save()
	lives := newLives(l.project)
	l.documents = lives.start(documents)
	l.Cut = !l.walk(head, func(turnover *git.Turnover) bool {
		age := len(l.turnovers)
		l.turnovers = append(l.turnovers, turnover)
		for _, file := range turnover.Removed {
			l.add(Removal{Path: file, Turnover: turnover, age: age})
		}
		return lives.goBack(turnover, age)
	})
}

// add records a file and the folders above it, unless a later removal is known.
func (l *Log) add(removal Removal) {
	for removal.Path != "." && l.byPath[removal.Path].Turnover == nil {
		name := path.Base(removal.Path)
		l.byPath[removal.Path], l.byName[name] = removal, append(l.byName[name], removal)
		removal.Path, removal.IsFolder = path.Dir(removal.Path), true
	}
}

// Of returns the removal of a path that is missing now.
func (l *Log) Of(name string) (Removal, bool) {
	if len(l.turnovers) == 0 || l.project.Kind(name) != project.Missing {
		return Removal{}, false
	}
	tree, _ := l.project.Tree() // the caller has it
	if _, isFile := tree.File(name); isFile || len(tree.Under(name)) > 0 {
		return Removal{Path: name, IsFolder: !isFile, Turnover: l.turnovers[0]}, true // deleted on the disk alone
	}
	removal, found := l.byPath[name]
	return removal, found
}

// Named lists the paths with this last name that were removed, newest first. Some may be back.
func (l *Log) Named(name string) []string {
	var paths []string
	for _, removal := range l.byName[name] {
		paths = append(paths, removal.Path)
	}
	return paths
}
