package removed

import (
	"math"
	"path"
	"slices"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
)

// documentFile is a file that holds or held a document's text.
type documentFile struct {
	path     string
	age      int             // of the change that added it
	replaced []*documentFile // the instruction files that this change removed
}

// trackedFiles returns those of the documents that git has a history of.
func trackedFiles(tree *project.Tree, documents []string) map[string]*documentFile {
	files := map[string]*documentFile{}
	for _, name := range documents {
		if file, _ := tree.File(name); file.Object != "" && mayBeDocument(name) {
			files[name] = &documentFile{path: name, age: math.MaxInt}
		}
	}
	return files
}

// goBack takes the next older change. A file that it added leaves unborn, and those that it replaced
// join: the one instruction file that the change removed, or those from a folder of the same name.
func goBack(unborn map[string]*documentFile, change *git.FileDelta, age int) {
	for _, added := range change.Added {
		file := unborn[added]
		if file == nil {
			continue
		}
		file.age = age
		delete(unborn, added)
		gone := slices.DeleteFunc(slices.Clone(change.Removed), func(name string) bool {
			return !project.IsInstructionName(name)
		})
		for _, name := range gone {
			if len(gone) == 1 || path.Base(path.Dir(name)) == path.Base(path.Dir(added)) {
				if unborn[name] == nil {
					unborn[name] = &documentFile{path: name, age: math.MaxInt}
				}
				file.replaced = append(file.replaced, unborn[name])
			}
		}
	}
}

// pathsBefore lists where the file's text was just before the change of an age.
func (f *documentFile) pathsBefore(age int) (paths []string) {
	if f == nil {
		return nil
	}
	if age < f.age {
		return []string{f.path}
	}
	for _, replaced := range f.replaced {
		paths = append(paths, replaced.pathsBefore(age)...)
	}
	return paths
}
