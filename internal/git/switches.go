package git

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// LeftSince returns the branch that was checked out at a moment, if this worktree
// has since been switched to another commit, and otherwise "".
func (r *Repo) LeftSince(moment time.Time) (branch string) {
	if log, err := os.Stat(filepath.Join(r.Dir(), "logs", "HEAD")); err == nil && !log.ModTime().After(moment) {
		return "" // HEAD has not moved at all, so git need not be asked
	}
	out, _ := r.run("log", "--walk-reflogs", "--no-show-signature", "--ignore-missing", "-z", "-n", maxMoves,
		"--date=unix", "--format=%H %gd %gs", "HEAD", "--") // with no reflog, nothing is known to be left
	records, movedAway := splitNUL(out), false
	for i, record := range records {
		commit, rest, _ := strings.Cut(record, " HEAD@{")
		when, subject, _ := strings.Cut(rest, "} ")
		if !unixTime(when).After(moment) {
			break
		}
		if names, ok := strings.CutPrefix(subject, "checkout: moving from "); ok {
			branch, _, _ = strings.Cut(names, " ")
			movedAway = movedAway || i+1 < len(records) && !strings.HasPrefix(records[i+1], commit)
		}
	}
	if !movedAway {
		return ""
	}
	return branch
}
