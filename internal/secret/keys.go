package secret

import (
	"strings"

	"github.com/agentpack/agentpack/internal/source"
)

// shortestKeyLine is less than a PEM line (64) and more than any stand-in for one.
const shortestKeyLine = 40

// findPrivateKeys needs key material after the header: the header alone, or
// followed by an ellipsis, is how documentation talks about a key.
func findPrivateKeys(text string) []Match {
	const begin, dashes = "-----BEGIN ", "-----"
	var matches []Match
	for start := range indexes(text, begin) {
		label, body, ok := strings.Cut(text[start+len(begin):], dashes)
		if !ok || len(label) > 40 || !strings.Contains(label, "PRIVATE KEY") {
			continue
		}
		header := len(begin) + len(label) + len(dashes)
		body, _, closed := strings.Cut(body, dashes)
		end, material := 0, false
		// Without an END line, the key stops at the first word that is not base64.
		for i := 0; i < len(body); i++ {
			n := runLength(body[i:], "+/=")
			if n >= shortestKeyLine || n > 0 && material && (closed || body[i+n-1] == '=') {
				end, material = i+n, true
			} else if n > 1 && material {
				break
			}
			i += n
		}
		if material {
			matches = append(matches, Match{source.Range{Start: start, End: start + header + end}, "private key", header})
		}
	}
	return matches
}
