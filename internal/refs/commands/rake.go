package commands

import (
	"path"

	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/toolchain"
)

func resolveBundle(f folder, _ Word, args []Word) *fault {
	if verb, rest := (shell.Options{}).ParseLeading(args).Subcommand(); verb.Text == "exec" {
		return f.run(rest)
	}
	return nil
}

func resolveRake(f folder, program Word, args []Word) *fault {
	a := shell.Options{Valued: "-C --directory",
		Switches: "-t --trace -v --verbose -q --quiet -s --silent -n --dry-run"}.Parse(args)
	if a.Has("-f --rakefile -g --system -r --require") {
		return nil
	}
	return f.inside(a.Values("-C --directory"), func(f folder) *fault {
		file := f.findUp(toolchain.RakefileNames()...)
		if file == "" {
			return f.noManifest(program, "Rakefile")
		}
		return firstFault(a.Operands, func(task Word) *fault {
			if toolchain.Find(f.p, path.Dir(file), task.Text) != "" { // a file is a task
				return nil
			}
			return f.needName(toolchain.Rake(f.p, file), "task", task.Before("["))
		})
	})
}
