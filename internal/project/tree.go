package project

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
)

// Tree lists the files that a clone would have, plus untracked ones that are
// not ignored. Verdicts rest on it, not on the disk, so that they do not depend
// on build output or on a file system that ignores letter case.
type Tree struct {
	Files []git.ListedFile // sorted by path; a submodule is one entry
	// Deleted holds, in order, those of Files that are gone from the disk and not yet from the index.
	Deleted []string

	odd map[string]string // the modes of the few entries that are not plain tracked files
}

// Tree lists the project once. Outside git it walks the disk.
func (p *Project) Tree() (*Tree, error) {
	saved := p.saved // it is asked for on every look-up, so it has a place of its own
	saved.listing.Do(func() { saved.tree, saved.treeErr = p.list() })
	return saved.tree, saved.treeErr
}

func newTree(files []git.ListedFile) *Tree {
	slices.SortFunc(files, func(a, b git.ListedFile) int { return strings.Compare(a.Path, b.Path) })
	tree := &Tree{Files: files, odd: map[string]string{}}
	for _, file := range files {
		if file.Mode != git.ModeFile && file.Mode != git.ModeExecutable {
			tree.odd[file.Path] = file.Mode
		}
	}
	return tree
}

// oddAbove returns the mode of a symlink, a submodule or an untracked file that name passes through.
func (t *Tree) oddAbove(name string) (mode string, found bool) {
	for end := 0; end < len(name) && !found; end++ {
		if name[end] == '/' {
			mode, found = t.odd[name[:end]]
		}
	}
	return mode, found
}

func (p *Project) list() (*Tree, error) {
	if p.Git == nil {
		files, err := p.walkDisk()
		return newTree(files), err
	}
	files, err := p.Git.ListFiles()
	tree := newTree(files)
	if err != nil || p.staged {
		return tree, err
	}
	untracked, deleted, err := p.lookAtDisk(tree)
	if len(untracked) > 0 {
		tree = newTree(append(files, untracked...))
	}
	tree.Deleted = deleted
	return tree, err
}

func (p *Project) walkDisk() ([]git.ListedFile, error) {
	var files []git.ListedFile
	err := fs.WalkDir(os.DirFS(p.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist): // a folder that init is about to make
		case err != nil && name == ".":
			return err
		case err != nil || entry.IsDir() && isInstalledDir(entry.Name()):
			// Listed like a submodule: present, with content that is not judged.
			files = append(files, git.ListedFile{Path: name, Mode: git.ModeSubmodule})
			return fs.SkipDir
		case !entry.IsDir():
			files = append(files, git.ListedFile{Path: name})
		}
		return nil
	})
	return files, err
}

// isInstalledDir stands in for ignore rules where there is no git to apply them.
func isInstalledDir(name string) bool {
	return IsFolder(name, Installed) || name == "target"
}

func (t *Tree) search(name string) int {
	return sort.Search(len(t.Files), func(i int) bool { return t.Files[i].Path >= name })
}

// File returns the entry with exactly this path.
func (t *Tree) File(name string) (git.ListedFile, bool) {
	return git.Index(t.Files).Find(name)
}

// Under returns the files below dir, at any depth.
func (t *Tree) Under(dir string) []git.ListedFile {
	if dir == "." {
		return t.Files
	}
	return t.Files[t.search(dir+"/"):t.search(dir+"0")] // "0" follows "/"
}

// Children returns the names directly in dir. A folder's name ends in a slash.
func (t *Tree) Children(dir string) []string {
	prefix := dir + "/"
	if dir == "." {
		prefix = ""
	}
	var names []string
	for files := t.Under(dir); len(files) > 0; {
		name, _, isDir := strings.Cut(files[0].Path[len(prefix):], "/")
		skip := 1
		if isDir {
			skip = len(t.Under(prefix + name))
		}
		if isDir || files[0].Mode == git.ModeSubmodule {
			name += "/"
		}
		names, files = append(names, name), files[skip:]
	}
	return names
}

// Upward lists dir and the folders above it, ending with the root.
func Upward(dir string) []string {
	dirs := []string{dir}
	for dir != path.Dir(dir) {
		dir = path.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}
