package project

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
)

// maxStrangers keeps git's command line short. With more, git is asked about the whole tree.
const maxStrangers = 100

// lookAtDisk returns the untracked files that are not ignored, and the tracked ones that are gone from the disk.
//
// Git's own search for untracked files takes longer than all else in a lint, on one core. So the tracked
// folders are read here, on every core, and git is asked only about the names that are strange to the
// index. Mostly there are none.
func (p *Project) lookAtDisk(tracked *Tree) (untracked []git.ListedFile, deleted []string, err error) {
	folders := tracked.Folders()
	seen, strangersIn := make([]bool, len(tracked.Files)), make([][]string, len(folders))
	InParallel(len(folders), func(i int) { strangersIn[i] = p.readFolder(tracked, folders[i], seen) })

	for i, file := range tracked.Files {
		if seen[i] || file.Sparse {
			continue
		}
		// The disk may spell its name in another letter case, or its folder may be unreadable.
		if _, err := os.Lstat(p.Abs(file.Path)); err != nil && !errors.Is(err, fs.ErrPermission) {
			deleted = append(deleted, file.Path)
		}
	}
	strangers := slices.Concat(strangersIn...)
	if len(strangers) == 0 {
		return nil, deleted, nil
	}
	// A new .gitignore may take back what the tracked ones ignore.
	isRules := func(name string) bool { return path.Base(name) == ".gitignore" }
	if len(strangers) > maxStrangers || slices.ContainsFunc(strangers, isRules) {
		strangers = nil
	}
	untracked, err = p.Git.ListUntracked(strangers)
	return untracked, deleted, err
}

// readFolder marks the tracked files that a folder holds, and returns what else it holds that no rule ignores.
func (p *Project) readFolder(tracked *Tree, folder string, seen []bool) (strangers []string) {
	entries, _ := os.ReadDir(p.Abs(folder)) // it may be deleted, or outside a sparse checkout
	for _, entry := range entries {
		name := entry.Name()
		if folder != "." {
			name = folder + "/" + name
		}
		at := tracked.search(name)
		isListed := at < len(tracked.Files) && tracked.Files[at].Path == name
		if isListed {
			seen[at] = true
		}
		isKnown := isListed
		if entry.IsDir() {
			isKnown = isListed && tracked.Files[at].Mode == git.ModeSubmodule || len(tracked.Under(name)) > 0
		}
		if isKnown || name == ".git" {
			continue
		}
		rule, found := p.lastIgnoreRule(tracked, name, entry.IsDir())
		if isIgnored := found && !rule.negated; !isIgnored || entry.Name() == ".gitignore" {
			strangers = append(strangers, name)
		}
	}
	return strangers
}

// Folders lists the root and each folder that holds a file, at any depth.
func (t *Tree) Folders() []string {
	folders, previous := []string{"."}, ""
	for _, file := range t.Files {
		// The list is sorted, so a folder is new unless the previous file was in it.
		end := strings.LastIndexByte(file.Path, '/')
		for end > 0 && !strings.HasPrefix(previous, file.Path[:end+1]) {
			folders = append(folders, file.Path[:end])
			end = strings.LastIndexByte(file.Path[:end], '/')
		}
		previous = file.Path
	}
	return folders
}
