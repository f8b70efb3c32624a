package commands

import (
	"path"

	"github.com/agentpack/agentpack/internal/shell"
)

const bunCommands = "add a audit build ci completions create c dedupe exec feedback help info init install i link " +
	"outdated patch pm prune publish remove rm repl unlink update upgrade why"

func resolveBun(f folder, program Word, args []Word) *fault {
	g := shell.Options{Valued: "--cwd -F --filter --env-file",
		Switches: "--bun -b --silent --watch --hot --workspaces --if-present --parallel --sequential"}
	a, isRun := g.ParseLeading(args).After("run", g)
	script, rest := a.Subcommand()
	return f.inside(a.Values("--cwd"), func(f folder) *fault {
		run := nodeRun{program: program, script: script, args: rest, filters: a.Values("-F --filter"),
			recursive: a.Has("--workspaces"), orBinary: true}
		switch own := !isRun && len(run.filters) == 0; {
		case a.Has("--if-present") || !isRun && inList(bunCommands, script.Text):
			return nil
		case own && script.Text == "test":
			return resolveTestFilters(f, program, rest)
		case own && script.Text == "x":
			return resolveNpx(f, program, rest)
		case isScriptFile(script.Text) && !f.hasScript(script.Text):
			return f.needPath(script, "script")
		case len(f.children(script.Text+".*")) > 0, f.find(path.Join(script.Text, "index.ts")) != "":
			return nil // a file without its extension
		}
		return f.runScript(run)
	})
}
