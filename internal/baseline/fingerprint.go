package baseline

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/agentpack/agentpack/lint"
)

// Fingerprint identifies a finding wherever in its file it stands. Equal faults
// in one file share it. It is a hash, so it shows nothing of the text.
func Fingerprint(d lint.Diagnostic) string {
	parts := []string{d.Rule, d.File.Path}
	if !isAboutSize(d.Rule) {
		// A message's numbers are mostly line numbers and counts, which drift.
		parts = append(parts, strings.Join(strings.FieldsFunc(d.Message, isNumeric), " "),
			strings.Join(strings.Fields(d.File.Slice(d.Range)), " "))
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// isAboutSize names the rules that point at whichever line a limit falls on,
// which any edit above it changes.
func isAboutSize(rule string) bool {
	return rule == "size-budget" || rule == "size-near-budget" || rule == "state-bloated"
}

func isNumeric(r rune) bool { return '0' <= r && r <= '9' || r == ',' }
