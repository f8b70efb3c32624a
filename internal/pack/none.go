package pack

import (
	"slices"
	"strings"
)

// IsBareNone is IsNone without a reason, so that nothing is lost if the text is dropped.
func IsBareNone(text string) bool {
	text = strings.TrimRight(text, ".。")
	return IsNone(text) && !strings.ContainsAny(text, ".,;:(-—\n。，；：（<")
}

// IsTestPrompt reports whether text is the sentence of a fresh card that says
// which fields to give once a test passes.
func IsTestPrompt(text string) bool {
	return IsNone(text) && !slices.ContainsFunc(RequiredTestFields(), func(f Field) bool {
		return !strings.Contains(text, f.Label(English)) && !strings.Contains(text, f.Label(Chinese))
	})
}
