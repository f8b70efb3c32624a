package commands

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/toolchain"
)

func resolveUv(f folder, program Word, args []Word) *fault {
	g := shell.Options{
		Valued: "--directory --project --package --extra --group --only-group --with --from --python -p --env-file",
		Switches: "--frozen --locked --no-sync --isolated --active --dev --no-dev --all-extras --all-groups " +
			"--all-packages --no-project --script -q --quiet",
	}
	a, isRun := g.ParseLeading(args).After("run", g)
	verb, rest := a.Subcommand()
	switch {
	case program.Text == "uvx":
		return resolveNpx(f, program, a.Operands)
	case !isRun && verb.Text == "sync":
		a.Options, a.Operands = append(a.Options, g.Parse(rest).Options...), nil
	case !isRun && verb.Text != "pip":
		return nil
	}
	return f.inside(a.Values("--directory"), func(f folder) *fault {
		missing := f.inside(a.Values("--project"), func(f folder) *fault { return f.needUvNames(a) })
		return cmp.Or(missing, f.runInPython(a.Operands))
	})
}

func (f folder) needUvNames(a shell.Arguments) *fault {
	file := f.findUp("pyproject.toml")
	if file == "" {
		return nil
	}
	if members := a.Values("--package"); len(members) > 0 {
		packages := &toolchain.Names{File: file}
		for _, member := range toolchain.Named(f.p, "pyproject.toml") {
			config := toolchain.Load(f.p, member)
			name := config.Get("project", "name").Text()
			packages.Include(&toolchain.Names{File: member, List: []string{name}, Open: !config.Exists()})
		}
		return f.needPythonNames(packages, "workspace member", members)
	}
	config := toolchain.Load(f.p, file)
	if a.Has("--extra --group --only-group") {
		f.consult(file)
	}
	computesExtras := config.Get("project", "dynamic").Exists() &&
		!config.Get("project", "optional-dependencies").Exists()
	if !config.Get("project").Exists() || computesExtras || a.Has("--all-packages") {
		return nil
	}
	groups := toolchain.Table(f.p, file, "dependency-groups")
	groups.List = append(groups.List, "dev")
	extras := toolchain.Table(f.p, file, "project", "optional-dependencies")
	return cmp.Or(f.needPythonNames(extras, "extra", a.Listed("--extra")),
		f.needPythonNames(groups, "dependency group", a.Listed("--group --only-group")))
}

// needPythonNames compares as packaging tools do, without regard to case, "-", "_" and ".".
func (f folder) needPythonNames(names *toolchain.Names, kind string, words []Word) *fault {
	hyphens := strings.NewReplacer("_", "-", ".", "-")
	normal := func(name string) string { return strings.ToLower(hyphens.Replace(name)) }
	return firstFault(words, func(word Word) *fault {
		if slices.ContainsFunc(names.List, func(name string) bool { return normal(name) == normal(word.Text) }) {
			return nil
		}
		return f.needName(names, kind, word)
	})
}

// runInPython judges what a project's environment is asked to run. Any other
// name may be a dependency's entry point.
func (f folder) runInPython(words []Word) *fault {
	switch {
	case len(words) == 0 || words[0].Text == "task": // taskipy
		return nil
	case path.Ext(words[0].Text) == ".py":
		return f.needPath(words[0], "script")
	}
	return f.run(words)
}
