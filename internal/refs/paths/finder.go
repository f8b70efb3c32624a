package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
)

// finder looks up the project's files and folders.
type finder struct {
	project *project.Project
	tree    *project.Tree
}

// resolves reports whether tail is in one of the folders, or leads out of the project from them all.
func (f finder) resolves(folders []string, tail string) bool {
	inside := false
	for _, folder := range folders {
		if place := path.Join(folder, tail); !isOutside(place) {
			if inside = true; f.project.Kind(place) != project.Missing {
				return true
			}
		}
	}
	return !inside
}

func isOutside(place string) bool { return project.IsUnder(place, "..") }

func (f finder) isDir(place string) bool { return f.project.Kind(place) == project.Dir }

func (f finder) isIgnored(place string) bool {
	ignored, _ := f.project.Ignored(place) // it fails only without the tree
	return ignored[place]
}

// isShortForm reports whether a reference is the end of a path below a folder. It may lack
// an extension, as an import does and as app.json does beside app.json.example.
func (f finder) isShortForm(d *Dead, folder string) bool {
	tail := strings.ReplaceAll(d.tail, "../", "")
	module := strings.TrimSuffix(tail, ".js") // TypeScript imports a.ts as a.js
	return slices.ContainsFunc(endingAlike(f.project, tail), func(listed string) bool {
		bare := strings.TrimSuffix(listed, ".example")
		if isCode(listed) {
			bare = strings.TrimSuffix(listed, path.Ext(listed))
		}
		fits := endsIn(listed, tail) || !d.isFolder() && (endsIn(bare, tail) || endsIn(listed, module+".ts"))
		return fits && project.IsUnder(listed, folder) && f.project.Kind(listed) != project.Missing
	})
}

// soleNamesake returns the only file that has the last name of a path, or "".
func (f finder) soleNamesake(name string) string {
	if namesakes := EndingIn(f.project, path.Base(name)); len(namesakes) == 1 && hasExtension(name) {
		return namesakes[0]
	}
	return ""
}

// respell returns the existing path that a missing one is but for its spelling, or "".
func (f finder) respell(place string) string {
	for _, listed := range endingAlike(f.project, path.Base(place)) {
		if isSameName(listed, place) && f.project.Kind(listed) != project.Missing {
			return listed
		}
	}
	return ""
}

// isSameName overlooks letter case, and the spellings that people use in turn.
func isSameName(a, b string) bool {
	usual := func(name string) string {
		name = strings.Replace(strings.Replace(strings.ToLower(name), "tests/", "test/", 1), "docs/", "doc/", 1)
		return strings.Replace(name, ".yaml", ".yml", 1)
	}
	return len(a)-len(b) <= 1 && len(b)-len(a) <= 1 && usual(a) == usual(b)
}

// EndingIn lists the files and folders whose last names are those of tail.
func EndingIn(p *project.Project, tail string) []string {
	isOther := func(name string) bool { return !endsIn(name, tail) || p.Kind(name) == project.Missing }
	return slices.DeleteFunc(slices.Clone(endingAlike(p, tail)), isOther)
}

func endsIn(name, tail string) bool {
	rest, ok := strings.CutSuffix(name, tail)
	return ok && (rest == "" || rest[len(rest)-1] == '/')
}

// crowded is how many paths of one name take longer to go through, again and again, than a second index takes to make.
const crowded = 2000

// endingAlike lists the paths that have the ending of tail: its last name or, if very many do, its folder too.
func endingAlike(p *project.Project, tail string) []string {
	if alike := indexOf(p, false)[ending(tail, false)]; len(alike) < crowded || !strings.Contains(tail, "/") {
		return alike
	}
	return indexOf(p, true)[ending(tail, true)]
}

type indexKey struct{ nested bool }

func indexOf(p *project.Project, nested bool) map[string][]string {
	index, _ := project.MemoSaved(p, indexKey{nested}, func() (map[string][]string, error) {
		tree, err := p.Tree() // a failure leaves it empty, and lint reports that once
		index := make(map[string][]string, len(tree.Files)/2)
		add := func(name string) { key := ending(name, nested); index[key] = append(index[key], name) }
		for _, file := range tree.Files {
			add(file.Path)
		}
		for _, folder := range tree.Folders()[1:] { // the first is the root
			add(folder)
		}
		return index, err
	})
	return index
}

// ending is a path's last name, in lower case and up to its first inner dot, and if nested its folder too.
func ending(name string, nested bool) string {
	start := strings.LastIndexByte(name, '/') + 1
	if dot := strings.IndexByte(name[min(start+1, len(name)):], '.'); dot >= 0 {
		name = name[:start+1+dot]
	}
	if nested && start > 0 {
		start = strings.LastIndexByte(name[:start-1], '/') + 1
	}
	return strings.ToLower(name[start:])
}
