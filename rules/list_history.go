package rules

import "github.com/agentpack/agentpack/lint"

func historyRules() []*lint.Rule { return nil }
