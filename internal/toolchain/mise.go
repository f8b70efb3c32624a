package toolchain

import (
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
)

type miseKey string

// Mise returns the tasks that mise offers in dir, from its folder and those
// above. File is "" if the repository has neither a config nor a task folder.
func Mise(p *project.Project, dir string) *Names {
	return remember(p, miseKey(dir), func() *Names {
		names := new(Names)
		for _, at := range project.Upward(dir) {
			sources := []string{"mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"}
			for _, file := range miseConfigs(p, at) {
				if names.File == "" {
					names.File = file
				}
				config := Load(p, file)
				names.Open, names.Sources = names.Open || !config.Exists(), append(names.Sources, file)
				addMiseTable(names, config.Get("tasks"))
				for _, include := range config.Get("task_config", "includes").Texts() {
					names.Open = names.Open ||
						p.Kind(path.Join(at, include)) != project.File && p.Kind(path.Join(at, include)) != project.Dir
					sources = append(sources, include)
				}
			}
			for _, source := range sources {
				addMiseSource(p, names, path.Join(at, source))
			}
		}
		return names
	})
}

func miseConfigs(p *project.Project, dir string) (files []string) {
	tree, _ := p.Tree()
	for _, glob := range []string{"mise*.toml", ".mise*.toml", "mise/config*.toml", ".mise/config*.toml",
		".config/mise*.toml", ".config/mise/*.toml", ".config/mise/conf.d/*.toml"} {
		folder := path.Join(dir, path.Dir(glob))
		for _, child := range tree.Children(folder) {
			if Match(path.Base(glob), child) {
				files = append(files, path.Join(folder, child))
			}
		}
	}
	return files
}

func addMiseTable(names *Names, tasks Data) {
	for _, name := range tasks.Keys() {
		names.List = append(append(names.List, name), tasks.Get(name, "alias").Texts()...)
	}
}

// addMiseSource reads a TOML file of tasks, or a folder in which each script is a task.
func addMiseSource(p *project.Project, names *Names, source string) {
	if path.Ext(source) == ".toml" {
		names.Open, names.Sources = names.Open || !Load(p, source).Exists(), append(names.Sources, source)
		addMiseTable(names, Load(p, source))
	}
	tree, _ := p.Tree()
	for _, file := range tree.Under(source) {
		if names.File == "" {
			names.File = source
		}
		if path.Ext(file.Path) == ".toml" {
			addMiseSource(p, names, file.Path)
		}
		name := strings.ReplaceAll(strings.TrimPrefix(file.Path, source+"/"), "/", ":")
		names.List = append(names.List, name, strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ":_default"))
		for line := range strings.Lines(Text(p, file.Path)) {
			header, setting, ok := strings.Cut(line, "alias")
			if ok && strings.Contains(strings.ToUpper(header), "MISE") {
				settings, _ := decode(".toml", []byte("alias"+strings.TrimPrefix(setting, "es")))
				names.List = append(names.List, settings.Get("alias").Texts()...)
			}
		}
	}
}
