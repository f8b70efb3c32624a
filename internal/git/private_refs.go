package git

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// CommitRef is a ref and the commit that it names.
type CommitRef struct {
	Name, Commit, Tree string
	Time               time.Time
	Message            string
}

// CommitRefs lists the refs below a prefix, with numbers in their order. It
// starts no process where git's files show that there are none.
func (r *Repo) CommitRefs(prefix string) ([]CommitRef, error) {
	if !r.mayHaveRefs(prefix) {
		return nil, nil
	}
	const fields = 5
	out, err := r.run("for-each-ref", "--sort=version:refname",
		"--format=%(refname)%00%(objectname)%00%(tree)%00%(committerdate:unix)%00%(contents)%00", "--", prefix)
	var refs []CommitRef
	for f := strings.Split(out, "\x00"); len(f) > fields; f = f[fields:] {
		if seconds, err := strconv.ParseInt(f[3], 10, 64); err == nil { // only a commit has a date
			refs = append(refs, CommitRef{strings.TrimSpace(f[0]), f[1], f[2], time.Unix(seconds, 0), f[4]})
		}
	}
	return refs, err
}

func (r *Repo) mayHaveRefs(prefix string) bool {
	loose, _ := os.ReadDir(filepath.Join(r.sharedDir(), prefix))
	tables, _ := os.ReadDir(filepath.Join(r.sharedDir(), "reftable"))
	packed, _ := os.ReadFile(filepath.Join(r.sharedDir(), "packed-refs"))
	return len(loose) > 0 || len(tables) > 0 || bytes.Contains(packed, []byte(" "+prefix))
}

// DeleteRefs deletes refs that still name their commits, all or none.
func (r *Repo) DeleteRefs(refs []CommitRef) error {
	var script strings.Builder
	for _, ref := range refs {
		script.WriteString("delete " + ref.Name + " " + ref.Commit + "\n")
	}
	_, err := r.runWithInput(script.String(), "update-ref", "--stdin")
	return err
}

// WorktreeDir returns the git directory of a linked worktree, or with no name
// the main one's, and whether it is still there.
func (r *Repo) WorktreeDir(name string) (string, bool) {
	if name == "" {
		return r.sharedDir(), true
	}
	dir := filepath.Join(r.sharedDir(), "worktrees", name)
	return dir, isGitDir(dir)
}
