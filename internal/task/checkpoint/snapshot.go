package checkpoint

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
)

// snapshot is the work tree as a commit that no ref names yet.
type snapshot struct {
	Checkpoint
	project   *project.Project
	index     git.Index
	status    *git.WorkStatus
	untracked map[string]bool
	folders   map[string]bool // whether each is a real folder, with no symlink above it
}

// snapshot starts from the last tree, or from HEAD's, and reads only the files
// that may differ from it.
func (s *store) snapshot(note string, now time.Time) (*snapshot, error) {
	p := s.project
	snap, err := survey(p)
	if err != nil {
		return nil, err
	}
	dirty := snap.dirtyPaths()
	draft := git.Draft{Parent: snap.status.Head, Time: now}
	stale, cached := snap.staleSince(s.cache)
	var atHead map[string]git.TreeEntry
	if cached {
		draft.Tree = s.cache.tree
	} else if atHead, err = snap.convertedFiles(dirty); err != nil {
		return nil, err
	}
	names := slices.Concat(dirty, stale, slices.Collect(maps.Keys(atHead)))
	slices.Sort(names)
	entries, err := snap.read(slices.Compact(names))
	if err != nil {
		return nil, err
	}
	draft.Changes = slices.DeleteFunc(entries, func(entry git.TreeEntry) bool { return entry == atHead[entry.Path] })

	snap.Note, snap.Branch, snap.Time = oneLine(note), snap.status.Branch, now
	draft.Message = message(snap.Note, snap.Branch, snap.LeftOut)
	if snap.ref.Commit, snap.ref.Tree, err = p.Git.WriteDraft(draft); err != nil {
		return nil, err
	}
	snap.ID = git.ShortID(snap.ref.Commit)
	s.cache = cache{tree: snap.ref.Tree, head: snap.status.Head, dirty: append(dirty, snap.LeftOut...)}
	return snap, nil
}

func survey(p *project.Project) (*snapshot, error) {
	status, index, err := p.Git.Survey(p.PackDir)
	if err != nil {
		return nil, err
	}
	s := &snapshot{project: p, status: status, index: index, untracked: map[string]bool{}, folders: map[string]bool{".": true}}
	for _, file := range s.status.Files {
		if file.Untracked {
			s.untracked[file.Path] = true
		}
	}
	return s, nil
}

// dirtyPaths lists, sorted, what git status reports and what it does not look at.
func (s *snapshot) dirtyPaths() []string {
	var names []string
	for _, file := range s.status.Files {
		names = append(names, file.Path)
	}
	for _, file := range s.index {
		if file.Unwatched {
			names = append(names, file.Path)
		}
	}
	slices.Sort(names)
	return names
}

// staleSince lists the clean files that may have changed since the cached
// tree. It reports false if there is none, or if its commit is gone.
func (s *snapshot) staleSince(last cache) ([]string, bool) {
	if last.tree == "" || last.head == s.status.Head {
		return last.dirty, last.tree != ""
	}
	changes, err := s.project.Git.TreeChanges(last.head, s.status.Head, s.project.PackDir)
	if err != nil {
		return nil, false
	}
	names := slices.Clone(last.dirty)
	for _, change := range changes {
		names = append(names, change.New.Path)
	}
	return names, true
}

// convertedFiles returns HEAD's entry for each clean path that may be something
// else on disk: a file with other line endings or behind a filter, a symlink
// checked out as text, or a submodule.
func (s *snapshot) convertedFiles(dirty []string) (map[string]git.TreeEntry, error) {
	converted, err := s.project.Git.ConvertedPaths()
	entries := map[string]git.TreeEntry{}
	for _, file := range s.index {
		_, isConverted := slices.BinarySearch(converted, file.Path)
		_, isDirty := slices.BinarySearch(dirty, file.Path)
		if !isDirty && (isConverted || file.Mode == git.ModeSymlink || file.Mode == git.ModeSubmodule) {
			entries[file.Path] = git.TreeEntry{Path: file.Path, Mode: file.Mode, Object: file.Object}
		}
	}
	return entries, err
}

// read stores what is on disk at each path. What is absent, ignored or left out
// gets an entry without a mode.
func (s *snapshot) read(names []string) ([]git.TreeEntry, error) {
	filters, err := s.project.Git.Filters(names)
	if err != nil {
		return nil, err
	}
	var entries, files []git.TreeEntry
	var fileNames []string
	for _, name := range names {
		if _, inPack := s.project.InPack(name); !inPack {
			continue
		}
		entry := git.TreeEntry{Path: name}
		indexed, tracked := s.index.Find(name)
		switch info := s.lstat(name); {
		case info == nil && indexed.Sparse:
			continue // not deleted, only not checked out
		case info == nil || info.IsDir() || !tracked && !s.untracked[name]:
		case s.leavesOut(name, info, filters[name]):
			s.LeftOut = append(s.LeftOut, name)
		case info.Mode().IsRegular():
			entry.Mode = git.ModeFile
			if info.Mode()&0o100 != 0 {
				entry.Mode = git.ModeExecutable
			}
			files, fileNames = append(files, entry), append(fileNames, name)
			continue
		default:
			target, err := os.Readlink(s.project.Abs(name))
			if err != nil {
				return nil, err
			}
			entry.Mode, entry.Link = git.ModeSymlink, filepath.ToSlash(target)
		}
		entries = append(entries, entry)
	}
	objects, err := s.project.Git.StoreFiles(fileNames)
	for i, object := range objects {
		files[i].Object = object
	}
	return append(entries, files...), err
}

// lstat returns nil for a path that is absent, or that only a symlink leads to.
func (s *snapshot) lstat(name string) fs.FileInfo {
	if !s.isFolder(path.Dir(name)) {
		return nil
	}
	info, _ := os.Lstat(s.project.Abs(name))
	return info
}

func (s *snapshot) isFolder(dir string) bool {
	if _, known := s.folders[dir]; !known {
		info := s.lstat(dir)
		s.folders[dir] = info != nil && info.IsDir()
	}
	return s.folders[dir]
}
