package agent

import (
	"path"
	"slices"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// Copilot is GitHub's Copilot CLI.
const Copilot Name = "copilot"

// Its makers say neither how it finds an import nor how deep it goes, so it is given Claude's ways.
func copilot() model {
	return model{name: Copilot, title: "Copilot CLI", load: (*loader).loadCopilot, imports: claudeImports, maxHops: 4}
}

// loadCopilot models the CLI. It reads every agent's file side by side, so an
// AGENTS.md that CLAUDE.md imports arrives twice.
func (l *loader) loadCopilot() {
	for _, dir := range l.repositoryFolders() {
		for _, base := range []string{project.CopilotFile, project.AgentsFile, project.ClaudeFile, project.GeminiFile} {
			name := path.Join(dir, base)
			if file := l.read(name); file != nil {
				l.addForCopilot(name, file, nil)
			}
		}
		scoped := l.filesUnder(path.Join(dir, ".github/instructions"), ".instructions.md", map[string]bool{})
		for _, name := range slices.Sorted(slices.Values(scoped)) {
			l.leaveOut(name, "applies only to the files that match its applyTo")
		}
	}
	var parts []string
	for _, file := range l.Files {
		parts = append(parts, decode(file.Source.Text))
	}
	l.setText(parts)
}

func (l *loader) addForCopilot(name string, file *source.File, importers []*source.File) {
	if len(importers) > Copilot.MaxHops() {
		l.leaveOut(name, tooDeep(Copilot))
		return
	}
	l.addWhole(name, file, len(importers))
	if len(importers) == 0 && path.Base(name) == project.GeminiFile {
		return // its imports are not expanded
	}
	importers = append(importers, file)
	for _, target := range Copilot.targets(l.project, File{Name: name, Source: file}) {
		l.spend(len(target))
		if next := l.read(target); next != nil && !slices.Contains(importers, next) {
			l.addForCopilot(target, next, importers)
		}
	}
}
