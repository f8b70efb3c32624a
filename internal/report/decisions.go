package report

import (
	"fmt"
	"strings"

	"github.com/agentpack/agentpack/internal/decision"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/handoff"
)

// Decisions lists decisions for a person, with labels in the pack's language.
func Decisions(summaries []decision.Summary, language handoff.Language, p Palette) string {
	if len(summaries) == 0 {
		return language.Pick("No decision is recorded yet. `agentpack decide` adds one.\n", "还没有决策。用 `agentpack decide` 添加。\n")
	}
	var entries []string
	for _, s := range summaries {
		var out strings.Builder
		out.WriteString(p.Bold(display.Line(strings.TrimSpace(s.Date + " " + s.Title))))
		if !s.InForce {
			out.WriteString(p.Warn(language.Pick(" (no longer in force)", "（已失效）")))
		}
		out.WriteByte('\n')
		line := func(label string, values ...string) {
			for _, value := range values {
				if value != "" {
					fmt.Fprintf(&out, "  %s%s\n", p.Dim(label+language.Colon()), display.Line(value))
				}
			}
		}
		line(handoff.Choice.Label(language), s.Choice)
		line(handoff.Rejected.Label(language), s.Rejected)
		line(handoff.Reason.Label(language), s.Reason)
		line(handoff.RevisitIf.Label(language), s.RevisitIf)
		line(handoff.Supersedes.Label(language), s.Supersedes...)
		line(handoff.Amends.Label(language), s.Amends...)
		line(language.Pick("Superseded by", "被取代"), s.SupersededBy...)
		entries = append(entries, out.String())
	}
	return strings.Join(entries, "\n")
}
