package git

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// Checkout returns a folder that holds exactly one revision: this work tree if it does, or else a temporary
// one, which the returned function removes. A branch is checked out by name, so that its base can be found.
func (r *Repo) Checkout(revision string) (dir string, remove func() error, err error) {
	out, err := r.run("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", nil, fmt.Errorf("%q names no commit in this clone", revision)
	}
	commit := strings.TrimSpace(out)
	out, _ = r.run("rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", revision) // a commit has no name
	branch, isBranch := strings.CutPrefix(strings.TrimSpace(out), "refs/heads/")

	status, err := r.WorkStatus(".")
	if err != nil {
		return "", nil, err
	}
	if status.Head == commit && len(status.Files) == 0 && (!isBranch || status.Branch == branch) {
		return r.Root, func() error { return nil }, nil
	}

	if dir, err = os.MkdirTemp("", "agentpack-"); err != nil {
		return "", nil, err
	}
	what := []string{"--detach", dir, commit}
	if isBranch {
		what = []string{"--force", dir, branch} // it may be checked out here too
	}
	// In a commit hook GIT_INDEX_FILE names what is being committed, and git would reset that to the revision.
	namesIndex := func(variable string) bool { return strings.HasPrefix(variable, "GIT_INDEX_FILE=") }
	apart := &Repo{Root: r.Root, env: append(slices.DeleteFunc(slices.Clone(r.env), namesIndex), "GIT_LFS_SKIP_SMUDGE=1")}
	add := []string{"-c", "core.hooksPath=" + os.DevNull, "worktree", "add", "--quiet"}
	if _, err := apart.run(append(add, what...)...); err != nil {
		return "", nil, errors.Join(err, os.RemoveAll(dir))
	}
	return dir, func() error {
		_, err := r.run("worktree", "remove", "--force", dir)
		return err
	}, nil
}
