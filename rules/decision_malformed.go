package rules

import (
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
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
	catalog := decisionsUnderCheck(pass)
	if catalog == nil {
		return
	}
	languages := map[*markdown.Document]pack.Language{} // telling one takes a pass over the whole file
	for _, entry := range catalog.InOurFormat() {
		// A sealed entry may not be completed, and damage to one is decision-rewritten's.
		// In a merge conflict, git gives the lines that two entries share to only one of them.
		isLacking := len(whatEntryLacks(entry, pack.English)) > 0
		if isLacking && len(entry.Doc.LeftConflicts()) == 0 && !isSealed(pass, entry) {
			if _, isKnown := languages[entry.Doc]; !isKnown {
				languages[entry.Doc] = pack.LanguageOf(entry.Doc)
			}
			lacks := whatEntryLacks(entry, languages[entry.Doc])
			pass.Report(lint.Diagnostic{
				File: entry.Doc.File, Range: entry.Head, Message: "this decision lacks " + strings.Join(lacks, ", "),
				Help: "write `## YYYY-MM-DD Title` with Choice, Rejected, Reason and Revisit if (\"None\" is valid), " +
					"or let `agentpack decide` write it",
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
