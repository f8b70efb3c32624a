package git

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// CommitRef is a ref and the commit that it names.
type CommitRef struct {
	Name, Commit, Tree string
	Time               time.Time
	Subject, Body      string
}

// CommitRefs lists the refs below a prefix, the highest number first.
func (r *Repo) CommitRefs(prefix string) ([]CommitRef, error) {
	const fields = 6
	out, err := r.run("for-each-ref", "--sort=-version:refname",
		"--format=%(refname)%00%(objectname)%00%(tree)%00%(committerdate:unix)%00%(subject)%00%(body)%00", "--", prefix)
	var refs []CommitRef
	for f := strings.Split(out, "\x00"); len(f) > fields; f = f[fields:] {
		if seconds, err := strconv.ParseInt(f[3], 10, 64); err == nil { // only a commit has a date
			refs = append(refs, CommitRef{Name: strings.TrimSpace(f[0]), Commit: f[1], Tree: f[2], Time: time.Unix(seconds, 0), Subject: f[4], Body: f[5]})
		}
	}
	return refs, err
}

// ReplaceRefs creates one ref and deletes others, all or nothing.
func (r *Repo) ReplaceRefs(create CommitRef, remove []string) error {
	script := fmt.Sprintf("create %s %s\n", create.Name, create.Commit)
	for _, name := range remove {
		script += "delete " + name + "\n"
	}
	_, err := r.runWithInput(script, "update-ref", "--stdin")
	return err
}
