package lint

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Fingerprint identifies a finding wherever in its file it stands. Equal faults
// in one file share it. It is a hash, so it shows nothing of the text.
func Fingerprint(d Diagnostic) string {
	parts := []string{d.Rule, d.File.Path}
	if !isAboutSize(d.Rule) {
		parts = append(parts, withoutNumbers(d.Message), underlined(d))
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// isAboutSize names the rules that speak of whichever line a limit falls on,
// which any edit above it changes.
func isAboutSize(rule string) bool {
	return rule == "size-budget" || rule == "size-near-budget" || rule == "state-bloated"
}

// withoutNumbers drops a message's line numbers and counts, which drift. What
// it quotes from the document stays.
func withoutNumbers(message string) string {
	isNumeric := func(r rune) bool { return '0' <= r && r <= '9' || r == ',' }
	parts := strings.Split(message, `"`)
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.Join(strings.FieldsFunc(parts[i], isNumeric), "")
	}
	return strings.Join(parts, `"`)
}

// underlined leaves out a whole line, since that is how a finding about a whole
// file is shown: on its first line, or on a title that holds the time.
func underlined(d Diagnostic) string {
	if line := d.File.Trim(d.File.LineAt(d.Range.Start)); d.Range.Start <= line.Start && d.Range.End >= line.End {
		return ""
	}
	return strings.Join(strings.Fields(d.File.Slice(d.Range)), " ")
}
