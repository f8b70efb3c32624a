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
			whole := source.Range{Start: start, End: start + header + end}
			matches = append(matches, Match{whole, "private key", header})
		}
	}
	return matches
}

// keyReader finds a private key line by line, whatever a log or a diff puts around each line.
type keyReader struct {
	linesLeft int  // for how many more lines without key material the key goes on
	afterBody bool // whether the last line had some
	column    int  // where that material started
}

// maxKeyGap allows for the headers of an encrypted key, and for other output in between.
const maxKeyGap = 5

func isKeyEdge(line, edge string) bool {
	_, rest, found := strings.Cut(line, "-----"+edge+" ")
	return found && strings.Contains(rest, "PRIVATE KEY")
}

// find reads the next lines.
func (k *keyReader) find(text string) []source.Range {
	var hidden []source.Range
	for start := 0; start < len(text); {
		line, rest, _ := strings.Cut(text[start:], "\n")
		if strings.TrimSpace(line) == "" { // also the rest of a CRLF that was split
			start += len(line) + 1
			continue
		}
		if isKeyEdge(line, "BEGIN") {
			k.linesLeft = maxKeyGap
		}
		// A hunk of a diff may start at a key's last line.
		next, _, _ := strings.Cut(rest, "\n")
		if isKeyEdge(next, "END") {
			k.afterBody, k.column = true, strings.Index(next, "-----END ")
		}
		found := k.material(line)
		for _, r := range found {
			hidden = append(hidden, source.Range{Start: start + r.Start, End: start + r.End})
		}
		switch {
		case isKeyEdge(line, "END"):
			*k = keyReader{}
		case len(found) > 0:
			*k = keyReader{linesLeft: maxKeyGap, afterBody: true, column: found[len(found)-1].Start}
		default:
			*k = keyReader{linesLeft: max(k.linesLeft-1, 0)}
		}
		start += len(line) + 1
	}
	return hidden
}

// material returns the runs of base64 in a line that belong to a key. With no
// BEGIN line in sight, only a full line does: PEM has 64 characters, OpenSSH 70 and MIME 76.
func (k *keyReader) material(line string) []source.Range {
	var found []source.Range
	for start := 0; start < len(line); start++ {
		end := start + runLength(line[start:], "+/")
		unpadded := line[start:end]
		for end > start && end < len(line) && line[end] == '=' {
			end++
		}
		if hasDiffMark := start == 0 && end%4 != 0 && line[0] == '+'; hasDiffMark {
			start++
		}
		size, padded := end-start, strings.HasSuffix(line[start:end], "=")
		endsLine := strings.Trim(strings.TrimPrefix(line[end:], `\n`), "\r \"',;+\\|}") == ""
		isFull := 64 <= size && size <= 76 && endsLine && looksEncoded(unpadded)
		isInner := (k.linesLeft > 0 || k.afterBody) && size >= shortestWholeKey && hasBothCases(unpadded) &&
			(size >= 64 || looksEncoded(unpadded))
		// A short last line may look like a word by chance, but it lines up with the rest of the key.
		// Four letters there are more often PASS or FAIL.
		isNoWord := padded || hasBothCases(unpadded) || start == k.column && size >= 8
		isLast := k.afterBody && size%4 == 0 && isNoWord && (endsLine || size >= 8)
		if isFull || isInner || isLast {
			found = append(found, source.Range{Start: start, End: end})
		}
		start = end
	}
	return found
}

func hasBothCases(text string) bool {
	return text != strings.ToLower(text) && text != strings.ToUpper(text)
}

// looksEncoded tells base64 from a path or a long name. It counts the changes between
// capitals, small letters and digits, but not the one after a word's first capital.
// Base64 has them at about 45% of its characters, and a name at 20%.
func looksEncoded(text string) bool {
	const capitals, small = 2, 3 // blocks of 32 in ASCII
	changes := 0
	for i := 1; i < len(text); i++ {
		from, to := text[i-1]/32, text[i]/32
		if isWordStart := from == capitals && to == small; from != to && !isWordStart && text[i] != '/' {
			changes++
		}
	}
	return changes*100 >= len(text)*28 && hasBothCases(text)
}
