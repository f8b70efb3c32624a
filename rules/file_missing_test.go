package rules

import (
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/lint"
)

func TestNoPackIsOneFinding(t *testing.T) {
	t.Parallel()
	for _, files := range []testrepo.Files{{"a.c": ""}, {"AGENTS.md": "Be brief. TODO\n"}, {"CLAUDE.md": "Be brief.\n"}} {
		repo := testrepo.New(t, files)
		repo.Commit("Start")
		got := describeAll(lintWith(t, repo, lint.Options{}).Findings)
		if len(got) != 1 || !strings.Contains(got[0], "agentpack init") || !strings.Contains(got[0], "handoff = false") {
			t.Errorf("%v gave %q", files, got)
		}
	}
}

func TestNoFixEditsGeneratedText(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Replace(testrepo.Agents, "## Guardrails", "<!-- BEGIN tool -->\n## Guardrails\n\n## Other\n<!-- END tool -->\n\n## Later")
	if d := expect(t, repo, "section-missing", "Guardrails")[0]; len(d.Fixes) > 0 {
		t.Errorf("got the fix %q", d.Fixes[0].Title)
	}
}
