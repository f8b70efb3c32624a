package commands

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/toolchain"
)

func resolveMake(f folder, program Word, args []Word) *fault {
	a := shell.Options{
		Valued:   "-C --directory -f --file --makefile -I --include-dir -o -W",
		Switches: "-j -s -k -B -n -i -e -w --silent --keep-going --always-make --dry-run --no-print-directory",
	}.Parse(args)
	return f.inside(a.Values("-C --directory"), func(f folder) *fault {
		given := a.Values("-f --file --makefile")
		found := f.find(toolchain.MakefileNames()...)
		file, missing := f.chooseManifest(program, given, found, "Makefile", "makefile", "GNUmakefile")
		generators := strings.Fields("CMakeLists.txt configure configure.ac Makefile.in Makefile.am Makefile.PL")
		switch {
		case len(given) > 1 || a.Has("--version -v --help") || slices.ContainsFunc(a.Operands, opensMessage):
			return nil
		case file == "" && len(given) == 0 && f.find(generators...) != "":
			return nil // it is generated
		case file == "":
			return missing
		}
		targets := toolchain.Make(f.p, file, f.dir)
		return firstFault(a.Operands, func(target Word) *fault {
			missing := f.needName(targets, "target", target)
			// Computed names are files or arguments, so hardly "test" or "lint".
			mayBeComputed := targets.Computed && (target != a.Operands[0] || !inList(scriptWords, target.Text))
			opensNextColumn := target.Text == program.Text // of several commands that are set side by side
			if missing == nil || mayBeComputed || opensNextColumn || f.needsNoRule(target.Text) {
				return nil
			}
			return missing
		})
	})
}

// opensMessage spots quoted output, as in "make check: ruff not found".
func opensMessage(word Word) bool { return strings.HasSuffix(word.Text, ":") }

// needsNoRule reports whether a target is a file, or a program that make's built-in rules build from its source.
func (f folder) needsNoRule(target string) bool {
	return f.p.Kind(path.Join(f.dir, target)) == project.File || f.find(target+".c", target+".cc", target+".cpp") != ""
}
