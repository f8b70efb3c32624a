package rules

import (
	"fmt"
	"strings"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/handoff"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/lint"
	"github.com/agentpack/agentpack/scaffold"
)

func sectionMissing() *lint.Rule {
	return &lint.Rule{
		Name:         "section-missing",
		Summary:      "A required section of the root AGENTS.md or of STATE.md is absent or empty",
		Severity:     lint.Error,
		Fixable:      true,
		NeedsHandoff: true,
		CheckFile: func(pass *lint.Pass, doc *lint.Document) {
			switch doc.Role {
			case lint.RootAgents:
				checkSections(pass, handoff.ReadAgents(doc.Document), handoff.AgentsSections())
			case lint.State:
				checkSections(pass, handoff.ReadCard(doc.Document).Outline, handoff.RequiredCardSections())
			}
		},
	}
}

func checkSections(pass *lint.Pass, outline handoff.Outline, required []handoff.Section) {
	missing := outline.Missing(required)
	if len(missing) == 0 {
		return
	}
	doc, language := outline.Doc, handoff.LanguageOf(outline.Doc)
	at := opening(doc)
	var absent, empty []string
	for _, section := range missing {
		title := fmt.Sprintf("%q", section.Title(language))
		if part, found := outline.Find(section); !found {
			absent = append(absent, title)
		} else if empty = append(empty, title); len(missing) == 1 {
			at = part.Heading.Range
		}
	}
	var faults []string
	if len(absent) > 0 {
		faults = append(faults, "absent: "+strings.Join(absent, ", "))
	}
	if len(empty) > 0 {
		faults = append(faults, "empty: "+strings.Join(empty, ", "))
	}
	pass.Report(lint.Diagnostic{
		File: doc.File, Range: at,
		Message: "required sections are " + strings.Join(faults, "; "),
		Help:    fmt.Sprintf("write them, with %q where there is nothing to say", language.Pick("None", "无")),
		Fixes:   addSections(pass, outline, language, missing),
	})
}

// addSections is not safe if the new text would push the file over the budget,
// or land inside a conflict.
func addSections(pass *lint.Pass, outline handoff.Outline, language handoff.Language, missing []handoff.Section) []lint.Fix {
	edits := scaffold.AddSections(pass.Project, language, outline, missing)
	if len(edits) == 0 {
		return nil
	}
	doc := outline.Doc
	safe := len(source.Apply(doc.Text, edits)) <= agent.Budget && len(doc.LeftConflicts()) == 0
	return []lint.Fix{{Title: "Add the missing sections", Safe: safe, File: doc.File, Edits: edits}}
}

// opening is where a finding about a whole file is shown: its first heading.
func opening(doc *markdown.Document) source.Range {
	if len(doc.Headings) > 0 {
		return doc.Headings[0].Range
	}
	return doc.Line(1)
}
