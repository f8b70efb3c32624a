package project

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
)

// Kind is what a path names.
type Kind int

// Missing includes ignored files, whether or not they are on this disk.
const (
	Missing Kind = iota
	File
	Dir
	Unknown // outside the repository, inside a submodule, or git failed: say nothing
)

type kindKey string

// Kind looks a project path up in the tree, in exact letter case, through symlinks.
func (p *Project) Kind(name string) Kind {
	if p.IsBuffer(name) {
		return File
	}
	kind, _ := MemoSaved(p, kindKey(name), func() (Kind, error) { return p.lookUp(name), nil })
	return kind
}

func (p *Project) lookUp(name string) Kind {
	tree, err := p.Tree()
	if err != nil {
		return Unknown
	}
	target, err := p.follow(tree, name)
	if err != nil {
		return Unknown
	}
	if file, ok := tree.File(target); ok && p.isPresent(file) {
		if file.Mode == git.ModeSubmodule {
			return Dir
		}
		return File
	}
	if target == "." || slices.ContainsFunc(tree.Under(target), p.isPresent) {
		return Dir
	}
	for dir := path.Dir(target); dir != "."; dir = path.Dir(dir) {
		if file, ok := tree.File(dir); ok && (file.Mode == git.ModeSubmodule || file.Mode == git.ModeSymlink) {
			return Unknown
		}
	}
	return Missing
}

// follow is Resolve for the symlinks in the tree alone. Most paths pass through
// none, and then the disk is not asked.
func (p *Project) follow(tree *Tree, name string) (string, error) {
	if !fs.ValidPath(name) || strings.HasPrefix(strings.ToLower(name)+"/", ".git/") {
		return p.Resolve(name)
	}
	for at := name; at != "."; at = path.Dir(at) {
		// An untracked file has no mode, and may be a link.
		if file, ok := tree.File(at); ok && (file.Mode == git.ModeSymlink || file.Mode == "") {
			return p.Resolve(name)
		}
	}
	return name, nil
}

// isPresent leaves out a tracked file that has been deleted but not yet staged.
func (p *Project) isPresent(file git.ListedFile) bool {
	if p.staged || file.Sparse || file.Object == "" {
		return true
	}
	_, err := os.Lstat(p.Abs(file.Path))
	return err == nil
}
