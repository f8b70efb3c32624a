package git

import (
	"slices"
	"strings"
)

// AddedSince returns each of the commits that has files under dir which base
// lacks, with those files as its changes. It takes one process for them all.
func (r *Repo) AddedSince(base, dir string, commits []string) ([]Commit, error) {
	var input strings.Builder
	for _, id := range commits {
		input.WriteString(id + " " + base + "\n")
	}
	args := slices.Concat(historyCommand("diff-tree", "--stdin", "--diff-filter=A"), commitFormat())
	return r.commits(input.String(), append(args, "--", dir), nil)
}
