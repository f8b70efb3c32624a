package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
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
				checkSections(pass, pack.ReadAgents(doc.Document), pack.AgentsSections())
			case lint.State:
				checkSections(pass, pack.ReadCard(doc.Document).Outline, pack.RequiredCardSections())
			}
		},
	}
}

func checkSections(pass *lint.Pass, outline pack.Outline, required []pack.Section) {
	missing := outline.Missing(required)
	if len(missing) == 0 {
		return
	}
	doc, language := outline.Doc, pack.LanguageOf(outline.Doc)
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
	message := "required sections are " + strings.Join(faults, "; ")
	finding := lint.Diagnostic{File: doc.File, Range: at, Message: message}
	if line, help := lostHeading(outline, missing); help != "" {
		finding.Range, finding.Help = line, help
	} else {
		finding.Help = fmt.Sprintf("write them, with %q where there is nothing to say", language.Pick("None", "无"))
		if missing[0].InCard() {
			finding.Help = "run `agentpack handoff`, which keeps your text; or " + finding.Help
		}
		finding.Fixes = addSections(pass, outline, language, missing)
	}
	pass.Report(finding)
}

// lostHeading finds a missing section's title that Markdown does not take for a
// heading. Adding the section again would be the wrong cure.
func lostHeading(outline pack.Outline, missing []pack.Section) (source.Range, string) {
	doc := outline.Doc
	for i, block := range doc.Blocks {
		isLastFence := block.Fenced && i == len(doc.Blocks)-1
		unclosed := isLastFence && len(block.Lines) > 0 && block.Lines[len(block.Lines)-1].End == block.Range.End
		if block.Kind != markdown.Paragraph && !unclosed {
			continue
		}
		for _, line := range block.Lines {
			title, marked := strings.CutPrefix(strings.Replace(doc.Slice(line), "＃", "#", 1), "#")
			if !marked {
				continue
			}
			if section, ok := pack.SectionNamed(title, missing[0].InCard()); !ok || !slices.Contains(missing, section) {
				continue
			}
			if unclosed {
				return doc.LineAt(block.Range.Start), "close this code fence; it holds the rest of the file"
			}
			return line, "write a plain # and a space before the title; without them this is not a heading"
		}
	}
	return source.Range{}, ""
}

// addSections is not safe if the new text would push the file over the budget,
// or land inside a conflict.
func addSections(pass *lint.Pass, outline pack.Outline, language pack.Language, missing []pack.Section) []lint.Fix {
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
