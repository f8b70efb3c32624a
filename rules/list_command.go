package rules

import "github.com/agentpack/agentpack/lint"

func commandRules() []*lint.Rule { return nil }
