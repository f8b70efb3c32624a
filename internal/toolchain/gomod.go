package toolchain

import (
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
)

// Directive returns the value of a one-line directive of go.mod or go.work.
func Directive(p *project.Project, file, name string) string {
	for line := range strings.Lines(Text(p, file)) {
		if fields := strings.Fields(line); len(fields) > 1 && fields[0] == name {
			return strings.Trim(fields[1], `"`)
		}
	}
	return ""
}

// GoModules lists the folders that a go.work uses, as project paths.
func GoModules(p *project.Project, file string) (dirs []string) {
	inUse := false
	for line := range strings.Lines(Text(p, file)) {
		line, _, _ = strings.Cut(line, "//")
		for _, word := range strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(line)) {
			switch word {
			case "use", "go", "toolchain", "godebug", "replace":
				inUse = word == "use"
			case "(", ")":
			default:
				if inUse {
					dirs = append(dirs, path.Join(path.Dir(file), strings.Trim(word, `"`)))
				}
			}
		}
	}
	return dirs
}
