package commands

import (
	"path"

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
		file, missing := f.chooseManifest(program, given, f.find(toolchain.MakefileNames()...), "Makefile", "makefile",
			"GNUmakefile")
		generators := []string{"CMakeLists.txt", "configure", "configure.ac", "Makefile.in", "Makefile.am",
			"Makefile.PL"}
		switch {
		case len(given) > 1 || a.Has("--version -v --help"):
			return nil
		case file == "" && len(given) == 0 && f.find(generators...) != "":
			return nil // it is generated
		case file == "":
			return missing
		}
		targets := toolchain.Make(f.p, file, f.dir)
		return firstFault(a.Operands, func(target Word) *fault {
			missing := f.needName(targets, "target", target)
			if missing == nil {
				return nil
			}
			// A file is a target, and built-in rules make a program from its source.
			name := target.Text
			isFile := f.p.Kind(path.Join(f.dir, name)) == project.File ||
				f.find(name+".c", name+".cc", name+".cpp") != ""
			// A second "make" opens the next of several commands that are set in columns.
			if isFile || name == program.Text {
				return nil
			}
			// Computed names are files or arguments, so hardly "test" or "lint".
			if targets.Computed && (target != a.Operands[0] || !inList(scriptWords, target.Text)) {
				return nil
			}
			return missing
		})
	})
}
