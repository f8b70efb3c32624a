package history

import (
	"github.com/agentpack/agentpack/internal/project"
)

// prunedCards returns those of the cards that the base once had, just as they are here. A branch
// that was squashed still holds its card, and after `tasks --prune` it would seem to add it anew.
func (r *Reader) prunedCards(p *project.Project, cards []string) []string {
	onBase, fork := r.Ancestors(r.Base.Tips...), r.Head
	for fork != nil && !onBase.Has(fork) {
		fork = fork.FirstParent()
	}
	var tips []string
	for _, tip := range r.Base.Tips {
		if tip != fork {
			tips = append(tips, tip.ID)
		}
	}
	if fork == nil || fork == r.Head || len(tips) == 0 || len(cards) == 0 {
		return nil
	}
	commits, err := p.Git.Log(append(tips, "^"+fork.ID), cards)
	r.fail(err)
	var pruned []string
	for _, commit := range commits {
		for _, change := range commit.Changes {
			if change.New == "" && hasText(p, change.Path, r.Blob(change.Old)) {
				pruned = append(pruned, change.Path)
			}
		}
	}
	return pruned
}
