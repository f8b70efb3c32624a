package project

import (
	"os"
	"path"
	"slices"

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
	tree, treeErr := p.Tree()
	target, err := p.Resolve(name)
	if treeErr != nil || err != nil {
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

// isPresent leaves out a tracked file that has been deleted but not yet staged.
func (p *Project) isPresent(file git.ListedFile) bool {
	if p.staged || file.Sparse || file.Object == "" {
		return true
	}
	_, err := os.Lstat(p.Abs(file.Path))
	return err == nil
}
