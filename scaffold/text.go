package scaffold

import (
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/templates"
)

// freshCard is a STATE.md that has every required section and claims nothing.
func freshCard(language pack.Language, now time.Time) string {
	text := "# " + pack.CardTitle(language, now, "agentpack init") + "\n"
	for _, section := range pack.RequiredCardSections() {
		text += "\n## " + section.Title(language) + "\n\n" + cardSection(language, section) + "\n"
	}
	return text
}

// EmptyLog is a DECISIONS.md with no entry.
func EmptyLog(language pack.Language) string { return prose(language, "log", nil) + "\n" }

// cardSection shows the labels where an agent without agentpack must fill them in.
func cardSection(language pack.Language, section pack.Section) string {
	switch section {
	case pack.LastTest:
		return prose(language, section.Title(pack.English), nil)
	case pack.Goal, pack.Workspace:
		var lines []string
		for _, field := range section.Fields() {
			lines = append(lines, item(language, field.Label(language), prose(language, "none", nil)))
		}
		return strings.Join(lines, "\n")
	}
	return noneYet(language)
}

func prose(language pack.Language, block string, data any) string {
	return strings.TrimSpace(templates.Render("pack."+language.String(), block, data))
}

func noneYet(language pack.Language) string {
	return prose(language, "none", nil) + language.Pick(".", "。")
}

func item(language pack.Language, label, value string) string {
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
