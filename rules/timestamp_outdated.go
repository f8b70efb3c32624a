package rules

import (
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/lint"
)

func timestampOutdated() *lint.Rule {
	return &lint.Rule{
		Name:         "timestamp-outdated",
		Summary:      "STATE.md was changed more than an hour after its stamp, and the stamp was not",
		Severity:     lint.Warning,
		NeedsHandoff: true,
		Check: func(pass *lint.Pass) {
			status, err := checkCard(pass)
			if !wasRead(pass, err) || status == nil || status.card == nil {
				return
			}
			card := status.card
			if status.Unavailable != nil {
				pass.Skip(status.Unavailable.Reason)
			}
			if status.Unstamped.IsZero() {
				return
			}
			stamp, _ := card.Stamp()
			where, gap := "here", roughly(status.Unstamped.Sub(stamp.Latest))
			if !status.Uncommitted {
				where = "in " + shortID(status.Update)
			}
			pass.Report(lint.Diagnostic{
				File: card.Doc.File, Range: stamp.Range,
				Message: "the card's text was changed " + where + ", but its stamp is from before that",
				Details: []string{"the stamp is " + gap + " older than the change"},
				Help:    "set the stamp to the time of the change, or run `agentpack handoff`",
				Fixes:   restamp(card.Doc.File, stamp.Range, pack.FormatTime(pass.Now)),
			})
		},
	}
}
