package git

import (
	"slices"
	"strings"
)

// renameDepth is how many commits back a rename is looked for. A lint must not
// walk a long history for the sake of a suggestion.
const renameDepth = "500"

// Rename is a file's move.
type Rename struct{ From, To string }

// StagedRenames returns the renames that the next commit would make.
func (r *Repo) StagedRenames() ([]Rename, error) {
	out, err := r.run("diff-index", "--cached", "--find-renames", "--diff-filter=R", "--name-status", "-z", "HEAD", "--")
	return parseRenames(out), err
}

// RecentRenames returns, newest first, the renames in those recent commits that
// changed one of the paths.
func (r *Repo) RecentRenames(paths []string) ([]Rename, error) {
	out, err := r.run(slices.Concat(historyCommand("log", "--no-show-signature", "--format=", "--full-diff",
		"--find-renames", "--diff-filter=R", "--name-status", "-z", "--ignore-missing", "HEAD", "^HEAD~"+renameDepth, "--"), paths)...)
	return parseRenames(out), err
}

func parseRenames(out string) []Rename {
	var renames []Rename
	for fields := splitNUL(out); len(fields) >= 3 && strings.HasPrefix(fields[0], "R"); fields = fields[3:] {
		renames = append(renames, Rename{From: fields[1], To: fields[2]})
	}
	return renames
}
