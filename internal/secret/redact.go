package secret

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/source"
)

const redacted = "[redacted]"

// Redact replaces all that may be a credential with "[redacted]". Call it before
// text is cut or quoted, since a part of a credential is not recognised.
func Redact(text string) string { return replace(text, findHidden(text, &keyReader{})) }

// Refusal says why text that a person typed cannot be stored as it is, or "" if it can.
// Whatever is stored goes through Redact, which must not change their words unasked.
func Refusal(text string) string {
	if found := Find(text); len(found) > 0 {
		return "holds a credential (" + found[0].Kind + ")"
	}
	for _, text := range []string{text, strings.Join(strings.Fields(text), " ")} { // it may be stored on one line
		if hidden := findHidden(text, &keyReader{}); len(hidden) > 0 {
			before := text[:hidden[0].Start]
			wordStart := strings.LastIndexAny(strings.TrimRight(before, " \t\r\n\"'"), " \t\r\n") + 1
			return fmt.Sprintf("holds what reads as a credential (%q)", before[wordStart:]+"…")
		}
	}
	return ""
}

func replace(text string, hidden []source.Range) string {
	var edits []source.Edit
	for _, r := range hidden {
		edits = append(edits, source.Edit{Range: r, Text: redacted})
	}
	return source.Apply(text, edits)
}

// Mask is Redact with every offset and line kept: private bytes become asterisks.
func Mask(text string) string {
	masked := []byte(text)
	for _, r := range findHidden(text, &keyReader{}) {
		for i := r.Start; i < r.End; i++ {
			if masked[i] != '\n' && masked[i] != '\r' {
				masked[i] = '*'
			}
		}
	}
	return string(masked)
}

// findHidden returns what must not be shown, in order and without overlaps.
func findHidden(text string, keys *keyReader) []source.Range {
	plain, codes := cutColours(text)
	var matches []Match
	found := slices.Concat(likelyLogins(plain), likelyValues(plain), likelyPatterns(plain), keys.find(plain))
	for _, r := range append(found, privateParts(plain)...) {
		r.Start, r.End = codes.original(r.Start), codes.original(r.End-1)+1
		matches = append(matches, Match{Range: r})
	}
	if len(codes) > 0 { // a code may be all that parts a token from the word before it
		for _, r := range privateParts(text) {
			matches = append(matches, Match{Range: r})
		}
	}
	var hidden []source.Range
	for _, match := range merge(matches) {
		hidden = append(hidden, match.Range)
	}
	return hidden
}

func privateParts(text string) []source.Range {
	var parts []source.Range
	for _, match := range Find(text) {
		parts = append(parts, source.Range{Start: match.Start + match.public, End: match.End})
	}
	return parts
}

// colourCode also matches one that is spelled out, as in JSON or by package display.
var colourCode = lazily(`(\x1b|\\(e|x1[bB]|u001[bB]|033)|<U\+001B>)(\[[0-9;:?]*[A-Za-z]|\(B)`)

// cuts says where colour codes were taken out of a text.
type cuts []cut

// cut is an offset in the plain text, and how many bytes were taken out up to there.
type cut struct{ at, total int }

// WithoutColours drops the codes that colour a terminal.
func WithoutColours(text string) string {
	plain, _ := cutColours(text)
	return plain
}

func cutColours(text string) (string, cuts) {
	if !containsAny(text, "\x1b", `\e[`, `1b[`, `1B[`, `033[`, "<U+001B>") {
		return text, nil
	}
	var plain strings.Builder
	var codes cuts
	from := 0
	for _, code := range colourCode().FindAllStringIndex(text, -1) {
		plain.WriteString(text[from:code[0]])
		from = code[1]
		codes = append(codes, cut{plain.Len(), from - plain.Len()})
	}
	return plain.String() + text[from:], codes
}

// original turns an offset in the plain text into one in the coloured text.
func (c cuts) original(offset int) int {
	before, _ := slices.BinarySearchFunc(c, offset+1, func(code cut, offset int) int { return code.at - offset })
	if before == 0 {
		return offset
	}
	return offset + c[before-1].total
}
