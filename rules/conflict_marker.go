package rules

import "github.com/agentpack/agentpack/lint"

func conflictMarker() *lint.Rule {
	return &lint.Rule{
		Name:     "conflict-marker",
		Summary:  "A merge conflict is left in a file",
		Severity: lint.Error,
		CheckFile: func(pass *lint.Pass, doc *lint.Document) {
			if len(doc.Conflicts) == 0 {
				return
			}
			help := "keep the text that is true, and remove the marker lines"
			isTeam := pass.Project.Config.Team
			switch card := pass.State(); {
			case doc.Role == lint.State && card != nil && card.Path != doc.Path:
				help = "this branch has a card of its own, so take the base's version of this file with `git checkout`"
			case doc.Role == lint.State && isTeam:
				help = "run `agentpack handoff`, which keeps this branch's task"
			case doc.Role == lint.State:
				help = "run `agentpack handoff`, which keeps this branch's task; " +
					"after `agentpack init --team`, branches do not conflict here"
			case doc.Role == lint.Decisions:
				help = "run `agentpack handoff`, or keep the entries of both sides and remove only the marker lines"
			}
			for _, conflict := range doc.LeftConflicts() {
				pass.Report(lint.Diagnostic{
					File: doc.File, Range: conflict.Markers[0], Message: "a merge conflict was left here", Help: help,
				})
			}
		},
	}
}
