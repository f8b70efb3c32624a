package rules

import (
	"fmt"
	"slices"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/toolchain"
	"github.com/agentpack/agentpack/lint"
	"github.com/agentpack/agentpack/scaffold"
)

func testCommandMissing() *lint.Rule {
	return &lint.Rule{
		Name:         "test-command-missing",
		Summary:      "AGENTS.md gives no test command that runs, or STATE.md gives prose in place of one",
		Severity:     lint.Error,
		NeedsHandoff: true,
		Check: func(pass *lint.Pass) {
			checkAgentsTestCommand(pass)
			checkCardTestCommand(pass)
		},
	}
}

func checkAgentsTestCommand(pass *lint.Pass) {
	doc := pass.Agents()
	if doc == nil || !pass.Selected(doc.Path) {
		return
	}
	outline := pack.ReadAgents(doc.Document)
	part, ok := outline.Find(pack.Commands)
	if !ok || !outline.HasContent(part) {
		return // section-missing says so
	}
	if slices.ContainsFunc(outline.TestCommands(),
		func(w pack.Written) bool { return shell.IsMeantAsCommand(w.Text) }) {
		return
	}
	d := lint.Diagnostic{File: doc.File, Range: part.Heading.Range,
		Message: "there is no test command, so an agent cannot check its work"}
	if value, ok := outline.Fields(part).Get(pack.TestCommand); ok && value.Range.Len() > 0 {
		if holdsBlank(doc.Document, value.Range) {
			return
		}
		d.Range = source.Range{Start: value.Range.Start, End: min(value.Range.End, doc.LineAt(value.Range.Start).End)}
	}
	language := pack.LanguageOf(doc.Document)
	label := "- " + pack.TestCommand.Label(language) + language.Colon()
	// It is an error only where init would have had a command to write.
	found := scaffold.TestCommands(pass.Project)
	if len(found) > 0 && toolchain.Detect(pass.Project, pass.Project.PackDir).HasTests {
		d.Help = fmt.Sprintf("write %q under %q", label+pack.CodeSpan(found[0]), part.Heading.Text)
	} else {
		d.Severity = lint.Warning
		d.Help = fmt.Sprintf("once the project has a way to run tests, write %q under %q", label+"`COMMAND`",
			part.Heading.Text)
	}
	pass.Report(d)
}

func checkCardTestCommand(pass *lint.Pass) {
	card := readCard(pass)
	if card == nil {
		return
	}
	written, ok := card.TestCommand()
	if !ok || shell.IsMeantAsCommand(written.Text) || holdsBlank(card.Doc, written.Range) {
		return
	}
	d := lint.Diagnostic{
		File:    card.Doc.File,
		Range:   written.Range,
		Message: "this is not a command, so the next agent cannot run the test again",
		Help:    "write the exact command that was run, or run `agentpack handoff`",
	}
	if !toolchain.Detect(pass.Project, pass.Project.PackDir).HasTests {
		d.Severity = lint.Warning
	}
	pass.Report(d)
}

// holdsBlank leaves a template blank to the placeholder rule.
func holdsBlank(doc *markdown.Document, r source.Range) bool {
	return len(pack.Blanks(doc, source.Range{Start: doc.LineAt(r.Start).Start, End: doc.LineAt(r.End).End})) > 0
}
