package history

import (
	"slices"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// ownsStateTask reports whether the task in a team's STATE.md is this branch's. It is if the branch
// wrote it, or if it was started on the default branch and came here without being committed there.
func (r *Reader) ownsStateTask(p *project.Project, branch string) bool {
	if holdsTaskOf(p, branch) {
		return r.differsFromBase(p, p.StatePath())
	}
	if !holdsTaskOf(p, r.Base.Name) {
		return false
	}
	card, _ := pack.LoadCard(p, p.StatePath()) // it was just read
	return !slices.ContainsFunc(append([]*Commit{r.Base.MergeBase}, r.Base.Tips...), func(c *Commit) bool {
		doc, err := markdown.Parse(source.New(card.Doc.Path, r.Object(c.ID+":"+card.Doc.Path).Content))
		return err == nil && pack.ReadCard(doc).Goal() == card.Goal()
	})
}

// holdsTaskOf reports whether STATE.md has a task that was opened on the branch, or a conflict to settle.
func holdsTaskOf(p *project.Project, branch string) bool {
	card, err := pack.LoadCard(p, p.StatePath())
	return err == nil && (card.Conflicted || card.Status() == pack.Open && card.Branch() == branch)
}
