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

// snapshot is the work tree as a git tree that no checkpoint names yet.
type snapshot struct {
	cache
	project   *project.Project
	objects   *git.Store
	index     git.Index
	status    *git.WorkStatus
	named     map[string]bool // files to take even if they are ignored or look secret
	untracked map[string]bool
	folders   map[string]bool // whether each is a real folder, with no symlink above it
	leftOut   []string
	modes     map[string]fs.FileMode
}

// maxAttempts allows for files that vanish or shrink while git reads them, as an editor's drafts do.
const maxAttempts = 3

// snapshot starts from the tree of last, or else from HEAD's, and reads only the
// files that may differ from it.
func (s *store) snapshot(p *project.Project, last cache, named map[string]bool) (snap *snapshot, err error) {
	for range maxAttempts {
		if snap, err = survey(p); err != nil {
			return nil, err
		}
		snap.objects, snap.named = s.objects, named
		if err = snap.write(last, s.trees()); err == nil {
			return snap, nil
		}
	}
	return nil, err
}

// write stores the tree. The store already has the trees in held.
func (s *snapshot) write(last cache, held []string) (err error) {
	dirty, base := s.dirtyPaths(), last.tree
	stale, cached := s.staleSince(last)
	var atHead map[string]git.TreeEntry
	if !cached {
		if base, err = s.storeHead(held); err != nil {
			return err
		}
		if atHead, err = s.convertedFiles(dirty); err != nil {
			return err
		}
	}
	names := slices.Concat(dirty, stale, slices.Collect(maps.Keys(atHead)), slices.Collect(maps.Keys(s.named)))
	slices.Sort(names)
	entries, err := s.read(slices.Compact(names))
	if err != nil {
		return err
	}
	changes := slices.DeleteFunc(entries, func(entry git.TreeEntry) bool { return entry == atHead[entry.Path] })
	s.head, s.dirty = s.status.Head, slices.Concat(dirty, s.leftOut)
	s.tree, err = s.objects.WriteTree(base, changes)
	return err
}

// storeHead takes HEAD's tree into the store, and returns it. Before the first commit there is none.
func (s *snapshot) storeHead(held []string) (string, error) {
	if s.status.Head == "" {
		return "", nil
	}
	tree, err := s.objects.TreeOf(s.status.Head)
	if err != nil {
		return "", err
	}
	return tree, s.objects.Add([]string{tree}, held...)
}

func (s *snapshot) checkpoint(note string, now time.Time) *Checkpoint {
	return &Checkpoint{
		Note: oneLine(note), Time: now, Branch: s.status.Branch, LeftOut: s.leftOut, tree: s.tree, modes: s.modes,
	}
}

func survey(p *project.Project) (*snapshot, error) {
	status, index, err := p.Git.Survey(p.PackDir)
	if err != nil {
		return nil, err
	}
	s := &snapshot{
		project: p, status: status, index: index,
		untracked: map[string]bool{}, folders: map[string]bool{".": true}, modes: map[string]fs.FileMode{},
	}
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
		if _, inPack := s.project.InPack(name); !inPack && !s.named[name] {
			continue
		}
		entry := git.TreeEntry{Path: name}
		indexed, tracked := s.index.Find(name)
		ignored := !tracked && !s.untracked[name]
		switch info := s.lstat(name); {
		case info == nil && indexed.Sparse:
			continue // not deleted, only not checked out
		case info == nil || info.IsDir() || ignored && !s.named[name]:
		case s.leavesOut(name, info, filters[name]):
			s.leftOut = append(s.leftOut, name)
		case info.Mode().IsRegular():
			entry.Mode = treeMode(info.Mode())
			if isPrivate := info.Mode()&0o004 == 0; isPrivate {
				s.modes[name] = permissions(info)
			}
			files, fileNames = append(files, entry), append(fileNames, name)
			continue
		default:
			target, err := os.Readlink(s.project.Abs(name))
			if err != nil {
				return nil, err
			}
			entry.Mode, entry.Text = git.ModeSymlink, filepath.ToSlash(target)
		}
		entries = append(entries, entry)
	}
	objects, err := s.objects.StoreFiles(fileNames)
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

// treeMode is what git records of a regular file's permissions.
func treeMode(mode fs.FileMode) string {
	if mode&0o100 != 0 {
		return git.ModeExecutable
	}
	return git.ModeFile
}

// permissions is all that chmod sets.
func permissions(info fs.FileInfo) fs.FileMode {
	return info.Mode() & (fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky)
}
