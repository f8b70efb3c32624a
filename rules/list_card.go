package rules

import "github.com/agentpack/agentpack/lint"

func cardRules() []*lint.Rule {
	return []*lint.Rule{fileMissing(), sectionMissing(), fieldMissing(), placeholder(), conflictMarker(), notUTF8(), hiddenText(),
		stateBloated(), timestampInvalid(), timestampVague(), suppressionUnused()}
}
