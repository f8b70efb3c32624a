package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// maxMoves is more moves of HEAD than one turn of an agent makes.
const maxMoves = "200"

// Move is one entry in the reflog of HEAD or of a branch.
type Move struct {
	Commit string
	// Committed means that the commit was made here, not checked out, pulled or rebased.
	Committed   bool
	RenamedFrom string // the branch's earlier name, if the move was a rename

	switchedFrom string // what was checked out before, if the move was a checkout
	time         time.Time
}

// HeadMoves lists the latest moves of this worktree's HEAD, newest first.
func (r *Repo) HeadMoves() ([]Move, error) { return r.reflog("-n", maxMoves, "HEAD") }

// BranchReflog lists where a local branch has been, newest first.
func (r *Repo) BranchReflog(branch string) ([]Move, error) { return r.reflog("refs/heads/" + branch) }

func (r *Repo) reflog(args ...string) ([]Move, error) {
	out, err := r.run(slices.Concat([]string{"log", "--walk-reflogs", "--no-show-signature", "--ignore-missing", "-z",
		"--date=unix", "--format=%H %gd %gs"}, args, []string{"--"})...)
	var moves []Move
	for _, record := range splitNUL(out) { // COMMIT REF@{TIME} SUBJECT
		commit, rest, _ := strings.Cut(record, " ")
		_, rest, _ = strings.Cut(rest, "@{")
		when, subject, _ := strings.Cut(rest, "} ")
		by := func(command string) bool { return strings.HasPrefix(subject, command) }
		wordAfter := func(start string) (word string) {
			if by(start) {
				word, _, _ = strings.Cut(subject[len(start):], " ")
			}
			return word
		}
		moves = append(moves, Move{
			Commit: commit, time: unixTime(when), Committed: by("commit") || by("cherry-pick") || by("revert"),
			RenamedFrom: wordAfter("Branch: renamed refs/heads/"), switchedFrom: wordAfter("checkout: moving from "),
		})
	}
	return moves, err
}

// LeftSince returns the branch that was checked out at a moment, if this worktree
// has since been switched to another commit, and otherwise "".
func (r *Repo) LeftSince(moment time.Time) (branch string) {
	if log, err := os.Stat(filepath.Join(r.Dir(), "logs", "HEAD")); err == nil && !log.ModTime().After(moment) {
		return "" // HEAD has not moved at all, so git need not be asked
	}
	moves, _ := r.HeadMoves() // with no reflog, nothing is known to be left
	movedAway := false
	for i, move := range moves {
		if !move.time.After(moment) {
			break
		}
		if move.switchedFrom != "" {
			branch = move.switchedFrom
			movedAway = movedAway || i+1 < len(moves) && moves[i+1].Commit != move.Commit
		}
	}
	if !movedAway {
		return ""
	}
	return branch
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
