package cli

import (
	"fmt"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/report"
)

// longestField keeps the list a list, where an ADR's choice runs to pages. JSON has the whole text.
const longestField = 400

// describeDecisions lists decisions for a person, with labels in the pack's language.
func describeDecisions(summaries []pack.Summary, language pack.Language, p report.Palette) string {
	if len(summaries) == 0 {
		return language.Pick("No decision is in force. `agentpack decide` adds one.\n",
			"没有生效的决策。用 `agentpack decide` 添加。\n")
	}
	var entries []string
	for _, s := range summaries {
		var out strings.Builder
		name := s.Title
		if !strings.Contains(name, s.Date) {
			name = s.Date + " " + name
		}
		out.WriteString(p.Bold(display.Shorten(display.Line(name), longestField)))
		if !s.InForce {
			out.WriteString(p.Warn(language.Pick(" (no longer in force)", "（已失效）")))
		}
		out.WriteByte('\n')
		line := func(label string, values ...string) {
			for _, value := range values {
				if value != "" {
					value = display.Shorten(display.Line(value), longestField)
					fmt.Fprintf(&out, "  %s%s\n", p.Dim(label+language.Colon()), value)
				}
			}
		}
		line(pack.Status.Label(language), s.Status)
		if isRowsTitle := strings.HasSuffix(s.Title, " | "+s.Choice); !isRowsTitle {
			line(pack.Choice.Label(language), s.Choice)
		}
		line(pack.Rejected.Label(language), s.Rejected)
		line(pack.Reason.Label(language), s.Reason)
		line(pack.RevisitIf.Label(language), s.RevisitIf)
		line(pack.Supersedes.Label(language), s.Supersedes...)
		line(pack.Amends.Label(language), s.Amends...)
		line(language.Pick("Superseded by", "被取代"), s.SupersededBy...)
		entries = append(entries, out.String())
	}
	return strings.Join(entries, "\n")
}
