package rules

import "github.com/agentpack/agentpack/lint"

// suppressionUnused has no check of its own: only the runner knows what each
// comment silenced.
func suppressionUnused() *lint.Rule {
	return &lint.Rule{
		Name:     lint.SuppressionUnused,
		Summary:  "A suppression silences nothing or gives no reason",
		Severity: lint.Warning,
	}
}
