package git

import (
	"os"
	"path/filepath"
	"strings"
)

// Branch returns the name of the branch that is checked out, or "" if HEAD is detached.
func (r *Repo) Branch() string {
	return strings.TrimPrefix(r.symbolicRef(r.Dir(), "HEAD"), "refs/heads/")
}

// RemoteDefault returns the name of a remote's default branch as the clone
// recorded it, or "".
func (r *Repo) RemoteDefault(remote string) string {
	prefix := "refs/remotes/" + remote + "/"
	return strings.TrimPrefix(r.symbolicRef(r.sharedDir(), prefix+"HEAD"), prefix)
}

// symbolicRef returns the ref that name points to, or "". Such a ref is never
// packed, so only a reftable repository needs a process to read it.
func (r *Repo) symbolicRef(dir, name string) string {
	if _, err := os.Stat(filepath.Join(r.sharedDir(), "reftable")); err == nil {
		target, _ := r.run("symbolic-ref", "--quiet", name)
		return strings.TrimSpace(target)
	}
	content, _ := os.ReadFile(filepath.Join(dir, name))
	if target, ok := strings.CutPrefix(string(content), "ref:"); ok {
		return strings.TrimSpace(target)
	}
	return ""
}

// sharedDir is the git directory that all linked worktrees have in common.
func (r *Repo) sharedDir() string {
	dir := r.Dir()
	pointer, err := os.ReadFile(filepath.Join(dir, "commondir"))
	if err != nil {
		return dir
	}
	shared := strings.TrimSpace(string(pointer))
	if filepath.IsAbs(shared) {
		return shared
	}
	return filepath.Join(dir, shared)
}
