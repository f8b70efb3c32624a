package removed

import (
	"math"
	"path"
	"slices"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
)

// life is a document's time under one path.
type life struct {
	path    string
	age     int     // of the turnover that added it
	earlier []*life // the instruction files that went when it came, whose text it may have taken over
}

// filesBefore lists where the document's text was just before the turnover of an age.
func (f *life) filesBefore(age int) []string {
	if age < f.age {
		return []string{f.path}
	}
	var files []string
	for _, earlier := range f.earlier {
		files = append(files, earlier.filesBefore(age)...)
	}
	return files
}

// lives follows documents back in time. It holds those whose start has not been reached.
type lives struct {
	tree *project.Tree
	open map[string]*life
}

func newLives(p *project.Project) lives {
	tree, _ := p.Tree() // the caller has it
	return lives{tree: tree, open: map[string]*life{}}
}

// start returns each document's lives. The instruction files beside it count too,
// because text often moves from CLAUDE.md to AGENTS.md and leaves an import behind.
func (ls lives) start(documents map[string][]string) map[string][]*life {
	all := map[string][]*life{}
	for document, names := range documents {
		names = append(slices.Clone(names), document)
		if project.IsInstructionName(names[0]) {
			dir := path.Dir(names[0])
			names = append(names, path.Join(dir, project.AgentsFile), path.Join(dir, project.ClaudeFile))
		}
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			if file, _ := ls.tree.File(name); file.Object != "" && mayBeDocument(name) {
				all[document] = append(all[document], ls.of(name))
			}
		}
	}
	return all
}

func (ls lives) of(name string) *life {
	if ls.open[name] == nil {
		ls.open[name] = &life{path: name, age: math.MaxInt}
	}
	return ls.open[name]
}

// goBack takes the next older turnover, and reports whether any document is older still.
func (ls lives) goBack(turnover *git.Turnover, age int) bool {
	for _, added := range turnover.Added {
		if born := ls.open[added]; born != nil {
			born.age = age
			delete(ls.open, added)
			for _, name := range forerunners(added, turnover.Removed) {
				born.earlier = append(born.earlier, ls.of(name))
			}
		}
	}
	return len(ls.open) > 0
}

// forerunners picks the removed instruction files that an added one may continue:
// the only one, or those from its folder or from a folder of the same name.
func forerunners(added string, removed []string) []string {
	files := slices.DeleteFunc(slices.Clone(removed), func(name string) bool {
		return !project.IsInstructionName(name)
	})
	if len(files) == 1 {
		return files
	}
	folder := path.Base(path.Dir(added))
	return slices.DeleteFunc(files, func(name string) bool { return path.Base(path.Dir(name)) != folder })
}
