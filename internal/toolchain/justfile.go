package toolchain

import (
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
)

// JustfileNames are the spellings in use of a name that just takes in any case.
func JustfileNames() []string {
	return []string{"justfile", "Justfile", ".justfile", ".Justfile", "JUSTFILE"}
}

// Justfile is one module with its imports.
type Justfile struct {
	Names                      // recipes, aliases and modules
	Modules  map[string]string // the file of each; "" if it is not in the repository
	Plain    map[string]bool   // recipes that take no argument
	Fallback bool              // an unknown recipe is looked for in the folders above
}

// Just reads a justfile.
func Just(p *project.Project, file string) *Justfile {
	return remember(p, memoKey{"just", file}, func() *Justfile {
		j := &Justfile{Names: Names{File: file}, Modules: map[string]string{}, Plain: map[string]bool{}}
		j.read(p, file, map[string]bool{})
		return j
	})
}

func (j *Justfile) read(p *project.Project, file string, seen map[string]bool) {
	if seen[file] {
		return
	}
	seen[file] = true
	text := Text(p, file)
	j.Open, j.Sources = j.Open || text == "", append(j.Sources, file)
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.ContainsAny(line[:1], " \t#") {
			continue
		}
		keyword, argument := strings.TrimSuffix(fields[0], "?"), quotedIn(line)
		switch {
		case keyword == "import" && argument != "":
			if imported := Find(p, path.Dir(file), argument); imported != "" {
				j.read(p, imported, seen)
			} else if keyword == fields[0] || strings.Contains(argument, "/") {
				j.Open = true
			}
		case keyword == "mod" && len(fields) > 1 && !strings.Contains(line, ":"):
			j.add(fields[1])
			j.Modules[fields[1]] = moduleFile(p, path.Dir(file), fields[1], argument)
		case keyword == "alias" && len(fields) > 1 && strings.Contains(line, ":="):
			name, _, _ := strings.Cut(fields[1], ":")
			j.add(name)
		case keyword == "set" && len(fields) > 1 && strings.HasPrefix(fields[1], "fallback"):
			j.Fallback = !strings.Contains(line, "false")
		default:
			j.addRecipe(line)
		}
	}
}

func (j *Justfile) addRecipe(line string) {
	if strings.HasPrefix(line, "[") { // attributes may share the recipe's line
		_, line, _ = strings.Cut(line, "] ")
	}
	line = strings.TrimPrefix(line, "@")
	end := strings.IndexAny(line, " \t:")
	if end <= 0 {
		return
	}
	name, rest := line[:end], strings.TrimSpace(line[end:])
	if colon := strings.IndexByte(rest, ':'); colon >= 0 && !strings.HasPrefix(rest[colon:], ":=") {
		j.add(name)
		j.Plain[name] = colon == 0
	}
}

func moduleFile(p *project.Project, dir, name, explicit string) string {
	file, folder := name+".just", name
	if explicit != "" {
		file, folder = explicit, explicit
	}
	if found := Find(p, dir, file); found != "" {
		return found
	}
	return Find(p, path.Join(dir, folder), append(JustfileNames(), "mod.just")...)
}

// quotedIn returns the first quoted string of a line, or "".
func quotedIn(line string) string {
	open := strings.IndexAny(line, `'"`)
	if open < 0 {
		return ""
	}
	text, _, _ := strings.Cut(line[open+1:], line[open:open+1])
	return text
}
