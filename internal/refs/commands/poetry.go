package commands

import (
	"cmp"

	"github.com/agentpack/agentpack/internal/toolchain"
)

// resolvePoetry also serves PDM and Pipenv, whose `run` is the same.
func resolvePoetry(f folder, program Word, args []Word) *fault {
	outer := grammar{valued: "-C --directory -P --project", switches: "-q --quiet -n --no-interaction"}.parseLeading(args)
	verb, rest := outer.subcommand()
	return f.inside(outer.values("-C --directory"), func(f folder) *fault {
		file := f.findUp("pyproject.toml")
		switch {
		case verb.Text == "run":
			return f.runInPython(rest)
		case program.Text != "poetry" || !inList("install sync", verb.Text) || outer.has("-P --project"):
			return nil
		case file == "":
			return f.noManifest(program, "pyproject.toml")
		}
		config := toolchain.Load(f.p, file)
		groups, extras := toolchain.Table(f.p, file, "tool", "poetry", "group"), toolchain.Table(f.p, file, "tool", "poetry", "extras")
		groups.List = append(append(groups.List, config.Get("dependency-groups").Keys()...), "main", "dev")
		extras.List = append(extras.List, config.Get("project", "optional-dependencies").Keys()...)
		a := grammar{valued: "--with --without --only -E --extras"}.parse(rest)
		return cmp.Or(needPythonNames(groups, "dependency group", a.listed("--with --without --only")),
			needPythonNames(extras, "extra", a.listed("-E --extras")))
	})
}
