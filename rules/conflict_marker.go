package rules

import (
	"strconv"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/lint"
)

func conflictMarker() *lint.Rule {
	return &lint.Rule{
		Name:     "conflict-marker",
		Summary:  "A merge conflict is left in a file",
		Severity: lint.Error,
		CheckFile: func(pass *lint.Pass, doc *lint.Document) {
			conflicts := doc.LeftConflicts()
			if len(conflicts) == 0 {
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
			finding := lint.Diagnostic{
				File: doc.File, Range: conflicts[0].Markers[0], Message: "a merge conflict was left here", Help: help,
			}
			var later []string
			for _, conflict := range conflicts[1:] {
				later = append(later, strconv.Itoa(doc.LineNumber(conflict.Range.Start)))
			}
			if len(later) > 0 {
				finding.Details = []string{"it goes on at line " + display.List(later, 10)}
			}
			pass.Report(finding)
		},
	}
}
