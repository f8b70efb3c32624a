// Package removed tells which commit removed a path, what a document said just
// before that, and where the path went.
//
// It reads the branch's first parents, newest first, back to the commit that
// added the oldest of the documents: nothing removed before then was named by
// them. What a commit did never changes, so each answer is cached by commit,
// and a second run starts git only for the commits that are new.
package removed

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
)

// Removal is a time that a file went, or the latest that a folder lost one.
type Removal struct {
	Path           string
	IsFolder       bool
	*git.FileDelta     // its Commit is empty if the removal is not committed
	age            int // how many changes came after it
}

// KeptItsName reports whether a file or a folder of the same name came when this one went.
func (r Removal) KeptItsName() bool { return r.AddedNames()[path.Base(r.Path)] }

// AddedNames returns the names of the files and folders that came with this removal.
func (r Removal) AddedNames() map[string]bool {
	names := map[string]bool{}
	for _, added := range r.Added {
		for name := range strings.SplitSeq(added, "/") {
			names[name] = true
		}
	}
	return names
}

// Log is what the branch has removed in the lifetime of some documents.
type Log struct {
	// Cut is set if the clone lacks a part of that history.
	Cut bool

	project *project.Project
	tree    *project.Tree
	changes []*git.FileDelta // the staged one, then the commits, newest first
	files   map[string]*documentFile
	answers *git.Cache
}

type logKey string

// maxAnswers bounds the cache of old lines, renames and staged changes, which is read on every run.
const maxAnswers = 512 << 10

// Read returns the log for the documents at these paths. It is empty where there is no history.
func Read(p *project.Project, tree *project.Tree, documents []string) *Log {
	log, _ := project.MemoSaved(p, logKey(strings.Join(documents, "\x00")), func() (*Log, error) {
		l := &Log{project: p.WithBuffers(nil), tree: tree}
		if p.Git == nil || len(documents) == 0 {
			return l, nil
		}
		l.answers = p.Git.OpenCache("removal-answers-3", maxAnswers)
		defer l.answers.Save()
		l.files = trackedFiles(tree, documents)
		unborn := maps.Clone(l.files)
		l.Cut = !l.walk(func(change *git.FileDelta) bool {
			goBack(unborn, change, len(l.changes))
			l.changes = append(l.changes, change)
			return len(unborn) > 0
		})
		return l, nil
	})
	return log
}

// Namesakes finds the removals that share a last name with one of the paths, by that name and newest first.
// A file may be back, and a folder may have others left. It reads the whole log, so ask for all at once.
func (l *Log) Namesakes(paths []string) map[string][]*Removal {
	byName, seen := map[string][]*Removal{}, map[string]bool{}
	for _, name := range paths {
		byName[path.Base(name)] = nil
	}
	for age, change := range l.changes {
		files, previous := change.Removed, ""
		if age == 0 {
			files = slices.Concat(files, l.tree.Deleted)
		}
		for _, file := range files {
			// The file, then the folders above it that the previous file was not in.
			for end := len(file); end > 0; end = strings.LastIndexByte(file[:end], '/') {
				place, isFolder := file[:end], end < len(file)
				if isFolder && strings.HasPrefix(previous, file[:end+1]) {
					break
				}
				name := path.Base(place)
				if found, wanted := byName[name]; wanted && !seen[place] {
					byName[name], seen[place] = append(found, &Removal{place, isFolder, change, age}), isFolder
				}
			}
			previous = file
		}
	}
	return byName
}
