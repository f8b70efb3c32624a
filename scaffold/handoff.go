package scaffold

import (
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

// card never adds to a card that says anything: an edit with no test run and no
// new facts behind it would make a stale card look fresh.
func (p *planner) card() {
	name := p.project.StatePath()
	if p.start(name, "state.path", freshCard(p.language, p.options.Now), "where the work stands") {
		return
	}
	if doc, err := p.project.Markdown(name); err == nil {
		if missing := pack.ReadCard(doc).Missing(pack.RequiredCardSections()); len(missing) > 0 {
			p.notef("%s was kept as it is, without %s; `agentpack handoff` adds them and keeps your text", name, p.titles(missing))
		}
	}
}

// log keeps a log in any format as it is.
func (p *planner) log() {
	p.start(p.project.DecisionsPath(), "decisions.path", EmptyLog(p.language), "why things are as they are")
}

// start gives a file its first text. It reports false if the file has text already.
func (p *planner) start(name, setting, text, summary string) bool {
	file, ok := p.open(name)
	if !ok {
		return true
	}
	if !file.IsBlank() {
		return false
	}
	p.write(file, withAdditions(file.File, addition{offset: len(file.Text), text: strings.TrimSpace(text)}), summary)
	for _, dir := range []string{".", "docs"} {
		if other := p.project.FromPack(path.Join(dir, path.Base(name))); other != name && p.project.Kind(other) == project.File {
			p.notef("there is also %s; to use that one, set %s in %s", other, setting, p.project.ConfigPath())
		}
	}
	return true
}

func (p *planner) titles(sections []pack.Section) string {
	var titles []string
	for _, section := range sections {
		titles = append(titles, section.Title(p.language))
	}
	return strings.Join(titles, ", ")
}
