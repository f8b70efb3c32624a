// Package git runs the git program. No other package does.
package git

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Repo is a work tree. Paths given to it and returned by it are relative to Root.
type Repo struct {
	Root string
	env  []string
}

// Find returns the repository that holds dir, or nil. It starts no process,
// because a hook must answer most events without one.
func Find(dir string, env []string) *Repo {
	for !isGitDir(filepath.Join(dir, ".git")) {
		if dir == filepath.Dir(dir) {
			return nil
		}
		dir = filepath.Dir(dir)
	}
	r := &Repo{Root: dir}
	r.env = slices.DeleteFunc(slices.Clone(env), r.misleadsGit)
	return r
}

// misleadsGit spots the variables that a git hook inherits and that are about
// the command which started it: its repository may not be this one, and its way
// of reading paths is not ours.
func (r *Repo) misleadsGit(variable string) bool {
	switch name, value, _ := strings.Cut(variable, "="); name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR",
		"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS":
		return true
	case "GIT_INDEX_FILE": // `git commit -a` stages in an index of its own, which --staged must read
		dir := filepath.Dir(joinIfRelative(r.Root, value))
		there, _ := os.Stat(dir)
		own, _ := os.Stat(r.Dir())
		return there == nil || isGitDir(dir) && !os.SameFile(there, own)
	}
	return false
}

// Submodule returns the repository checked out at a path, or nil.
func (r *Repo) Submodule(name string) *Repo {
	root := filepath.Join(r.Root, name)
	if !isGitDir(filepath.Join(root, ".git")) {
		return nil
	}
	return Find(root, r.env)
}

// isGitDir accepts a real git folder, or the file that stands for one in a
// linked worktree or a submodule.
func isGitDir(name string) bool {
	info, err := os.Stat(name)
	if err == nil && info.IsDir() {
		_, err = os.Lstat(filepath.Join(name, "HEAD"))
	}
	return err == nil
}

// Dir returns this worktree's own git directory.
func (r *Repo) Dir() string {
	return cmp.Or(followPointer(r.Root, ".git"), filepath.Join(r.Root, ".git"))
}

// sharedDir is the git directory that all linked worktrees have in common.
func (r *Repo) sharedDir() string {
	own := r.Dir()
	return cmp.Or(followPointer(own, "commondir"), own)
}

// followPointer returns the folder that a file in dir names, or "" if it is no file.
func followPointer(dir, name string) string {
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return ""
	}
	return joinIfRelative(dir, strings.TrimSpace(strings.TrimPrefix(string(content), "gitdir:")))
}

func joinIfRelative(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// WorktreeName is git's own name for a linked worktree, and empty for the main one.
func (r *Repo) WorktreeName() string {
	if r.sharedDir() == r.Dir() {
		return ""
	}
	return filepath.Base(r.Dir())
}

// StateFiles lists files and folders of which git writes at least one when HEAD,
// the index or a branch moves, or when history is fetched. It starts no process.
func (r *Repo) StateFiles() []string {
	own, shared := r.Dir(), r.sharedDir()
	var files []string
	for _, name := range []string{"HEAD", "index", "logs/HEAD", "FETCH_HEAD", "reftable/tables.list"} {
		files = append(files, filepath.Join(own, name))
	}
	for _, name := range []string{
		"refs/heads", "refs/remotes/origin", "packed-refs", "reftable/tables.list", "shallow", "info/exclude",
	} {
		files = append(files, filepath.Join(shared, name))
	}
	return files
}
