package rules

import (
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

func TestStateUnlinked(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{testrepo.Decisions: "", "CLAUDE.md": "@AGENTS.md\n@docs/handoff/STATE.md\n"})
	for _, text := range []string{"Read `STATE.md`.", "先看docs/handoff/STATE.md。", "Read _STATE.md_ and [it](docs/handoff/STATE.md)."} {
		repo.Write(testrepo.Files{"AGENTS.md": text})
		expect(t, repo, "state-unlinked")
	}
	repo.Write(testrepo.Files{"AGENTS.md": "# Rules\nRead PROJECT_STATE.md."})
	expect(t, repo, "state-unlinked", "AGENTS.md:1 error state-unlinked «# Rules» AGENTS.md never names STATE.md")
	repo.Write(testrepo.Files{".agentpack.toml": "[state]\npath = 'PROJECT_STATE.md'"})
	expect(t, repo, "state-unlinked")
}
