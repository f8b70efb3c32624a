package rules

import (
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/lint"
)

// readCard returns this branch's card, or nil if it is not selected or another rule
// reports it: as absent, unreadable or in conflict.
func readCard(pass *lint.Pass) *pack.Card {
	state := pass.State()
	if state == nil || !pass.Selected(state.Path) {
		return nil
	}
	card, err := pack.CardOf(pass.Project, state.Document)
	if err != nil || card.Conflicted {
		return nil
	}
	return card
}
