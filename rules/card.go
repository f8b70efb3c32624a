package rules

import (
	"github.com/agentpack/agentpack/internal/handoff"
	"github.com/agentpack/agentpack/lint"
)

// readCard returns STATE.md, or nil if it is absent, unreadable or not selected.
func readCard(pass *lint.Pass) *handoff.Card {
	state := pass.State()
	if state == nil || !pass.Selected(state.Path) {
		return nil
	}
	return handoff.ReadCard(state.Document)
}
