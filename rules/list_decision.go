package rules

import "github.com/agentpack/agentpack/lint"

func decisionRules() []*lint.Rule { return []*lint.Rule{decisionMalformed(), decisionConflict()} }
