package rules

import (
	"github.com/agentpack/agentpack/internal/handoff"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/lint"
)

type cardKey struct{}

// readCard reads STATE.md once for all rules. It is nil if the file is absent,
// unreadable or not selected.
func readCard(pass *lint.Pass) *handoff.Card {
	state := pass.State()
	if state == nil || !pass.Selected(state.Path) {
		return nil
	}
	card, _ := project.Memo(pass.Project, cardKey{}, func() (*handoff.Card, error) { return handoff.ReadCard(state.Document), nil })
	return card
}
