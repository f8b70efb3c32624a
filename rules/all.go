// Package rules holds agentpack's checks: one file and one page under docs/ for each.
package rules

import (
	"embed"

	"github.com/agentpack/agentpack/lint"
)

// All lists every rule, in the order of the reference.
func All() []*lint.Rule {
	return []*lint.Rule{
		fileMissing(), sectionMissing(), fieldMissing(), placeholder(),
		conflictMarker(), secretExposed(), notUTF8(), hiddenText(),
		sizeBudget(), sizeNearBudget(), stateBloated(),
		agentsNotLoaded(), importBroken(), stateUnlinked(),
		testCommandMissing(), commandBroken(), commandMasksFailure(), commandFailed(), packageManagerMismatch(),
		pathMissing(),
		timestampInvalid(), timestampVague(), timestampOutdated(),
		stateStale(), evidenceStale(),
		decisionMalformed(), decisionConflict(), decisionRewritten(),
		historyUnavailable(), suppressionUnused(),
	}
}

//go:embed docs/*.md
var pages embed.FS

// Page returns a rule's documentation in Markdown, or "" if there is no such rule.
func Page(name string) string {
	page, _ := pages.ReadFile("docs/" + name + ".md")
	return string(page)
}
