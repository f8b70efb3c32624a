package rules

import "github.com/agentpack/agentpack/lint"

func historyRules() []*lint.Rule {
	return []*lint.Rule{timestampOutdated(), stateStale(), decisionRewritten(), historyUnavailable()}
}
