package tasklist

import (
	"fmt"
	"slices"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/task/replaced"
)

// addStateVersions adds the tasks of STATE.md: the base's, each that another branch wrote, and the past ones.
func (c *committedFinder) addStateVersions() error {
	name, err := c.project.Resolve(c.project.StatePath())
	if err != nil {
		return err
	}
	h := c.reader.History
	shared := h.Ancestors(append([]*history.Commit{h.Head}, h.Base.Tips...)...)
	var past []string // blobs, newest first
	isPast := map[string]bool{"": true}
	for _, commit := range slices.Backward(h.Order) {
		for _, change := range commit.Changes {
			if shared.Has(commit) && change.Path == name && !isPast[change.New] {
				past, isPast[change.New] = append(past, change.New), true
			}
		}
	}
	for _, b := range c.branches {
		blob := c.reader.Object(b.commit + ":" + name).ID
		isBase := b.short == c.baseName && b.short != c.current.Branch
		isInherited := isPast[blob] && (!isBase || c.isReplacedOnBase(blob, b, name, past))
		if blob == "" || isInherited {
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

// addReplaced adds the tasks that ended and were cleared away before any commit held them.
func (f *finder) addReplaced() {
	name, _ := f.project.Resolve(f.project.StatePath()) // reading the card has reported a failure
	texts, err := replaced.Versions(f.project, name)
	if err != nil {
		f.Unreadable = append(f.Unreadable, fmt.Errorf("tasks that were never committed may be left out: %w", err))
	}
	for _, text := range texts {
		task, ok := f.parse(text, f.project.StatePath(), "replaced")
		isSame := func(t Task) bool { return t.Goal == task.Goal && t.Updated.Equal(task.Updated) }
		if ok && task.Status.Ended() && !slices.ContainsFunc(f.Tasks, isSame) {
			f.Tasks = append(f.Tasks, task)
		}
	}
}
