package rules

import "github.com/agentpack/agentpack/lint"

func agentRules() []*lint.Rule {
	return []*lint.Rule{sizeBudgetRule(), sizeNearBudgetRule(), agentsNotLoadedRule(), importBrokenRule(), stateUnlinkedRule()}
}
