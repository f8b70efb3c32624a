package source

import "strings"

// LinesWith returns, trimmed, the lines of text that have word as a whole name.
func LinesWith(text, word string) (lines []string) {
	isInName := func(at int) bool {
		const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
		return at >= 0 && at < len(text) && strings.IndexByte(letters, text[at]) >= 0
	}
	for at := 0; word != ""; {
		i := strings.Index(text[at:], word)
		if i < 0 {
			break
		}
		start := at + i
		at = start + len(word)
		if isInName(start-1) || isInName(at) || strings.HasPrefix(text[at:], ".") && isInName(at+1) {
			continue
		}
		rest, _, _ := strings.Cut(text[at:], "\n")
		at += len(rest)
		lines = append(lines, strings.TrimSpace(text[strings.LastIndexByte(text[:start], '\n')+1:at]))
	}
	return lines
}
