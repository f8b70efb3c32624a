package rules

import "github.com/agentpack/agentpack/lint"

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
			for _, conflict := range doc.LeftConflicts() {
				pass.Report(lint.Diagnostic{File: doc.File, Range: conflict.Markers[0], Message: "a merge conflict was left here", Help: help})
			}
		},
	}
}
