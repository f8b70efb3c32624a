package tasklist

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/source"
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
	file := source.New(where+":"+name, c.reader.Blob(blob))
	doc, err := markdown.Parse(file)
	if err == nil && file.Garbled() {
		err = fmt.Errorf("%s is not UTF-8 text", file.Path)
	}
	if err != nil {
		c.Unreadable = append(c.Unreadable, err)
		return Task{}, false
	}
	task = taskOf(pack.ReadCard(doc), name)
	return task, task.Status != pack.NoTask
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
	if !old.Here && (task.Updated.After(old.Updated) || hasEnded || isAsNew && isAtHome) {
		c.Tasks[i] = task
	}
}

// addStateVersions adds the tasks of STATE.md: the base's, each that another branch wrote, and the past ones.
func (c *committedFinder) addStateVersions() error {
	name, err := c.project.Resolve(c.project.StatePath())
	if err != nil {
		return err
	}
	commits, err := c.project.Git.Log(append([]string{"HEAD"}, c.baseTips...), []string{name})
	if err != nil {
		return err
	}
	var past []string // blobs, newest first
	isPast := map[string]bool{"": true}
	for _, commit := range commits {
		for _, change := range commit.Changes {
			if !isPast[change.New] {
				past, isPast[change.New] = append(past, change.New), true
			}
		}
	}
	for _, b := range c.branches {
		blob := c.reader.Object(b.commit + ":" + name).ID
		isBase := b.short == c.baseName && b.short != c.current.Branch
		if blob == "" || isPast[blob] && (!isBase || c.isReplacedOnBase(blob, b, name, past)) {
			continue
		}
		if task, ok := c.read(blob, c.project.StatePath(), b.name); ok {
			// One branch has one task in STATE.md, and one task may be on several branches.
			c.put(task, b, func(t Task) bool {
				isSameTask := t.Goal == task.Goal && t.writtenOn == task.writtenOn
				return t.File == task.File && (isSameTask || t.foundOn == b.short)
			})
		}
	}
	if c.withPast {
		c.addEnded(past)
	}
	return nil
}

// isReplacedOnBase reports whether another copy of the base has a later STATE.md, as
// origin/main has while main is not pulled.
func (c *committedFinder) isReplacedOnBase(blob string, on branch, name string, past []string) bool {
	return slices.ContainsFunc(c.branches, func(other branch) bool {
		if other.short != on.short {
			return false
		}
		i := slices.Index(past, c.reader.Object(other.commit+":"+name).ID)
		return i >= 0 && i < slices.Index(past, blob)
	})
}

// addEnded adds each version of STATE.md that closed a task. A task that was finished twice counts once.
func (c *committedFinder) addEnded(versions []string) {
	listed := slices.Clone(c.Tasks)
	var newer Task
	for _, blob := range versions {
		task, ok := c.read(blob, c.project.StatePath(), "history")
		isRepeat := func(t Task) bool { return t.File == task.File && t.Status.Ended() && t.Goal == task.Goal }
		if ok && task.Status.Ended() && !isRepeat(newer) {
			if i := slices.IndexFunc(listed, isRepeat); i >= 0 {
				listed = slices.Delete(listed, i, i+1)
			} else {
				c.Tasks = append(c.Tasks, task)
			}
		}
		newer = task
	}
}

// addBranchCards adds the files of tasks/: those in the work tree, on other branches and on the base.
func (c *committedFinder) addBranchCards() error {
	p := c.project
	commits, err := p.Git.Log(c.baseTips, []string{p.TasksDir()})
	if err != nil {
		return err
	}
	landed := map[string]string{} // each card's newest blob on the base; empty once it is pruned
	var order []string
	for _, commit := range commits {
		for _, change := range commit.Changes {
			if _, seen := landed[change.Path]; !seen && isCard(p, change.Path) {
				landed[change.Path], order = change.New, append(order, change.Path)
			}
		}
	}
	isNew := func(name string) bool { _, seen := landed[name]; return !seen && isCard(p, name) }
	if err := c.addUnlanded(isNew); err != nil || !c.withPast {
		return err
	}
	for _, name := range order {
		if landed[name] == "" || name == c.current.Path {
			continue
		}
		if task, ok := c.read(landed[name], name, c.baseName); ok {
			task.Status, task.Landed = max(task.Status, pack.Finished), true
			c.Tasks = append(c.Tasks, task)
		}
	}
	return nil
}

func (c *committedFinder) addUnlanded(isNew func(string) bool) error {
	p := c.project
	tree, err := p.Tree()
	if err != nil {
		return err
	}
	for _, file := range tree.Under(p.TasksDir()) {
		if isNew(file.Path) && file.Path != c.current.Path {
			c.addFile(file.Path)
		}
	}
	var commits []string
	for _, b := range c.branches {
		commits = append(commits, b.commit)
	}
	tips, err := p.Git.AddedSince(c.baseTips[0], p.TasksDir(), commits)
	added := map[string][]git.Change{}
	for _, tip := range tips {
		added[tip.ID] = tip.Changes
	}
	for _, b := range c.branches {
		for _, file := range added[b.commit] {
			if !isNew(file.Path) {
				continue
			}
			if task, ok := c.read(file.New, file.Path, b.name); ok {
				c.put(task, b, func(t Task) bool { return t.File == task.File })
			}
		}
	}
	return err
}
