package recovery

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentpack/agentpack/internal/agent/transcript"
	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

// changedFiles reports whether a run wrote to the worktree after the card.
func changedFiles(p *project.Project, card *pack.Card, run *transcript.Run, after time.Time) bool {
	edits := editsOf(p, run)
	if card != nil && edits[card.Doc.Path].After(after) { // it handed off by hand
		after = edits[card.Doc.Path]
	}
	for _, at := range edits {
		if at.After(after) {
			return true
		}
	}
	return commandChangedFiles(p, run, after)
}

// editsOf gives a run's edits inside the worktree, by project path.
func editsOf(p *project.Project, run *transcript.Run) map[string]time.Time {
	edits := map[string]time.Time{}
	for file, at := range run.Edits {
		if name, err := p.Rel(file); err == nil {
			edits[name] = at
		}
	}
	return edits
}

// commandChangedFiles goes by the time of each uncommitted file, since no transcript says what a command wrote.
func commandChangedFiles(p *project.Project, run *transcript.Run, after time.Time) bool {
	const clockLag = 50 * time.Millisecond // of files' times, behind the clock that a client reads
	if len(run.Commands) == 0 || run.Commands[len(run.Commands)-1].End.Before(after) {
		return false
	}
	return slices.ContainsFunc(uncommitted(p), func(file git.DirtyFile) bool {
		at := modifiedAt(p.Abs(file.Path))
		during := func(c transcript.Span) bool { return at.Add(clockLag).After(c.Start) && !at.After(c.End) }
		return at.After(after) && slices.ContainsFunc(run.Commands, during)
	})
}

// isLeftBehind reports whether the run was on another branch, and none of its edits came along to this one.
func isLeftBehind(p *project.Project, run *transcript.Run) bool {
	if p.Git == nil {
		return false
	}
	if branch := p.Git.LeftSince(run.EndedAt); branch == "" || branch == p.Git.Branch() {
		return false
	}
	edits := editsOf(p, run)
	return !slices.ContainsFunc(uncommitted(p), func(file git.DirtyFile) bool { return !edits[file.Path].IsZero() })
}

// uncommitted asks git once, however many runs are judged. A failure is for the brief's own status to report.
func uncommitted(p *project.Project) []git.DirtyFile {
	type key struct{}
	files, _ := project.MemoSaved(p, key{}, func() ([]git.DirtyFile, error) {
		if p.Git == nil {
			return nil, nil
		}
		status, err := p.Git.WorkStatus(p.PackDir)
		if err != nil {
			return nil, err
		}
		return status.Files, nil
	})
	return files
}

// modifiedAt is a file's time or, for one that was deleted, its folder's.
func modifiedAt(name string) time.Time {
	for ; name != filepath.Dir(name); name = filepath.Dir(name) {
		if info, err := os.Lstat(name); err == nil {
			return info.ModTime()
		}
	}
	return time.Time{}
}
