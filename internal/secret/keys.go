package secret

import (
	"strings"

	"github.com/agentpack/agentpack/internal/source"
)

// shortestKeyLine is less than a PEM line (64) and more than any word. Between
// BEGIN and END, with nothing left out by an ellipsis, less will do.
const shortestKeyLine, shortestWholeKey = 40, 16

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
		end, material, shortest := 0, false, shortestKeyLine
		if closed && len(strings.Fields(body)) <= 2 && !containsAny(body, "..", "…", "<") && looksRandom(body) {
			shortest = shortestWholeKey
		}
		// Without an END line, the key stops at the first word that is not base64.
		for i := 0; i < len(body); i++ {
			n := runLength(body[i:], "+/=")
			if n >= shortest || n > 0 && material && (closed || body[i+n-1] == '=') {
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
