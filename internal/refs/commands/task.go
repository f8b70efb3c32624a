package commands

import (
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/toolchain"
)

func resolveTask(f folder, program Word, args []Word) *fault {
	a := shell.Options{
		Valued:   "-d --dir -t --taskfile -o --output -C --concurrency",
		Switches: "-f --force -p --parallel -s --silent -v --verbose -w --watch -y --yes -n --dry --summary --status",
	}.Parse(args)
	if len(a.Operands) == 0 || a.Has("-g --global -i --init") {
		return nil
	}
	return f.inside(a.Values("-d --dir"), func(f folder) *fault {
		names := toolchain.TaskfileNames()
		file, missing := f.chooseManifest(program, a.Values("-t --taskfile"), f.findUp(names...), names...)
		if file == "" && f.load("pyproject.toml").Get("tool", "taskipy").Exists() {
			return nil // another program of the same name
		}
		if file == "" {
			return missing
		}
		return firstFault(a.Operands, func(task Word) *fault {
			return f.needName(toolchain.Task(f.p, file), "task", task)
		})
	})
}
