package scaffold

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/project"
)

// pointers leads each agent that does not read AGENTS.md by itself to it. Codex
// and Copilot need nothing.
func (p *planner) pointers() {
	loadsAgents := func(entry string) bool { return agent.Loads(p.project, agent.Claude, entry, p.project.AgentsPath()) }
	if !slices.ContainsFunc(agent.ClaudeFiles(p.project.PackDir), loadsAgents) {
		p.point(agent.Claude, project.ClaudeFile)
	}
	if slices.Contains(p.options.Agents, agent.Gemini) {
		// Its settings may name AGENTS.md already, and a pointer would then load it twice.
		agents, _ := p.project.Resolve(p.project.AgentsPath())
		if context, err := agent.Load(p.project, agent.Gemini, p.project.PackDir); err != nil || !context.Has(agents) {
			p.point(agent.Gemini, project.GeminiFile)
		}
	}
}

func (p *planner) point(reader agent.Name, base string) {
	name := p.project.FromPack(base)
	file, ok := p.open(name)
	if !ok {
		return
	}
	fromTarget, _ := filepath.Rel(path.Dir(file.Path), p.project.AgentsPath()) // both are relative to the root
	// Behind a symlink, agents differ on which folder an import starts from.
	for _, written := range []string{project.AgentsFile, filepath.ToSlash(fromTarget)} {
		// The end keeps a title and front matter first, but may lie in an open fence.
		// Gemini sees no import directly after a BOM.
		line := "@" + written
		for _, place := range []addition{{offset: len(file.Text), text: line}, {offset: file.Start(), text: line}, {offset: file.Start(), text: "\n" + line}} {
			text := withAdditions(file.File, place)
			if agent.Loads(p.preview(file, text), reader, name, p.project.AgentsPath()) {
				p.write(file, text, fmt.Sprintf("has %s load AGENTS.md", reader.Title()))
				return
			}
		}
	}
	p.notef("%s does not load AGENTS.md, and init found no place for the import; add a line with only @AGENTS.md outside any code", name)
}
