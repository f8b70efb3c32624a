package rules

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/lint"
)

func notUTF8() *lint.Rule {
	return &lint.Rule{
		Name:     "not-utf8",
		Summary:  "A file is not UTF-8, so agents read it garbled",
		Severity: lint.Error,
		Check: func(pass *lint.Pass) {
			for _, doc := range pass.Garbled() {
				at := firstBadByte(doc.Text)
				// The range is empty so that no garbled line, which may hold a secret, is shown.
				pass.Report(lint.Diagnostic{
					File: doc.File, Range: source.Range{Start: at, End: at},
					Message: fmt.Sprintf("this file is not UTF-8 text (byte 0x%02X here), "+
						"so agents read it garbled and nothing else in it was checked", doc.Text[at]),
					Help: "reopen it in its own encoding, such as UTF-16, GBK or Windows-1252, and save it as UTF-8",
				})
			}
		},
	}
}

func firstBadByte(text string) int {
	for i, char := range text {
		if char == 0 || char == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			return i
		}
	}
	return 0
}
