package rules

import "github.com/agentpack/agentpack/lint"

func commandRules() []*lint.Rule {
	return []*lint.Rule{testCommandMissing(), commandBroken(), commandMasksFailure(), packageManagerMismatch()}
}
