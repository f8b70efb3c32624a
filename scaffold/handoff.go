package scaffold

import (
	"strings"

	"github.com/agentpack/agentpack/internal/pack"
)

// card never adds to a card that says anything: an edit with no test run and no
// new facts behind it would make a stale card look fresh.
func (p *planner) card() {
	name := p.project.StatePath()
	if p.start(name, freshCard(p.language, p.options.Now), p.language.Pick("where the work stands", "工作进行到哪里")) {
		return
	}
	if doc, err := p.project.Markdown(name); err == nil {
		if missing := pack.ReadCard(doc).Missing(pack.RequiredCardSections()); len(missing) > 0 {
			p.notef("%s was kept as it is, without %s; `agentpack handoff` adds them and keeps your text",
				"%s 保持原样，其中缺少%s；`agentpack handoff` 会补上，并保留你的文字", name, p.titles(missing))
		}
	}
}

// log keeps a log in any format as it is, a folder of records too.
func (p *planner) log() {
	if name := p.project.DecisionsPath(); !pack.IsLogFolder(p.project) {
		p.start(name, EmptyLog(p.language), p.language.Pick("why things are as they are", "为什么这样做"))
	}
}

// start gives a file its first text. It reports false if the file has text already.
func (p *planner) start(name, text, summary string) bool {
	file, ok := p.open(name)
	if !ok {
		return true
	}
	if !file.IsBlank() {
		return false
	}
	p.write(file, withAdditions(file.File, addition{offset: len(file.Text), text: strings.TrimSpace(text)}), summary)
	return true
}

func (p *planner) titles(sections []pack.Section) string {
	var titles []string
	for _, section := range sections {
		titles = append(titles, section.Title(p.language))
	}
	return strings.Join(titles, p.language.Pick(", ", "、"))
}
