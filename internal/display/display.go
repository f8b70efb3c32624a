// Package display makes text from a repository safe and tidy on a terminal.
package display

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/agentpack/agentpack/internal/secret"
)

// Text hides credentials and spells out every character that could drive a
// terminal or reorder what it shows. Line feeds and tabs stay.
func Text(text string) string {
	return escape(secret.Redact(strings.ReplaceAll(text, "\r\n", "\n")), "\n\t")
}

// Line is Text for something that must stay on one line.
func Line(text string) string { return escape(secret.Redact(text), "") }

func escape(text, keep string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case !isUnsafe(r) || strings.ContainsRune(keep, r):
			out.WriteRune(r)
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteString("    ")
		default:
			fmt.Fprintf(&out, "<U+%04X>", r)
		}
	}
	return out.String()
}

func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || IsBidiControl(r) || IsTag(r) || r == '\u2028' || r == '\u2029'
}

// IsBidiControl reports whether r embeds, overrides or isolates a text direction.
func IsBidiControl(r rune) bool { return 0x202A <= r && r <= 0x202E || 0x2066 <= r && r <= 0x2069 }

// IsTag reports whether r is one of the invisible copies of ASCII.
func IsTag(r rune) bool { return 0xE0000 <= r && r <= 0xE007F }

// Width is the number of terminal cells that text takes.
func Width(text string) int {
	cells, previous := 0, 0
	for _, r := range text {
		size := 1
		switch kind := width.LookupRune(r).Kind(); {
		case r == '\uFE0F' && previous == 1: // turns a symbol into a wide emoji
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
			size = 0
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			size = 2
		}
		cells, previous = cells+size, size
	}
	return cells
}

// Count gives a number with its noun, such as "1 file" or "3 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Shorten cuts text to at most limit code points, ending with an ellipsis.
// Credentials are hidden first, since a cut one would no longer be recognised.
func Shorten(text string, limit int) string {
	text = secret.Redact(text)
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + "…"
}

// Pad adds spaces until text takes this many cells.
func Pad(text string, cells int) string { return text + strings.Repeat(" ", max(cells-Width(text), 0)) }

// List joins names with commas, and only counts those past the limit, unless
// that is a single one.
func List(names []string, limit int) string {
	if more := len(names) - limit; more > 1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), more)
	}
	return strings.Join(names, ", ")
}
