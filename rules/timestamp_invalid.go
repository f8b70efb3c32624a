package rules

import (
	"fmt"
	"time"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/lint"
)

// clockSkew lets a stamp be a little ahead: clocks differ, and people round up.
const clockSkew = 10 * time.Minute

func timestampInvalid() *lint.Rule {
	return &lint.Rule{
		Name:         "timestamp-invalid",
		Summary:      "STATE.md has no readable stamp, or a date is impossible or in the future",
		Severity:     lint.Error,
		NeedsHandoff: true,
		CheckFile: func(pass *lint.Pass, doc *lint.Document) {
			onCards(checkStamps)(pass, doc)
			onCards(checkTestTime)(pass, doc)
			if doc.Role == lint.Decisions {
				checkDecisionDates(pass, doc)
			}
		},
	}
}

// timeFault says what is wrong with a timestamp, or returns "".
func timeFault(file *source.File, stamp pack.Timestamp, now time.Time) string {
	switch {
	case stamp.Problem != "":
		return fmt.Sprintf("%q %s", file.Slice(stamp.Range), stamp.Problem)
	case stamp.Earliest.After(now.Add(clockSkew)):
		return fmt.Sprintf("%q is in the future", file.Slice(stamp.Range))
	}
	return ""
}

func timeForm(now time.Time) string {
	return "write it year first with a zone, as in " + pack.FormatTime(now) + " (the time now)"
}

// restamp is the editor's action that sets a stamp to the present.
func restamp(file *source.File, at source.Range, text string) []lint.Fix {
	edits := []source.Edit{{Range: at, Text: text}}
	return []lint.Fix{{Title: "Stamp the card with the present time", File: file, Edits: edits}}
}

func checkStamps(pass *lint.Pass, card *pack.Card) {
	file := card.Doc.File
	if len(card.Stamps) == 0 {
		title := pack.CardTitle(card.Language, pass.Now, "")
		finding := lint.Diagnostic{
			File: file, Range: opening(card.Doc),
			Message: "the card has no readable time of update",
			Help:    "run `agentpack handoff`, or open the file with `# " + title + "`",
		}
		at := max(file.Start(), card.Doc.FrontMatter.End)
		text := "# " + title + "\n\n"
		if heading, ok := card.Title(); ok { // a person's own title stays
			at = heading.Body.Start
			text = "\n" + card.Language.Pick("Last updated: ", "最后更新：") + pack.FormatTime(pass.Now) + "\n\n"
		}
		finding.Fixes = restamp(file, source.Range{Start: at, End: at}, file.WithNewlines(text))
		pass.Report(finding)
	}
	for _, stamp := range card.Stamps {
		if fault := timeFault(file, stamp.Timestamp, pass.Now); fault != "" {
			pass.Report(lint.Diagnostic{
				File: file, Range: stamp.Range, Message: "the stamp " + fault, Help: timeForm(pass.Now),
				Fixes: restamp(file, stamp.Range, pack.FormatTime(pass.Now)),
			})
		}
	}
}

func checkTestTime(pass *lint.Pass, card *pack.Card) {
	if stamp, ok := card.TestTime(); ok {
		if fault := timeFault(card.Doc.File, stamp, pass.Now); fault != "" {
			pass.Report(lint.Diagnostic{
				File: card.Doc.File, Range: stamp.Range, Message: "the test's time " + fault, Help: timeForm(pass.Now),
			})
		}
	}
}

func checkDecisionDates(pass *lint.Pass, doc *lint.Document) {
	for _, entry := range pack.ReadLog(doc.Document).Entries {
		// A date inside a title or a row may well be a plan, such as a deadline.
		// A log in another format may write its days as it likes: nothing is worked out from them.
		if entry.Kind != pack.Dated {
			continue
		}
		if !entry.Fields.Has(pack.Choice) && (!entry.LeadsWithDate() || entry.Date.Problem == pack.Ambiguous) {
			continue
		}
		if fault := timeFault(doc.File, entry.Date, pass.Now); fault != "" {
			pass.Report(lint.Diagnostic{
				File: doc.File, Range: entry.Date.Range, Message: "the decision's date " + fault,
				Help: "write the day it was made, as in " + pass.Now.Format(time.DateOnly) +
					"; if the entry is sealed, also record the edit with `agentpack decide --amends`",
			})
		}
	}
}
