// Package secret finds credentials in text and hides them. It asks two questions,
// because a false alarm stops a user and a needless [redacted] does not:
//
//	                          Find: is it one beyond doubt?   Redact: may it be one?
//	ghp_ and 36 random bytes  yes                             ghp_[redacted]
//	DB_PASSWORD=hunter2       no                              DB_PASSWORD=[redacted]
//	DB_PASSWORD=$PASSWORD     no                              unchanged
//
// Find is for findings. All that is printed goes through Redact, Mask or a Writer.
package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentpack/agentpack/internal/source"
)

// Match is one credential.
type Match struct {
	source.Range
	Kind string // such as "GitHub token"
	// public is how many leading bytes only name the format and may be shown.
	public int
}

// Find returns the credentials beyond doubt, in order and without overlaps.
func Find(text string) []Match {
	return merge(slices.Concat(findTokens(text), findPrivateKeys(text), findURLPasswords(text)))
}

func merge(matches []Match) []Match {
	slices.SortFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
	})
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

// lazily compiles a pattern on its first use, which most runs never reach.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
