package rules

import (
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/lint"
)

// readCard returns STATE.md, or nil if it is absent, unreadable or not selected.
func readCard(pass *lint.Pass) *pack.Card {
	state := pass.State()
	if state == nil || !pass.Selected(state.Path) {
		return nil
	}
	return pack.ReadCard(state.Document)
}
