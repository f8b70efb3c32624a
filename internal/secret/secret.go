// Package secret finds credentials in text and hides them. It knows only formats
// that are credentials beyond doubt, since a guess would be a false alarm.
package secret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/source"
)

// Match is one credential.
type Match struct {
	source.Range
	Kind string // such as "GitHub token"
	// public is how many leading bytes only name the format and may be shown.
	public int
}

// Find returns the credentials in text, in order and without overlaps.
func Find(text string) []Match {
	matches := slices.Concat(findTokens(text), findPrivateKeys(text), findURLPasswords(text))
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End)) })
	var merged []Match
	for _, match := range matches {
		if last := len(merged) - 1; last >= 0 && match.Start < merged[last].End {
			merged[last].End = max(merged[last].End, match.End)
		} else {
			merged = append(merged, match)
		}
	}
	return merged
}

// Redact replaces the private part of each credential with "[redacted]".
func Redact(text string) string {
	var edits []source.Edit
	for _, match := range Find(text) {
		edits = append(edits, source.Edit{Range: source.Range{Start: match.Start + match.public, End: match.End}, Text: "[redacted]"})
	}
	return source.Apply(text, edits)
}

// Mask is Redact with every offset and line kept: private bytes become asterisks.
func Mask(text string) string {
	matches := Find(text)
	if len(matches) == 0 {
		return text
	}
	masked := []byte(text)
	for _, match := range matches {
		for i := match.Start + match.public; i < match.End; i++ {
			if masked[i] != '\n' && masked[i] != '\r' {
				masked[i] = '*'
			}
		}
	}
	return string(masked)
}

// indexes yields the offset of each occurrence of needle.
func indexes(text, needle string) func(func(int) bool) {
	return func(yield func(int) bool) {
		for from := 0; ; {
			i := strings.Index(text[from:], needle)
			if i < 0 || !yield(from+i) {
				return
			}
			from += i + len(needle)
		}
	}
}

func isAlphanumeric(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// runLength counts the leading bytes that are alphanumeric or among extra.
func runLength(text, extra string) int {
	n := 0
	for n < len(text) && (isAlphanumeric(text[n]) || strings.IndexByte(extra, text[n]) >= 0) {
		n++
	}
	return n
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
