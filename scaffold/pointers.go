package scaffold

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/project"
)

// pointers leads each agent that does not read AGENTS.md by itself to it. Codex
// and Copilot need nothing.
func (p *planner) pointers() {
	if override := p.project.FromPack(project.OverrideFile); p.project.Kind(override) == project.File {
		p.notef("Codex reads %s in place of AGENTS.md; rename it, or have it name AGENTS.md",
			"Codex 会读 %s 而不读 AGENTS.md；请给它改名，或在其中提到 AGENTS.md", override)
	}
	loadsAgents := func(entry string) bool { return agent.Loads(p.project, agent.Claude, entry, p.project.AgentsPath()) }
	if !slices.ContainsFunc(agent.ClaudeFiles(p.project.PackDir), loadsAgents) {
		own, _ := agent.SharedClaudeFiles(p.project, p.project.PackDir)
		if p.point(agent.Claude, project.ClaudeFile) && len(own) == 0 {
			p.noteNested()
		}
	}
	// Gemini's settings may name AGENTS.md already, and a pointer would then load it twice.
	if slices.Contains(p.options.Agents, agent.Gemini) && !agent.GeminiLoadsAgents(p.project) {
		p.point(agent.Gemini, project.GeminiFile)
	}
}

// point adds the import to one agent's file, and reports whether it could.
func (p *planner) point(reader agent.Name, base string) bool {
	name := p.project.FromPack(base)
	file, ok := p.open(name)
	if !ok {
		return false
	}
	// Behind a symlink, agents differ on which folder an import starts from.
	for _, dir := range []string{path.Dir(file.Path), p.project.PackDir} {
		line := agent.ImportOf(dir, p.project.AgentsPath())
		// The end keeps a title and front matter first, but may lie in an open fence.
		// Gemini sees no import directly after a BOM.
		for _, place := range []addition{
			{offset: len(file.Text), text: line},
			{offset: file.Start(), text: line},
			{offset: file.Start(), text: "\n" + line},
		} {
			text := withAdditions(file.File, place)
			if agent.Loads(p.preview(file, text), reader, name, p.project.AgentsPath()) {
				p.write(file, text, fmt.Sprintf(p.language.Pick("has %s load AGENTS.md", "让 %s 加载 AGENTS.md"), reader.Title()))
				p.noteCopy(file)
				return true
			}
		}
	}
	p.notef("%s does not load AGENTS.md, and init found no place for the import; "+
		"add a line with only @AGENTS.md outside any code",
		"%s 没有加载 AGENTS.md，init 也找不到放导入的位置；请在代码之外单独写一行 @AGENTS.md", name)
	return false
}

func (p *planner) noteCopy(file target) {
	agents, err := p.project.Read(p.project.AgentsPath())
	if err == nil && !file.IsBlank() && strings.Contains(agents.Text, file.Content()) {
		p.notef("all of the earlier text of %s is in AGENTS.md too, so it now loads twice; only its import line is needed",
			"%s 原有的文字在 AGENTS.md 里都有，现在会加载两遍；只需保留导入的那一行", file.Path)
	}
}

// noteNested tells of a side effect: with a CLAUDE.md in sight, Claude Code no
// longer reads any AGENTS.md by itself.
func (p *planner) noteNested() {
	names, _ := p.project.Instructions() // the tree was listed without an error
	unseen := slices.DeleteFunc(names, func(name string) bool {
		own, _ := agent.SharedClaudeFiles(p.project, path.Dir(name))
		return path.Base(name) != project.AgentsFile || len(own) > 0
	})
	if len(unseen) > 0 {
		p.notef("Claude Code now needs a CLAUDE.md beside each nested AGENTS.md, such as %s; "+
			"`agentpack lint --fix` adds them",
			"现在每个子目录的 AGENTS.md（如 %s）旁边都要有 CLAUDE.md，Claude Code 才会读；`agentpack lint --fix` 会补上", unseen[0])
	}
}
