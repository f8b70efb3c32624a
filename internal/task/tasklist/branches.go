package tasklist

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/history"
)

// branch is a local or a remote-tracking branch.
type branch struct {
	name   string // as in "origin/fix"
	short  string // without the remote
	commit string
}

// branches lists the local branches before the remote-tracking ones.
func branches(repo *git.Repo) ([]branch, error) {
	tips, err := repo.Tips("refs/heads", "refs/remotes")
	var all []branch
	for _, ref := range slices.Sorted(maps.Keys(tips)) {
		name, isLocal := strings.CutPrefix(ref, "refs/heads/")
		short := name
		if !isLocal {
			name = strings.TrimPrefix(ref, "refs/remotes/")
			_, short, _ = strings.Cut(name, "/")
		}
		if short != "HEAD" {
			all = append(all, branch{name, short, tips[ref]})
		}
	}
	return all, err
}

// committedFinder adds what git holds to what the work tree does.
type committedFinder struct {
	*finder
	reader   *history.Reader
	branches []branch
	baseName string
	baseTips []string
	withPast bool
}

func (f *finder) addCommitted(withPast bool) error {
	h, err := history.Open(f.project, "")
	if history.IsUnreadable(err) { // without the base, no card can be told from one that was merged
		if !history.IsAbsent(err) {
			f.Unreadable = append(f.Unreadable, fmt.Errorf("other branches are left out: %w", err))
		}
		return nil
	}
	if err != nil {
		return err
	}
	c := &committedFinder{finder: f, reader: h.Reader(), baseName: h.Base.Name, withPast: withPast}
	for _, tip := range append(slices.Clone(h.Base.Tips), h.Base.MergeBase) {
		c.baseTips = append(c.baseTips, tip.ID)
	}
	if c.branches, err = branches(f.project.Git); err == nil {
		err = c.addStateVersions()
	}
	if err == nil && f.project.Config.Team {
		err = c.addBranchCards()
	}
	return cmp.Or(err, c.reader.Close())
}

// read returns the task in a blob. ok is false if there is none.
func (c *committedFinder) read(blob, name, where string) (task Task, ok bool) {
	return c.parse(c.reader.Blob(blob), name, where)
}

// put adds a task, or lets it stand in for an older copy of itself. Stamps give only
// the minute, so of two that are as new, one that has ended wins, then one that is
// on the branch that it names. This branch's own card always stays.
func (c *committedFinder) put(task Task, on branch, isCopy func(Task) bool) {
	task.Branch, task.foundOn = on.name, on.short
	i := slices.IndexFunc(c.Tasks, isCopy)
	if i < 0 {
		c.Tasks = append(c.Tasks, task)
		return
	}
	old := c.Tasks[i]
	isAtHome := task.writtenOn == on.short && old.foundOn != on.short
	isAsNew := task.Updated.Equal(old.Updated)
	hasEnded := isAsNew && task.Status.Ended() && !old.Status.Ended() && task.Goal == old.Goal
	if wins := task.Updated.After(old.Updated) || hasEnded || isAsNew && isAtHome; wins && !old.Here {
		c.Tasks[i] = task
	}
}
