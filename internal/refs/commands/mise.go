package commands

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/toolchain"
)

func resolveMise(f folder, program Word, args []Word) *fault {
	g := shell.Options{Valued: "-C --cd -E --env -j --jobs",
		Switches: "-f --force -q --quiet -n --dry-run -r --raw -v --verbose -y --yes"}
	a, isRun := g.ParseLeading(args).After("run r", g)
	task, rest := a.Subcommand()
	return f.inside(a.Values("-C --cd"), func(f folder) *fault {
		dashes := slices.IndexFunc(rest, func(w Word) bool { return w.Text == "--" })
		if !isRun && inList("exec x", task.Text) && dashes >= 0 {
			return f.run(rest[dashes+1:])
		}
		// `mise NAME` runs a task too, but mise keeps gaining commands of its own.
		if task.Text == "" || !isRun && !strings.Contains(task.Text, ":") && !inList("build test lint dev", task.Text) {
			return nil
		}
		tasks := toolchain.Mise(f.p, f.dir)
		if tasks.File == "" {
			return f.noManifest(program, "mise.toml", ".mise.toml")
		}
		names := []Word{task}
		for i, word := range rest {
			if word.Text == ":::" && i+1 < len(rest) {
				names = append(names, rest[i+1])
			}
		}
		return firstFault(names, func(name Word) *fault {
			if strings.HasPrefix(name.Text, ":") { // a monorepo's address
				return nil
			}
			return f.needName(tasks, "task", name)
		})
	})
}
