package rules

import (
	"strings"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/lint"
)

func decisionMalformed() *lint.Rule {
	return &lint.Rule{
		Name:         "decision-malformed",
		Summary:      "A decision that is not yet sealed lacks a date, a title or a field",
		Severity:     lint.Error,
		NeedsHandoff: true,
		Check:        checkDecisionForm,
	}
}

func checkDecisionForm(pass *lint.Pass) {
	doc := pass.Decisions()
	if doc == nil || !pass.Selected(doc.Path) {
		return
	}
	language := pack.LanguageOf(doc.Document)
	for _, entry := range pack.ReadLog(doc.Document).InOurFormat() {
		lacks := whatEntryLacks(entry, language)
		// A sealed entry may not be mended, and damage to one is decision-rewritten's.
		if len(lacks) > 0 && !isSealed(pass, entry) {
			pass.Report(lint.Diagnostic{
				File: doc.File, Range: entry.Head, Message: "this decision lacks " + strings.Join(lacks, ", "),
				Help: "write `## YYYY-MM-DD Title` with Choice, Rejected, Reason and Revisit if (\"None\" is valid), or let `agentpack decide` write it",
			})
		}
	}
}

func whatEntryLacks(entry *pack.Entry, language pack.Language) []string {
	var lacks []string
	if entry.Kind != pack.Dated {
		lacks = append(lacks, "a date")
	} else if entry.Title == "" {
		lacks = append(lacks, "a title")
	}
	for _, field := range entry.Lacks() {
		lacks = append(lacks, field.Label(language))
	}
	return lacks
}

type sealedNamesKey struct{ base string }

// isSealed is false when there is no history to ask; the history rules say why.
func isSealed(pass *lint.Pass, entry *pack.Entry) bool {
	names, _ := project.Memo(pass.Project, sealedNamesKey{pass.Base}, func() (map[string]bool, error) {
		entries, err := history.SealedEntries(pass.Project, pass.Base)
		names := make(map[string]bool, len(entries))
		for _, sealed := range entries {
			names[sealed.Name()] = true
		}
		return names, err
	})
	return names[entry.Name()]
}
