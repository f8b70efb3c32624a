package rules

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/testrepo"
)

// sized is a text of exactly this many bytes, in lines of 100.
func sized(bytes int) string {
	return strings.Repeat(strings.Repeat("x", 99)+"\n", bytes/100+1)[:bytes]
}

func TestSizeBudget(t *testing.T) {
	t.Parallel()
	nested := "## Kept\n" + sized(1000) + "## Gauges\n" + sized(2000) + "## Moon\n### Phases\n" + sized(963)
	for name, c := range map[string]struct {
		files      testrepo.Files
		over, near []string
	}{
		"at 90%": {files: testrepo.Files{"AGENTS.md": sized(agent.NearBudget)}},
		"just past it": {
			files: testrepo.Files{"AGENTS.md": sized(agent.NearBudget + 1), "a/AGENTS.md": "rule"},
			near:  []string{"AGENTS.md:295 warning"},
		},
		"exactly full":           {files: testrepo.Files{"AGENTS.md": sized(agent.Budget)}, near: []string{"100% of the 32768"}},
		"nested, at first sight": {files: testrepo.Files{"AGENTS.md": "rule", "a/AGENTS.md": sized(30000)}},
		"nested, in a pack": {
			files: testrepo.Files{"AGENTS.md": "rule", "a/AGENTS.md": sized(30000), testrepo.State: ""},
			near:  []string{"a/AGENTS.md:295 warning"},
		},
		"nested, with no handoffs": {
			files: testrepo.Files{"AGENTS.md": "rule", "a/AGENTS.md": sized(30000), ".agentpack.toml": "handoff = false"},
			near:  []string{"a/AGENTS.md:295 warning"},
		},
		"a nested file is cut": {
			files: testrepo.Files{"AGENTS.md": sized(30000), "a/AGENTS.md": nested},
			over: []string{`is 34000 bytes and its budget is 32768; ` +
				`it loses the rest of "Gauges", "Moon", "Phases"; take out at least 1232 bytes`},
			near: []string{"AGENTS.md:295 warning"},
		},
		"a nested file is lost": {
			files: testrepo.Files{"AGENTS.md": sized(agent.Budget), "a/b/AGENTS.md": "# B\n"},
			over:  []string{"a/b/AGENTS.md:1 error size-budget «# B»"},
			near:  []string{""},
		},
		"one finding for a cut": {
			files: testrepo.Files{"AGENTS.md": sized(40000), "a/AGENTS.md": "a", "b/AGENTS.md": "b"},
			over:  []string{"not read at all: a/AGENTS.md, b/AGENTS.md"},
		},
		"bytes, not characters": {
			files: testrepo.Files{"AGENTS.md": "# 规则\n" + strings.Repeat("规", 11000)},
			over:  []string{"AGENTS.md:2 error size-budget «规"},
		},
		"siblings do not add up": {
			files: testrepo.Files{"a/AGENTS.md": sized(20000), "b/AGENTS.md": sized(20000), "CLAUDE.md": sized(50000)},
		},
		"an override replaces": {files: testrepo.Files{"AGENTS.md": sized(40000), "AGENTS.override.md": "short"}},
		"an ignored override": {
			files: testrepo.Files{
				"AGENTS.md": sized(40000), "AGENTS.override.md": "short", ".gitignore": "*.override.md",
			},
			over: []string{"AGENTS.md:328"},
		},
		"templates and examples": {files: testrepo.Files{
			"AGENTS.md": sized(20000), "cli/app_templates/AGENTS.md": sized(20000),
			".cursor/AGENTS.md":          sized(20000),
			"examples/bot/src/AGENTS.md": sized(11000),
		}},
		"about the examples": {
			files: testrepo.Files{"AGENTS.md": sized(20000), "examples/AGENTS.md": sized(20000)},
			over:  []string{"examples/AGENTS.md:128 error"},
		},
		"part of a skill": {files: testrepo.Files{"skills/a/AGENTS.md": sized(40000), "skills/a/SKILL.md": ""}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := testrepo.New(t, c.files)
			expect(t, repo, "size-budget", c.over...)
			expect(t, repo, "size-near-budget", c.near...)
		})
	}
}

func TestSizeBudgetInADeepNest(t *testing.T) {
	t.Parallel()
	files := testrepo.Files{}
	for depth := range 60 {
		files[strings.Repeat("d/", depth)+"AGENTS.md"] = sized(1000)
	}
	expect(t, testrepo.New(t, files), "size-budget", fmt.Sprintf("%sAGENTS.md:8 error", strings.Repeat("d/", 32)))
}
