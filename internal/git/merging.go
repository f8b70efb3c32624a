package git

import (
	"os"
	"path/filepath"
	"strings"
)

// Rebasing returns the branch that a rebase in progress will move, which is ""
// if HEAD was detached when it began. It starts no process.
func (r *Repo) Rebasing() (branch string, ok bool) {
	for _, backend := range []string{"rebase-merge", "rebase-apply"} {
		if name, err := os.ReadFile(filepath.Join(r.Dir(), backend, "head-name")); err == nil {
			_, branch, _ = strings.Cut(strings.TrimSpace(string(name)), "refs/heads/")
			return branch, true
		}
	}
	return "", false
}

// Merging reports whether a merge waits for its commit. It starts no process.
func (r *Repo) Merging() bool {
	_, err := os.Stat(filepath.Join(r.Dir(), "MERGE_HEAD"))
	return err == nil
}
