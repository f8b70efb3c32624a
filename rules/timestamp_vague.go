package rules

import (
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/lint"
)

func timestampVague() *lint.Rule {
	return &lint.Rule{
		Name:         "timestamp-vague",
		Summary:      "STATE.md's stamp has no time or no zone",
		Severity:     lint.Warning,
		NeedsHandoff: true,
		CheckFile:    onCards(checkStampExact),
	}
}

func checkStampExact(pass *lint.Pass, card *pack.Card) {
	stamp, ok := card.Stamp()
	if !ok || timeFault(card.Doc.File, stamp.Timestamp, pass.Now) != "" || stamp.HasTime && stamp.HasZone {
		return
	}
	message := "the stamp has no time zone, so a reader elsewhere can be a day off"
	if !stamp.HasTime {
		message = "the stamp has no time of day, so two handoffs on one day cannot be told apart"
	}
	pass.Report(lint.Diagnostic{
		File: card.Doc.File, Range: stamp.Range, Message: message, Help: timeForm(pass.Now),
		Fixes: restamp(card.Doc.File, stamp.Range, pack.FormatTime(pass.Now)),
	})
}
