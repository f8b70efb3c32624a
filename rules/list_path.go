package rules

import "github.com/agentpack/agentpack/lint"

func pathRules() []*lint.Rule { return []*lint.Rule{pathMissingRule()} }
