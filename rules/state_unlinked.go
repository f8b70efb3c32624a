package rules

import (
	"path"
	"strings"

	"github.com/agentpack/agentpack/lint"
)

func stateUnlinkedRule() *lint.Rule {
	return &lint.Rule{
		Name:         "state-unlinked",
		Summary:      "AGENTS.md never names STATE.md, so Codex will not read it",
		Severity:     lint.Error,
		NeedsHandoff: true,
		Check: func(pass *lint.Pass) {
			doc, card := pass.Agents(), pass.Project.Config.State.Path
			if doc == nil || namesFile(doc.Text, path.Base(card)) {
				return
			}
			pass.Report(lint.Diagnostic{
				File:    doc.File,
				Range:   doc.Line(1),
				Message: "AGENTS.md never names " + path.Base(card) + ", so Codex, which follows no imports, will not read it",
				Help:    "add a first step under Start here: \"Read @" + card + " before anything else\"",
			})
		},
	}
}

// namesFile looks for the name as a word, so that PROJECT_STATE.md is not
// STATE.md. Code and comments count: Codex reads them like any other text.
func namesFile(text, name string) bool {
	pieces := strings.Split(strings.ReplaceAll(text, `\_`, "_"), name)
	for _, before := range pieces[:len(pieces)-1] {
		before = strings.ToLower(strings.TrimRight(before, "_-"))
		if before == "" || !strings.Contains("abcdefghijklmnopqrstuvwxyz0123456789", before[len(before)-1:]) {
			return true
		}
	}
	return false
}
