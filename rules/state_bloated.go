package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/lint"
)

// maxCardBytes is about 2,000 tokens, which an importing agent pays on every
// turn. A card with every section filled in takes a quarter of it.
const maxCardBytes = 8 << 10

func stateBloated() *lint.Rule {
	return &lint.Rule{
		Name:         "state-bloated",
		Summary:      "STATE.md passes 8 KiB: it has become a log",
		Severity:     lint.Warning,
		NeedsHandoff: true,
		CheckFile:    onCards(checkCardSize),
	}
}

func checkCardSize(pass *lint.Pass, card *pack.Card) {
	// A checkout with CRLF must get the same verdict.
	size := len(card.Doc.Content()) - strings.Count(card.Doc.Text, "\r\n")
	if size <= maxCardBytes {
		return
	}
	finding := lint.Diagnostic{
		File: card.Doc.File, Range: opening(card.Doc),
		Message: fmt.Sprintf("the card is %d bytes, over the %d that a card needs", size, maxCardBytes),
		Help:    "keep only where the work stands now; git has the past, and reasons belong in the decision log",
	}
	if len(card.Parts) > 0 {
		largest := slices.MaxFunc(card.Parts, func(a, b pack.Part) int { return a.Body.Len() - b.Body.Len() })
		if largest.Body.Len() > size/3 {
			title, line := largest.Heading.Text, card.Doc.LineNumber(largest.Heading.Range.Start)
			finding.Details = []string{fmt.Sprintf("the largest section is %q, from line %d", title, line)}
		}
	}
	pass.Report(finding)
}
