package commands

import (
	"path"

	"github.com/agentpack/agentpack/internal/toolchain"
)

func resolveBundle(f folder, _ Word, args []Word) *fault {
	if verb, rest := (grammar{}).parseLeading(args).subcommand(); verb.Text == "exec" {
		return f.run(rest)
	}
	return nil
}

func resolveRake(f folder, program Word, args []Word) *fault {
	a := grammar{valued: "-C --directory", switches: "-t --trace -v --verbose -q --quiet -s --silent -n --dry-run"}.parse(args)
	if a.has("-f --rakefile -g --system -r --require") {
		return nil
	}
	return f.inside(a.values("-C --directory"), func(f folder) *fault {
		file := f.findUp(toolchain.RakefileNames()...)
		if file == "" {
			return f.noManifest(program, "Rakefile")
		}
		return firstFault(a.operands, func(task Word) *fault {
			if toolchain.Find(f.p, path.Dir(file), task.Text) != "" { // a file is a task
				return nil
			}
			return needName(toolchain.Rake(f.p, file), "task", task.before("["))
		})
	})
}
