package rules

import (
	"github.com/agentpack/agentpack/internal/secret"
	"github.com/agentpack/agentpack/lint"
)

func secretExposed() *lint.Rule {
	return &lint.Rule{
		Name:     "secret",
		Summary:  "A credential is written in a file that agents load",
		Severity: lint.Error,
		CheckFile: func(pass *lint.Pass, doc *lint.Document) {
			help := "revoke it, then name the environment variable that holds it instead"
			if doc.Role == lint.Decisions {
				help += "; if the entry is sealed, also record the edit with `agentpack decide --amends`"
			}
			for _, match := range secret.Find(doc.Text) {
				message := "a credential is exposed: " + match.Kind
				pass.Report(lint.Diagnostic{File: doc.File, Range: match.Range, Message: message, Help: help})
			}
		},
	}
}
