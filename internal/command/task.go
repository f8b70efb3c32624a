package command

import (
	"github.com/agentpack/agentpack/internal/command/manifest"
)

func resolveTask(f folder, program Word, args []Word) *fault {
	a := grammar{
		valued:   "-d --dir -t --taskfile -o --output -C --concurrency",
		switches: "-f --force -p --parallel -s --silent -v --verbose -w --watch -y --yes -n --dry --summary --status",
	}.parse(args)
	if len(a.operands) == 0 || a.has("-g --global -i --init") {
		return nil
	}
	return f.inside(a.values("-d --dir"), func(f folder) *fault {
		file := f.findUp(manifest.TaskfileNames()...)
		if given := a.values("-t --taskfile"); len(given) > 0 {
			if file = f.find(given[0].Text); file == "" {
				return f.needPath(given[0], "Taskfile")
			}
		}
		if file == "" && f.load("pyproject.toml").Get("tool", "taskipy").Exists() {
			return nil // another program of the same name
		}
		if file == "" {
			return f.noManifest(program, manifest.TaskfileNames()...)
		}
		return firstFault(a.operands, func(task Word) *fault {
			return needName(manifest.Task(f.p, file), "task", task)
		})
	})
}
