package commands

import (
	"fmt"
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
)

func resolvePytest(f folder, _ Word, args []Word) *fault {
	a := shell.Options{
		Valued: "-k -m -n -p -c -o -W",
		Switches: "-v -vv -vvv -q -qq -x -s -xvs -sv -vs -xv -ra --lf --ff --pdb --no-cov --verbose --quiet " +
			"--collect-only --co",
	}.Parse(args)
	if a.Has("--pyargs") {
		return nil
	}
	return f.needPaths(a.Operands)
}

func resolvePython(f folder, _ Word, args []Word) *fault {
	a := shell.Options{Valued: "-W -X", Switches: "-u -B -O -I -m"}.ParseLeading(args)
	first, _ := a.Subcommand()
	switch {
	case a.Has("-m") && inList("pytest tox nox pip mypy ruff black flake8 pylint", first.Text):
		return f.run(a.Operands)
	case a.Has("-m"):
		return f.needPythonModule(first)
	case path.Ext(first.Text) == ".py":
		return f.needPath(first, "script")
	}
	return nil
}

// needPythonModule judges `python -m a.b` only where a is this project's own package.
func (f folder) needPythonModule(module Word) (missing *fault) {
	top, _, nested := strings.Cut(module.Text, ".")
	if !nested || !isJudgeableName(module) {
		return nil
	}
	for _, root := range []string{"src", "."} {
		name := path.Join(f.dir, root, strings.ReplaceAll(module.Text, ".", "/"))
		if f.p.Kind(name) != project.Missing || f.p.Kind(name+".py") != project.Missing {
			return nil
		}
		if f.find(path.Join(root, top, "__init__.py")) != "" {
			missing = &fault{word: module,
				message: fmt.Sprintf("%s has no module %q", describeDir(path.Join(f.dir, root, top)), module.Text),
				advice:  "correct the module's name, or remove the command", path: name + ".py",
				manifests: []string{"pyproject.toml"}}
		}
	}
	return missing
}
