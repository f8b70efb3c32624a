package commands

import (
	"cmp"

	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/toolchain"
)

// resolvePoetry also serves PDM and Pipenv, whose `run` is the same.
func resolvePoetry(f folder, program Word, args []Word) *fault {
	outer := shell.Options{Valued: "-C --directory -P --project",
		Switches: "-q --quiet -n --no-interaction"}.ParseLeading(args)
	verb, rest := outer.Subcommand()
	return f.inside(outer.Values("-C --directory"), func(f folder) *fault {
		file := f.findUp("pyproject.toml")
		switch {
		case verb.Text == "run":
			return f.runInPython(rest)
		case program.Text != "poetry" || !inList("install sync", verb.Text) || outer.Has("-P --project"):
			return nil
		case file == "":
			return f.noManifest(program, "pyproject.toml")
		}
		config := toolchain.Load(f.p, file)
		groups := toolchain.Table(f.p, file, "tool", "poetry", "group")
		extras := toolchain.Table(f.p, file, "tool", "poetry", "extras")
		groups.List = append(append(groups.List, config.Get("dependency-groups").Keys()...), "main", "dev")
		extras.List = append(extras.List, config.Get("project", "optional-dependencies").Keys()...)
		a := shell.Options{Valued: "--with --without --only -E --extras"}.Parse(rest)
		return cmp.Or(f.needPythonNames(groups, "dependency group", a.Listed("--with --without --only")),
			f.needPythonNames(extras, "extra", a.Listed("-E --extras")))
	})
}
