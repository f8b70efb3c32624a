package scaffold

import (
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/handoff"
	"github.com/agentpack/agentpack/templates"
)

// freshCard is a STATE.md that has every required section and claims nothing.
func freshCard(language handoff.Language, now time.Time) string {
	text := "# " + handoff.CardTitle(language, now, "agentpack init") + "\n"
	for _, section := range handoff.RequiredCardSections() {
		text += "\n## " + section.Title(language) + "\n\n" + cardSection(language, section) + "\n"
	}
	return text
}

// EmptyLog is a DECISIONS.md with no entry.
func EmptyLog(language handoff.Language) string { return prose(language, "log", nil) + "\n" }

// cardSection shows the labels where an agent without agentpack must fill them in.
func cardSection(language handoff.Language, section handoff.Section) string {
	switch section {
	case handoff.LastTest:
		return prose(language, section.Title(handoff.English), nil)
	case handoff.Goal, handoff.Workspace:
		var lines []string
		for _, field := range section.Fields() {
			lines = append(lines, item(language, field.Label(language), prose(language, "none", nil)))
		}
		return strings.Join(lines, "\n")
	}
	return noneYet(language)
}

func prose(language handoff.Language, block string, data any) string {
	return strings.TrimSpace(templates.Render("pack."+language.String(), block, data))
}

func noneYet(language handoff.Language) string {
	return prose(language, "none", nil) + language.Pick(".", "。")
}

func item(language handoff.Language, label, value string) string {
	return "- " + label + language.Colon() + value
}

// paragraphs joins the texts that are not empty with blank lines.
func paragraphs(texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n\n")
}
