package paths

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// proseWords returns the references of a line that are neither links nor code spans.
func (d *Document) proseWords(block *markdown.Block, line source.Range) (found []Reference) {
	for start, word := range d.words(line) {
		if name, ok := pathIn(word); ok && !d.InCode(start) && !d.InComment(start) && !d.InLink(start) {
			if entry := d.opensEntry(block, start); entry || strings.ContainsAny(name, "/.") {
				found = append(found, d.reference(Word, name, start, entry))
			}
		}
	}
	return found
}

// codeWords returns the paths in a command, a comment or a line of a program.
func (d *Document) codeWords(code source.Range) (found []Reference) {
	for _, verb := range []string{" install ", " i ", " add "} { // then a name such as chart.js is a package's
		if i := strings.Index(d.Slice(code), verb); i >= 0 && !strings.Contains(d.Slice(code)[i:], "/") {
			code.End = code.Start + i
		}
	}
	for start, word := range d.words(code) {
		if name, ok := pathIn(word); ok {
			found = append(found, d.reference(Code, name, start, false))
		}
	}
	return found
}

// words yields, with their offsets, the words that have a slash or a dot, or are bold.
func (d *Document) words(line source.Range) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		text, at := d.Slice(line), 0
		text = strings.ReplaceAll(strings.ReplaceAll(text, "**/", "*?/"), "**", "  ") // "**/" is a pattern's
		for word := range strings.FieldsFuncSeq(text, endsWord) {
			start := at + strings.Index(text[at:], word)
			at = start + len(word)
			isBold := strings.HasSuffix(d.Text[:line.Start+start], "**") &&
				strings.HasPrefix(d.Text[line.Start+at:], "**")
			if !isBold && !strings.ContainsAny(word, "/.") {
				continue
			}
			if name := trimWord(word); !yield(line.Start+start+strings.Index(word, name), name) {
				return
			}
		}
	}
}

func endsWord(r rune) bool {
	if r >= utf8.RuneSelf {
		return !isAlphanumeric(r)
	}
	return r == '|' || r < 'a' && (r <= ' ' || strings.ContainsRune("`\"'(),;=", r)) // most are letters
}

// trimWord drops emphasis, closing punctuation, and Chinese text, which stands next to a path
// with no space. Chinese that touches a slash is part of the path.
func trimWord(word string) string {
	if rest := strings.TrimLeftFunc(strings.TrimLeft(word, "*"), isChinese); !strings.HasPrefix(rest, "/") {
		word = rest
	}
	return strings.TrimRightFunc(strings.TrimRight(word, "*.:!?"), isChinese)
}

func isChinese(r rune) bool { return unicode.Is(unicode.Han, r) }
