package tasklist

import (
	"path"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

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

// isCard tells a card from the other files that people keep in tasks/.
func isCard(p *project.Project, name string) bool {
	return path.Dir(name) == p.TasksDir() && history.IsCardName(path.Base(name))
}
