package rules

import (
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/lint"
)

// onCards makes a check of each card: this branch's and, in a team pack, STATE.md too.
// One in conflict is left to conflict-marker, since its text is no one's.
func onCards(check func(*lint.Pass, *pack.Card)) func(*lint.Pass, *lint.Document) {
	return func(pass *lint.Pass, doc *lint.Document) {
		if doc.Role == lint.State && len(doc.LeftConflicts()) == 0 {
			check(pass, pack.ReadCard(doc.Document))
		}
	}
}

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
