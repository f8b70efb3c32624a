package project

import (
	"io/fs"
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

// Kind looks a project path up in the tree, in exact letter case, through symlinks.
// Most paths that are asked about are guesses that name nothing, and those cost no system call.
func (p *Project) Kind(name string) Kind {
	if p.IsBuffer(name) {
		return File
	}
	tree, err := p.Tree()
	if err != nil {
		return Unknown
	}
	target, err := p.follow(tree, name)
	if err != nil {
		return Unknown
	}
	if file, ok := tree.File(target); ok && tree.isPresent(file) {
		if file.Mode == git.ModeSubmodule {
			return Dir
		}
		return File
	}
	if target == "." || slices.ContainsFunc(tree.Under(target), tree.isPresent) {
		return Dir
	}
	if mode, found := tree.oddAbove(target); found && mode != "" {
		return Unknown
	}
	return Missing
}

// Target is Resolve for a file of the tree, and quick enough for a thousand at each keystroke. It is "" on an error.
func (p *Project) Target(name string) string {
	tree, _ := p.Tree() // empty on failure, which lint reports
	target, _ := p.follow(tree, name)
	return target
}

// follow is Resolve for the symlinks in the tree alone. Most paths pass through
// none, and then the disk is not asked.
func (p *Project) follow(tree *Tree, name string) (string, error) {
	top, _, _ := strings.Cut(name, "/")
	// An untracked file has no mode, and may be a link.
	mode, isOdd := tree.oddAbove(name + "/")
	if isOdd && mode != git.ModeSubmodule || !fs.ValidPath(name) || strings.EqualFold(top, ".git") {
		return p.Resolve(name)
	}
	return name, nil
}

// isPresent leaves out a tracked file that has been deleted but not yet staged.
func (t *Tree) isPresent(file git.ListedFile) bool {
	_, isDeleted := slices.BinarySearch(t.Deleted, file.Path)
	return !isDeleted
}
