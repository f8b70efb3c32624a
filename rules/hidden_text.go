package rules

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/lint"
)

func hiddenText() *lint.Rule {
	return &lint.Rule{
		Name:      "hidden-text",
		Summary:   "Bidirectional controls or tag characters hide text from a reviewer",
		Severity:  lint.Error,
		CheckFile: checkHiddenText,
	}
}

// checkHiddenText reports each line once, since the controls come in pairs.
func checkHiddenText(pass *lint.Pass, doc *lint.Document) {
	for offset := 0; ; {
		i := strings.IndexFunc(doc.Text[offset:], isHiding)
		if i < 0 {
			return
		}
		after := strings.TrimLeftFunc(doc.Text[offset+i:], isHiding)
		run := source.Range{Start: offset + i, End: len(doc.Text) - len(after)}
		if offset = run.End; isFlag(doc.Text[:run.Start], doc.Slice(run)) {
			continue
		}
		first, _ := utf8.DecodeRuneInString(doc.Slice(run))
		message := fmt.Sprintf("U+%04X changes the order in which a reviewer sees this line", first)
		if display.IsTag(first) {
			message = fmt.Sprintf("invisible tag characters spell %q, which an agent reads and a reviewer does not",
				display.Shorten(spell(doc.Slice(run)), 80))
		}
		const help = "retype the line without them, and find out how they got there"
		pass.Report(lint.Diagnostic{File: doc.File, Range: run, Message: message, Help: help})
		offset = doc.NextLineStart(run.Start)
	}
}

func isHiding(r rune) bool { return display.IsBidiControl(r) || display.IsTag(r) }

// spell maps tag characters to the ASCII that they copy.
func spell(tags string) string {
	return strings.Map(func(r rune) rune {
		if r -= 0xE0000; ' ' <= r && r <= '~' {
			return r
		}
		return -1
	}, tags)
}

// isFlag accepts the one honest use of tags: a black flag, a region code of up
// to seven letters or digits, and a cancel tag, as in the flag of Scotland.
func isFlag(before, tags string) bool {
	code, cancelled := strings.CutSuffix(tags, "\U000E007F")
	region := spell(code)
	isRegion := len(region) <= 7 && strings.Trim(region, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
	return cancelled && strings.HasSuffix(before, "🏴") && isRegion && len(region) == utf8.RuneCountInString(code)
}
