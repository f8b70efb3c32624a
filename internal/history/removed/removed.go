// Package removed tells which commit removed a path, what a document said just
// before that, and where the path went.
//
// It reads the branch's first parents, newest first, back to the commit that
// added the oldest of the documents: nothing removed before then was named by
// them. What a commit did never changes, so each answer is cached by commit,
// and a second run starts git only for the commits that are new.
package removed

import (
	"iter"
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
	*git.Turnover                 // its Commit is empty if the removal is not committed
	age           int             // the turnover's place in the log
	earlier       []*git.Turnover // the few times before that, newest first
}

// maxEarlier bounds the look-ups for a folder, which may have lost a file in every commit.
const maxEarlier = 4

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
		log := &Log{project: saved}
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
		l.turnovers = append(l.turnovers, turnover)
		return lives.goBack(turnover, len(l.turnovers)-1)
	})
}

// Namesakes finds the removed paths that share a last name with one of the given
// paths, and groups them by that name, newest first. Some may be back, and a folder
// may have other files left. It reads the whole log, so ask for all paths at once.
func (l *Log) Namesakes(paths []string) map[string][]*Removal {
	byName, byPath := map[string][]*Removal{}, map[string]*Removal{}
	for _, name := range paths {
		byName[path.Base(name)] = nil
	}
	for age, turnover := range l.turnovers {
		files := turnover.Removed
		if tree, _ := l.project.Tree(); age == 0 { // the caller has the tree
			files = slices.Concat(files, tree.Deleted)
		}
		for place, isFolder := range withFolders(files) {
			name := path.Base(place)
			if _, wanted := byName[name]; !wanted {
				continue
			}
			if latest := byPath[place]; latest == nil {
				byPath[place] = &Removal{Path: place, IsFolder: isFolder, Turnover: turnover, age: age}
				byName[name] = append(byName[name], byPath[place])
			} else if len(latest.earlier) < maxEarlier && latest.age < age &&
				!slices.Contains(latest.earlier, turnover) {
				latest.earlier = append(latest.earlier, turnover)
			}
		}
	}
	return byName
}

// withFolders yields files, and each folder above them once for a run of files that are in it.
func withFolders(files []string) iter.Seq2[string, bool] {
	return func(yield func(place string, isFolder bool) bool) {
		last := ""
		for _, file := range files {
			for end := len(file); end > 0; end = strings.LastIndexByte(file[:end], '/') {
				isFolder := end < len(file)
				if isFolder && strings.HasPrefix(last, file[:end+1]) {
					break
				}
				if !yield(file[:end], isFolder) {
					return
				}
			}
			last = file
		}
	}
}
