package git

import (
	"strings"
	"time"
)

// maxMoves is more moves of HEAD than one turn of an agent makes.
const maxMoves = "200"

// Move is one entry in the reflog of HEAD.
type Move struct {
	To string
	// Committed means that the commit was made here, not checked out, pulled or rebased.
	Committed bool
}

// HeadMoves lists the latest moves of this worktree's HEAD, newest first.
func (r *Repo) HeadMoves() ([]Move, error) {
	out, err := r.run("log", "--walk-reflogs", "--no-show-signature", "--ignore-missing", "-z",
		"-n", maxMoves, "--format=%H %gs", "HEAD", "--")
	var moves []Move
	for _, record := range splitNUL(out) {
		to, subject, _ := strings.Cut(record, " ")
		by := func(command string) bool { return strings.HasPrefix(subject, command) }
		moves = append(moves, Move{to, by("commit") || by("cherry-pick") || by("revert")})
	}
	return moves, err
}

// HeadTime is when HEAD was committed.
func (r *Repo) HeadTime() (time.Time, error) {
	out, err := r.run("log", "-1", "--no-show-signature", "--format=%ct", "HEAD", "--")
	if err != nil {
		return time.Time{}, err
	}
	return unixTime(strings.TrimSpace(out)), nil
}

// FilesChangedBy lists the paths that each of the commits changes. A merge changes none.
func (r *Repo) FilesChangedBy(commits []string) ([]string, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	out, err := r.runWithInput(strings.Join(commits, "\n")+"\n",
		"diff-tree", "--stdin", "--root", "-r", "-z", "--name-only", "--no-commit-id")
	return splitNUL(out), err
}
