package brief

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
)

// constraints quotes the rules of AGENTS.md that no task may break.
func (r *Report) constraints() passage {
	file := r.project.AgentsPath()
	p := passage{title: pack.HardConstraints.Title(r.language), share: 2, rest: r.restIn(file)}
	doc, err := r.project.Markdown(file)
	if err != nil || doc.Garbled() {
		p.lines = []string{r.sayf("%s is absent or unreadable, so they are not known.",
			"%s 不存在或无法读取，因此无从得知。", code(file))}
		return p
	}
	outline := pack.ReadAgents(doc)
	part, _ := outline.Find(pack.HardConstraints)
	forbidden, _ := outline.Find(pack.Forbidden)
	p.lines = append(sectionLines(outline, part),
		r.nested(pack.Forbidden.Title(r.language), sectionLines(outline, forbidden))...)
	return p
}

// decisions lists the newest first, so that a cut drops the oldest.
func (r *Report) decisions() passage {
	p := passage{
		title: r.say("Decisions in force", "现行决策"), share: 2,
		rest: r.say("(`agentpack decisions` lists the older ones.)", "（更早的决策见 `agentpack decisions`。）"),
	}
	catalog, err := pack.LoadDecisions(r.project)
	if err != nil {
		p.lines = []string{r.sayf("The log could not be read: %v", "决策日志无法读取：%v", err)}
		return p
	}
	entries := catalog.InForce()
	slices.Reverse(entries)
	slices.SortStableFunc(entries, func(a, b *pack.Entry) int { return strings.Compare(b.Date.Date, a.Date.Date) })
	for _, entry := range entries[:min(len(entries), mostLines)] {
		var said []string
		if !entry.IsAccepted() {
			label := strings.ToLower(pack.Status.Label(r.language)) + r.language.Colon()
			said = append(said, label+display.Shorten(entry.Status(), maxGist/2))
		}
		for _, field := range []pack.Field{pack.Choice, pack.Rejected, pack.Reason} {
			if value, ok := entry.Fields.Get(field); ok {
				label := strings.ToLower(field.Label(r.language)) + r.language.Colon()
				said = append(said, label+display.Shorten(value.Typed(), maxGist/2))
			}
		}
		line := "- " + display.Shorten(entry.Name(), maxGist)
		if len(said) > 0 {
			line += r.sayf(" (%s)", "（%s）", r.clauses(said))
		}
		p.lines = append(p.lines, line)
	}
	return p
}
