package toolchain

import (
	"path"
	"slices"

	"github.com/agentpack/agentpack/internal/project"
)

// TaskfileNames are the files that Task looks for, in its order.
func TaskfileNames() []string {
	return []string{"Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml",
		"Taskfile.dist.yml", "taskfile.dist.yml", "Taskfile.dist.yaml", "taskfile.dist.yaml"}
}

// maxTasks stops includes that multiply one another. Real Taskfiles have hundreds.
const maxTasks = 20_000

// Task returns a Taskfile's tasks and aliases, with those that it includes.
func Task(p *project.Project, file string) *Names {
	return remember(p, memoKey{"task", file}, func() *Names {
		r := taskReader{p: p, names: &Names{File: file}}
		r.read([]string{file}, "")
		return r.names
	})
}

type taskReader struct {
	p     *project.Project
	names *Names
	steps int
}

// read adds the last file of a chain of includes under a prefix such as "docs:".
func (r *taskReader) read(chain []string, prefix string) {
	file := chain[len(chain)-1]
	data := Load(r.p, file)
	r.names.Sources = append(r.names.Sources, file)
	r.steps += 1 + len(data.Get("tasks").Keys())
	if !data.Exists() || r.steps > maxTasks || slices.Contains(chain[:len(chain)-1], file) {
		r.names.add(prefix + "*") // remote, named by a variable or unreadable
		return
	}
	for _, name := range data.Get("tasks").Keys() {
		for _, alias := range append(data.Get("tasks", name, "aliases").Texts(), name) {
			r.names.add(prefix + alias)
		}
	}
	for _, namespace := range data.Get("includes").Keys() {
		include := data.Get("includes", namespace)
		location := path.Join(path.Dir(file), include.Text()+include.Get("taskfile").Text())
		included := Find(r.p, ".", location)
		if included == "" {
			included = Find(r.p, location, TaskfileNames()...)
		}
		if include.Get("flatten").isTrue() {
			r.read(append(chain, included), prefix)
			continue
		}
		for _, alias := range append(include.Get("aliases").Texts(), namespace) {
			r.read(append(chain, included), prefix+alias+":")
			r.names.add(prefix + alias) // runs its default task
		}
	}
}
