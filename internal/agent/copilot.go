package agent

import (
	"path"
	"slices"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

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
		for _, name := range l.filesUnder(path.Join(dir, ".github/instructions"), ".instructions.md") {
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
	l.eachImport(name, file, func(imported Import, target string) {
		l.spend(imported.Range.Len())
		if next := l.read(target); next != nil && !slices.Contains(importers, next) {
			l.addForCopilot(target, next, importers)
		}
	})
}

// addWhole adds a file for an agent that may load it more than once.
func (l *loader) addWhole(name string, file *source.File, hops int) {
	whole := File{Name: name, Source: file, Hops: hops, Kept: len(file.Text)}
	if l.loaded[file.Path] {
		whole.Note = "loaded again"
	}
	l.add(whole)
}
