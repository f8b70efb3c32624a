package commands

import (
	"strings"

	"github.com/agentpack/agentpack/internal/shell"
)

// yarnCommands are those of both Yarn 1 and its successors.
const yarnCommands = "add audit autoclean bin cache check config constraints create dedupe dlx env exec explain " +
	"generate-lock-entry global help import info init install licenses link list login logout npm outdated owner " +
	"pack patch patch-commit plugin policies publish rebuild remove search set stage tag team unlink unplug up " +
	"upgrade upgrade-interactive version versions why workspaces"

func resolveYarn(f folder, program Word, args []Word) *fault {
	g := shell.Options{Valued: "--cwd", Switches: "-s --silent -T --top-level"}
	a := g.ParseLeading(args)
	var filters []Word
	if verb, rest := a.Subcommand(); verb.Text == "workspace" && len(rest) > 0 {
		filters, a.Operands = rest[:1], rest[1:]
	}
	a, isRun := a.After("run", g)
	script, rest := a.Subcommand()
	if !isRun && inList(yarnCommands, script.Text) {
		return nil
	}
	return f.inside(a.Values("--cwd"), func(f folder) *fault {
		if a.Has("-T --top-level") {
			f = f.workspaceRoot()
		}
		run := nodeRun{program: program, script: script, args: rest, filters: filters, orBinary: true}
		missing := f.runScript(run)
		// Since Yarn 2, a script with a colon can be called from any package of the workspace.
		if missing != nil && strings.Contains(script.Text, ":") && f.findUp(".yarnrc.yml") != "" {
			if run.filters, run.recursive = nil, true; f.runScript(run) == nil {
				return nil
			}
		}
		return missing
	})
}
