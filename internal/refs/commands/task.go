package commands

import (
	"github.com/agentpack/agentpack/internal/toolchain"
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
		names := toolchain.TaskfileNames()
		file, missing := f.chooseManifest(program, a.values("-t --taskfile"), f.findUp(names...), names...)
		if file == "" && f.load("pyproject.toml").Get("tool", "taskipy").Exists() {
			return nil // another program of the same name
		}
		if file == "" {
			return missing
		}
		return firstFault(a.operands, func(task Word) *fault {
			return needName(toolchain.Task(f.p, file), "task", task)
		})
	})
}
