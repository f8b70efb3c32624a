package rules

import "github.com/agentpack/agentpack/lint"

func agentRules() []*lint.Rule { return nil }
