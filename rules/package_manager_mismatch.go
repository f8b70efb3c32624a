package rules

import (
	"github.com/agentpack/agentpack/internal/refs/commands"
	"github.com/agentpack/agentpack/lint"
)

func packageManagerMismatch() *lint.Rule {
	return &lint.Rule{
		Name:     "package-manager-mismatch",
		Summary:  "A document installs with one package manager, and the project is locked to another",
		Severity: lint.Warning,
		CheckFile: func(pass *lint.Pass, doc *lint.Document) {
			if doc.Role == lint.State || doc.Role == lint.Decisions {
				return
			}
			for _, problem := range commands.ManagerMismatches(pass.Project, doc.Document, doc.Names) {
				pass.Report(commandFinding(problem))
			}
		},
	}
}
