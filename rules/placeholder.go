package rules

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/handoff"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/lint"
)

func placeholder() *lint.Rule {
	return &lint.Rule{
		Name:         "placeholder",
		Summary:      "A template blank is left as a value in a required section",
		Severity:     lint.Error,
		NeedsHandoff: true,
		CheckFile: func(pass *lint.Pass, doc *lint.Document) {
			switch doc.Role {
			case lint.RootAgents:
				checkBlanks(pass, handoff.ReadAgents(doc.Document), handoff.AgentsSections())
			case lint.State:
				checkBlanks(pass, readCard(pass).Outline, handoff.RequiredCardSections())
			}
		},
	}
}

func checkBlanks(pass *lint.Pass, outline handoff.Outline, required []handoff.Section) {
	doc := outline.Doc
	for _, part := range outline.Parts {
		if !slices.Contains(required, part.Section) {
			continue
		}
		blanks := handoff.Blanks(doc, part.Body)
		if part.Section == handoff.LastTest {
			if result, ok := outline.Fields(part).Get(handoff.Result); ok {
				blanks = append(blanks, result.BlanksWithin()...) // as in "<N> passed, <M> failed"
			}
		}
		for _, blank := range blanks {
			if part.Exact || isFieldValue(outline, part, blank) {
				pass.Report(lint.Diagnostic{
					File: doc.File, Range: blank,
					Message: "the blank " + strings.Trim(doc.Slice(blank), "`") + " was never filled in",
					Help:    `write the real value, or "` + handoff.LanguageOf(doc).Pick("None", "无") + `"`,
				})
			}
		}
	}
}

// isFieldValue is the stricter test for a section under another name: it was not
// made from a template, and a line such as "Format: <type>" describes a pattern.
func isFieldValue(outline handoff.Outline, part handoff.Part, blank source.Range) bool {
	return outline.Doc.Slice(blank) == strings.TrimLeft(outline.Text(part), "-*+ ") ||
		slices.ContainsFunc(outline.Fields(part), func(v handoff.Value) bool { return v.Range.Start == blank.Start })
}
