package rules

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/pack"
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
				checkBlanks(pass, pack.ReadAgents(doc.Document), pack.AgentsSections())
			case lint.State:
				checkBlanks(pass, pack.ReadCard(doc.Document).Outline, pack.RequiredCardSections())
			}
		},
	}
}

func checkBlanks(pass *lint.Pass, outline pack.Outline, required []pack.Section) {
	doc := outline.Doc
	for _, part := range outline.Parts {
		if !slices.Contains(required, part.Section) {
			continue
		}
		blanks := pack.Blanks(doc, part.Body)
		if part.Section == pack.LastTest {
			if result, ok := outline.Fields(part).Get(pack.Result); ok {
				blanks = append(blanks, result.BlanksWithin()...) // as in "<N> passed, <M> failed"
			}
		}
		for _, blank := range blanks {
			if part.Exact || isFieldValue(outline, part, blank) {
				pass.Report(lint.Diagnostic{
					File: doc.File, Range: blank,
					Message: "the blank " + strings.Trim(doc.Slice(blank), "`") + " was never filled in",
					Help:    `write the real value, or "` + pack.LanguageOf(doc).Pick("None", "无") + `"`,
				})
			}
		}
	}
}

// isFieldValue is the stricter test for a section under another name: it was not
// made from a template, and a line such as "Format: <type>" describes a pattern.
func isFieldValue(outline pack.Outline, part pack.Part, blank source.Range) bool {
	return outline.Doc.Slice(blank) == strings.TrimLeft(outline.Text(part), "-*+ ") ||
		slices.ContainsFunc(outline.Fields(part), func(v pack.Value) bool { return v.Range.Start == blank.Start })
}
