package rules

import "github.com/agentpack/agentpack/lint"

func cardRules() []*lint.Rule { return nil }
