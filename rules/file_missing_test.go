package rules

import (
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/source"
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
	repo.Replace(testrepo.Agents, "## Guardrails", "<!-- BEGIN tool -->\nSee this.\n<!-- END tool -->\n\n## Guardrails")
	rule := &lint.Rule{Name: "shout", CheckFile: func(pass *lint.Pass, doc *lint.Document) {
		for _, word := range []string{"See", "Guardrails"} {
			if at := strings.Index(doc.Text, word); at >= 0 && doc.Role == lint.RootAgents {
				edits := []source.Edit{source.Insert(at, "!")}
				pass.Report(lint.Diagnostic{File: doc.File, Message: word, Fixes: []lint.Fix{{File: doc.File, Edits: edits}}})
			}
		}
	}}
	result, err := lint.Run(repo.Project(), []*lint.Rule{rule}, lint.Options{})
	if err != nil || len(result.Findings) != 2 {
		t.Fatal(result, err)
	}
	for _, d := range result.Findings {
		if (len(d.Fixes) == 0) != (d.Message == "See") {
			t.Errorf("%s has %d fixes", d.Message, len(d.Fixes))
		}
	}
}
