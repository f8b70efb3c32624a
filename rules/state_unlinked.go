package rules

import (
	"path"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/lint"
)

func stateUnlinked() *lint.Rule {
	return &lint.Rule{
		Name:         "state-unlinked",
		Summary:      "AGENTS.md never names STATE.md, so Codex will not read it",
		Severity:     lint.Error,
		NeedsHandoff: true,
		Check: func(pass *lint.Pass) {
			doc, card := pass.Agents(), pass.Project.Config.State.Path
			// A blank file is section-missing's.
			if doc == nil || doc.IsBlank() || agent.NamesFile(doc.Text, path.Base(card)) {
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
