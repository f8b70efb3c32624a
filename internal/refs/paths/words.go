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
		isBold := strings.HasSuffix(d.Text[:start], "**") && strings.HasPrefix(d.Text[start+len(word):], "**")
		if name, ok := pathIn(word); ok && !d.InCode(start) && !d.InComment(start) && !d.inLink(start) {
			entry := d.opensEntry(block, start) && (isBold || strings.ContainsAny(name, "/."))
			if entry || hasExtension(name) || strings.Contains(name, "/") {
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
		if name, ok := pathIn(word); ok && (hasExtension(name) || strings.Contains(name, "/")) {
			found = append(found, d.reference(Code, name, start, false))
		}
	}
	return found
}

// words yields, with their offsets, the words that have a slash, a dot or emphasis.
func (d *Document) words(line source.Range) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for word := range strings.FieldsFuncSeq(d.Slice(line), endsWord) {
			if strings.ContainsAny(word, "/.*") {
				start := line.Start + strings.Index(d.Slice(line), word)
				line.Start = start + len(word)
				if name := trimWord(word); !yield(start+strings.Index(word, name), name) {
					return
				}
			}
		}
	}
}

func endsWord(r rune) bool {
	if r >= utf8.RuneSelf {
		return !isAlphanumeric(r)
	}
	return r == '|' || r < 'a' && (r <= ' ' || strings.ContainsRune("`\"'(),;=", r))
}

// trimWord drops emphasis, closing punctuation, and Chinese text, which stands
// next to a path with no space. Chinese that touches a slash is part of the path.
func trimWord(word string) string {
	name := strings.TrimRight(strings.TrimLeft(word, "*"), ".:!?")
	if bold := strings.TrimRight(name, "*"); !strings.HasSuffix(bold, "/") || word[0] == '*' { // or else src/*
		name = strings.TrimRight(bold, ":")
	}
	if rest := strings.TrimLeftFunc(name, isChinese); !strings.HasPrefix(rest, "/") {
		name = rest
	}
	return strings.TrimRightFunc(name, isChinese)
}

func isChinese(r rune) bool { return unicode.Is(unicode.Han, r) }
