package rules

import (
	"slices"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/lint"
)

func conflictMarker() *lint.Rule {
	return &lint.Rule{
		Name:     "conflict-marker",
		Summary:  "A merge conflict is left in a file",
		Severity: lint.Error,
		CheckFile: func(pass *lint.Pass, doc *lint.Document) {
			help := "keep the text that is true, and remove the marker lines"
			switch doc.Role {
			case lint.State:
				help = "run `agentpack handoff`, which keeps both sides' prose and writes the facts anew"
			case lint.Decisions:
				help = "keep the entries of both sides, and remove only the marker lines"
			}
			for _, conflict := range doc.Conflicts {
				if !isConflictExample(doc.Document, conflict) {
					pass.Report(lint.Diagnostic{File: doc.File, Range: conflict.Markers[0], Message: "a merge conflict was left here", Help: help})
				}
			}
		},
	}
}

// isConflictExample spares a fence that shows what a conflict looks like. In a
// fence of shell commands, nobody does that.
func isConflictExample(doc *markdown.Document, conflict markdown.Conflict) bool {
	index := doc.BlockAt(conflict.Range.Start)
	if index == markdown.None {
		return false
	}
	block := doc.Blocks[index]
	return block.Fenced && conflict.Range.End <= block.Range.End && !slices.Contains([]string{"sh", "bash", "zsh", "shell"}, block.Lang)
}
