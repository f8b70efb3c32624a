package toolchain

import (
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
)

// Nox returns the sessions of a noxfile, without their Python or parameter suffixes.
func Nox(p *project.Project, file string) *Names {
	return remember(p, memoKey{"nox", file}, func() *Names {
		names := &Names{File: file}
		decorator := ""
		for line := range strings.Lines(Text(p, file)) {
			trimmed := strings.TrimSpace(line)
			function, isDef := strings.CutPrefix(trimmed, "def ")
			switch {
			case isDef && strings.Contains(decorator, "session"):
				addSession(names, decorator, function)
				decorator = ""
			case isDef:
				decorator = ""
			case strings.HasPrefix(trimmed, "@") || decorator != "":
				decorator += " " + trimmed
			case strings.Contains(trimmed, "nox.session(") || importsLocalCode(p, path.Dir(file), trimmed):
				names.Open = true
			}
		}
		names.Open = names.Open || len(names.List) == 0
		return names
	})
}

func addSession(names *Names, decorator, function string) {
	name, _, _ := strings.Cut(function, "(")
	if _, value, ok := strings.Cut(strings.ReplaceAll(decorator, " ", ""), "name="); ok {
		names.Open = names.Open || strings.IndexAny(value, `'"`) != 0
		name = quotedIn(value)
	}
	names.add(name)
}

func importsLocalCode(p *project.Project, dir, line string) bool {
	fields := strings.Fields(line)
	if len(fields) < 2 || fields[0] != "import" && fields[0] != "from" {
		return false
	}
	module, _, _ := strings.Cut(fields[1], ".")
	return fields[len(fields)-1] == "*" || Find(p, dir, module+".py") != "" ||
		p.Kind(path.Join(dir, module)) == project.Dir
}
