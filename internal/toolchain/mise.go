package toolchain

import (
	"cmp"
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
)

// Mise returns the tasks that mise offers in dir, from its folder and those
// above. File is "" if the repository has neither a config nor a task folder.
func Mise(p *project.Project, dir string) *Names {
	return remember(p, memoKey{"mise", dir}, func() *Names {
		names := new(Names)
		for _, at := range project.Upward(dir) {
			sources := []string{"mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"}
			for _, file := range miseConfigs(p, at) {
				names.File = cmp.Or(names.File, file)
				config := Load(p, file)
				names.Open, names.Sources = names.Open || !config.Exists(), append(names.Sources, file)
				addMiseTable(names, config.Get("tasks"))
				for _, include := range config.Get("task_config", "includes").Texts() {
					kind := p.Kind(path.Join(at, include))
					names.Open = names.Open || kind != project.File && kind != project.Dir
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
	const patterns = "mise*.toml .mise*.toml mise/config*.toml .mise/config*.toml .config/mise*.toml " +
		".config/mise/*.toml .config/mise/conf.d/*.toml"
	for pattern := range strings.FieldsSeq(patterns) {
		files = append(files, glob(p, dir, pattern)...)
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
		names.File = cmp.Or(names.File, source)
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
