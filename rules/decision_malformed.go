package rules

import (
	"strings"

	"github.com/agentpack/agentpack/internal/decision"
	"github.com/agentpack/agentpack/internal/handoff"
	"github.com/agentpack/agentpack/internal/history"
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
	log, err := decision.ReadLog(pass.Project, doc.Path)
	if err != nil {
		pass.Fail(err)
		return
	}
	language := handoff.LanguageOf(doc.Document)
	var sealed map[string]bool
	for _, entry := range log.InOurFormat() {
		lacks := whatEntryLacks(entry, language)
		if len(lacks) == 0 {
			continue
		}
		if sealed == nil {
			sealed = sealedNames(pass)
		}
		// A sealed entry may not be mended, and damage to one is decision-rewritten's.
		if !sealed[entry.Name()] {
			pass.Report(lint.Diagnostic{
				File: doc.File, Range: entry.Head, Message: "this decision lacks " + strings.Join(lacks, ", "),
				Help: "write `## YYYY-MM-DD Title` with Choice, Rejected, Reason and Revisit if (\"None\" is valid), or let `agentpack decide` write it",
			})
		}
	}
}

func whatEntryLacks(entry *handoff.Entry, language handoff.Language) []string {
	var lacks []string
	if entry.Kind != handoff.Dated {
		lacks = append(lacks, "a date")
	} else if entry.Title == "" {
		lacks = append(lacks, "a title")
	}
	for _, field := range entry.Lacks() {
		lacks = append(lacks, field.Label(language))
	}
	return lacks
}

// sealedNames is empty when there is no history to ask; the history rules say why.
func sealedNames(pass *lint.Pass) map[string]bool {
	entries, _ := history.SealedEntries(pass.Project, pass.Base)
	names := make(map[string]bool, len(entries))
	for _, entry := range entries {
		names[entry.Name()] = true
	}
	return names
}
