package commands

import (
	"slices"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/toolchain"
)

func resolveDeno(f folder, program Word, args []Word) *fault {
	g := shell.Options{
		Valued: "-c --config --cwd --filter -f",
		Switches: "-A --allow-all --allow-read --allow-write --allow-net --allow-env --allow-run --watch -q --quiet " +
			"--no-check --doc",
	}
	verb, rest := g.ParseLeading(args).Subcommand()
	a := g.ParseLeading(rest)
	name, _ := a.Subcommand()
	switch verb.Text {
	case "test", "check", "lint", "fmt", "bench":
		return f.needPaths(g.Parse(rest).Operands)
	case "run":
		if isScriptFile(name.Text) {
			return f.needPath(name, "script")
		}
	case "task":
		if name.Text != "" && !a.Has("-c --config --filter -f -r --recursive --eval") {
			return f.needDenoTask(program, name)
		}
	}
	return nil
}

// needDenoTask looks where Deno does: in its config, in package.json, and in
// those of the workspace above.
func (f folder) needDenoTask(program, name Word) *fault {
	tasks := new(toolchain.Names)
	tables := [][2]string{{toolchain.PackageFile, "scripts"}, {"deno.jsonc", "tasks"}, {"deno.json", "tasks"}}
	for _, dir := range slices.Backward(project.Upward(f.dir)) {
		for _, table := range tables {
			if file := toolchain.Find(f.p, dir, table[0]); file != "" {
				tasks.File = file
				tasks.Include(toolchain.Table(f.p, file, table[1]))
			}
		}
	}
	if tasks.File == "" {
		return f.noManifest(program, "deno.json", "deno.jsonc")
	}
	return f.needName(tasks, "task", name)
}
