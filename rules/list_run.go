package rules

import "github.com/agentpack/agentpack/lint"

func runRules() []*lint.Rule { return []*lint.Rule{commandFailed(), evidenceStale()} }
