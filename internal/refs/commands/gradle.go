package commands

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/toolchain"
)

// resolveGradle judges the project in `:app:test`. Plugins add tasks, so a task's name is never dead.
func resolveGradle(f folder, program Word, args []Word) *fault {
	a := shell.Options{Valued: "-p --project-dir -x --exclude-task --tests",
		Switches: "-q -i --info --no-daemon --continue --stacktrace --offline"}.Parse(args)
	return f.inside(a.Values("-p --project-dir"), func(f folder) *fault {
		file := f.findUp("settings.gradle.kts", "settings.gradle")
		if file == "" && f.find("build.gradle.kts", "build.gradle") == "" && program.Text == "gradle" {
			return f.noManifest(program, "build.gradle", "build.gradle.kts")
		}
		settings := strings.ToLower(toolchain.Text(f.p, file))
		if !listsProjects(settings) {
			if slices.ContainsFunc(a.Operands, func(task Word) bool { return strings.Contains(task.Text, ":") }) {
				f.consult(file)
			}
			return nil
		}
		return firstFault(a.Operands, func(task Word) *fault {
			project := task.Part(0, max(strings.LastIndexByte(task.Text, ':'), 0))
			name := project.Text[strings.LastIndexByte(project.Text, ':')+1:]
			mayAbbreviate := name != strings.ToLower(name) // as mAL does my-awesome-library
			if !isJudgeableName(project) || mayAbbreviate || name == "buildsrc" || strings.Contains(settings, name) {
				return nil
			}
			return &fault{word: project, message: fmt.Sprintf("%s includes no project %q", file, project.Text),
				advice: "use one that `gradle projects` shows", manifests: []string{path.Base(file)}}
		})
	})
}

// listsProjects reports whether the settings spell every project out.
func listsProjects(settings string) bool {
	settings = strings.ReplaceAll(settings, "rootproject.name", "")
	for _, sign := range []string{"each", "for (", "for(", "apply", "$", ".name", "includebuild", "fun ", "def ",
		"settings\"", "settings'"} {
		if strings.Contains(settings, sign) {
			return false
		}
	}
	return strings.Contains(settings, "include")
}
