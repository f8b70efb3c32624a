package rules

import (
	"fmt"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/lint"
)

func sizeNearBudget() *lint.Rule {
	return &lint.Rule{
		Name:     "size-near-budget",
		Summary:  "The AGENTS.md files from the root to a folder fill over 90% of Codex's budget",
		Severity: lint.Warning,
		Check: func(pass *lint.Pass) {
			// Before `init` or a config, a notice for each nested file would bury what is wrong.
			isFirstSight := pass.Project.IsFirstSight()
			for _, chain := range ownChains(pass) {
				file, total := chain.Last(), chain.Kept()
				// Only the file that crosses the mark is reported, not each one below it.
				mark := agent.NearBudget - (total - file.Kept)
				if file.Cut || total <= agent.NearBudget || mark < 0 || isFirstSight && total > file.Kept {
					continue
				}
				pass.Report(lint.Diagnostic{
					File:  file.Source,
					Range: agent.LineFrom(file.Source, mark),
					Message: fmt.Sprintf("the chain is %d bytes, %d%% of the %d that Codex reads, and passes 90%% here",
						total, total*100/agent.Budget, agent.Budget),
					Help: fmt.Sprintf("take out at least %s, to leave room for the next edit and for nested files",
						display.Count(total-agent.NearBudget, "byte")),
					Details: chainSum(chain),
				})
			}
		},
	}
}
