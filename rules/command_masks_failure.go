package rules

import (
	"fmt"
	"slices"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/refs/prose"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/lint"
)

func commandMasksFailure() *lint.Rule {
	return &lint.Rule{
		Name:      "command-masks-failure",
		Summary:   "A test command exits 0 even when the tests fail",
		Severity:  lint.Warning,
		CheckFile: checkMaskedStatus,
	}
}

func checkMaskedStatus(pass *lint.Pass, doc *lint.Document) {
	for _, written := range testCommandsOf(doc) {
		mask, masked := shell.MaskedStatus(written.Text)
		// Where no handoff records the exit status, a pipe among other samples is a way to read the output.
		isForReading := mask.Cause == shell.Piped && !pass.Project.HasPack() &&
			!slices.Contains(pack.ReadAgents(doc.Document).LabelledTests(), written)
		if !masked || isForReading || !shell.IsRunnable(written.Text) || !isRecommended(doc, written) {
			continue
		}
		culprit := written.Text[mask.Range.Start:mask.Range.End]
		help := "take it out, so that the exit status is the tests' own"
		if mask.Cause == shell.Piped {
			help = "take it out, or start the command with `set -o pipefail;`"
		}
		pass.Report(lint.Diagnostic{
			File:    doc.File,
			Range:   written.Range,
			Message: fmt.Sprintf("%q makes this command succeed even when the tests fail", culprit),
			Help:    help,
		})
	}
}

// isRecommended leaves out what the text warns against, and what another tool wrote.
func isRecommended(doc *lint.Document, written pack.Written) bool {
	if doc.Role == lint.State {
		return true
	}
	stance := prose.StanceOf(doc.Document, written.Range)
	return !doc.InGenerated(written.Range.Start) && stance != prose.Negated && stance != prose.Unsure
}

func testCommandsOf(doc *lint.Document) []pack.Written {
	switch doc.Role {
	case lint.Decisions:
		return nil
	case lint.State:
		if written, ok := pack.ReadCard(doc.Document).TestCommand(); ok {
			return []pack.Written{written}
		}
		return nil
	}
	outline := pack.ReadAgents(doc.Document)
	commands := outline.TestCommands()
	for _, written := range outline.TestSuite().Run {
		if !slices.Contains(commands, written) && shell.RunsTests(written.Text) {
			commands = append(commands, written)
		}
	}
	return commands
}
