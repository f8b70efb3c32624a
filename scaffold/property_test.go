package scaffold_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
	"github.com/agentpack/agentpack/scaffold"
)

func documents() *rapid.Generator[string] {
	line := rapid.SampledFrom([]string{
		"", "", "text", "# Title", "## Commands", "## Commands: none", "### Start here", "# Forbidden", "## 目录结构", "## Testing", "Guardrails", "---", "===",
		"```", "~~~", "<!--", "-->", "<div>", "<pre>", "- item", "- Test:", "- Test: None", "    code", "> quote", "| a | b |", "@AGENTS.md", "`@AGENTS.md", " ",
	})
	return rapid.Custom(func(t *rapid.T) string {
		newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
		return rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(t, "BOM") + strings.Join(rapid.SliceOfN(line, 0, 10).Draw(t, "lines"), newline)
	})
}

func TestAnyTextKeepsItsLinesAndSettles(t *testing.T) {
	t.Parallel()
	r := testrepo.Plain(t, goProject(nil))
	seeded.Check(t, func(rt *rapid.T) {
		before := files{agentsMD: documents().Draw(rt, agentsMD), claudeMD: documents().Draw(rt, claudeMD), "GEMINI.md": documents().Draw(rt, "GEMINI.md")}
		r.Write(before)
		c := adoption{options: scaffold.Options{Language: pack.Language(rapid.IntRange(0, 1).Draw(rt, "language")), Agents: []agent.Name{agent.Gemini}}}
		plan := c.init(t, r)
		for name, old := range before {
			if !keepsLines(old, r.Read(name)) {
				rt.Fatalf("%s lost a line: %q", name, r.Read(name))
			}
		}
		if again := c.init(t, r); len(again.Changes) > 0 {
			rt.Fatalf("a second run changed %q to %q", again.Changes[0].Old, again.Changes[0].New)
		}
		doc, err := r.Project().Markdown(agentsMD)
		if err != nil {
			rt.Fatal(err)
		}
		if missing := pack.ReadAgents(doc).Missing(pack.AgentsSections()); len(missing) > 0 && len(plan.Problems) == 0 {
			rt.Fatalf("%v are still missing from %q", missing, doc.Text)
		}
	})
}
