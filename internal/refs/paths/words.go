package paths

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// wordsOf returns the references of a block that are neither links nor code spans.
func (d *Document) wordsOf(block *markdown.Block) []Reference {
	if block.Kind == markdown.Code {
		return d.fenceWords(block)
	}
	var found []Reference
	for _, line := range block.Lines {
		for word := range words(d.File, line) {
			isBold := strings.HasSuffix(d.Text[:word.Start], "**") && strings.HasPrefix(d.Text[word.End:], "**")
			if !isBold && !strings.ContainsAny(d.Slice(word), "/.") || d.InCode(word.Start) {
				continue
			}
			name, ok := pathIn(d.Slice(word))
			if !ok || d.InComment(word.Start) || d.inLink(word.Start) {
				continue
			}
			ref := d.reference(Word, name, word.Start)
			if ref.Entry = d.opensEntry(block, word.Start); ref.Entry || looksLikePath(name) {
				found = append(found, ref)
			}
		}
	}
	return found
}

// codeWords returns the paths in a command, a comment or a line of a program.
func (d *Document) codeWords(code source.Range) []Reference {
	var found []Reference
	installs := false // then a name such as chart.js is a package's
	for word := range words(d.File, code) {
		text := d.Slice(word)
		installs = installs || text == "install" || text == "i" || text == "add"
		if !strings.Contains(text, "/") && (installs || extension(text) == "") {
			continue
		}
		if name, ok := pathIn(d.Slice(word)); ok && (looksLikePath(name) || strings.Contains(name, "/")) {
			found = append(found, d.reference(Code, name, word.Start))
		}
	}
	return found
}

// looksLikePath is false for "and/or", "e.g" and "user.name".
func looksLikePath(name string) bool {
	return extension(name) != "" || strings.HasSuffix(name, "/") || strings.HasPrefix(name, "./") ||
		strings.Count(name, "/") > 1
}

// words yields the runs of plain text that could be paths.
func words(file *source.File, line source.Range) iter.Seq[source.Range] {
	return func(yield func(source.Range) bool) {
		start := line.Start
		for i, r := range file.Slice(line) + " " {
			at := line.Start + i
			if isLower(r) || !endsWord(r) {
				continue
			}
			if word := trimWord(file, source.Range{Start: start, End: at}); word.Len() > 0 && !yield(word) {
				return
			}
			_, size := utf8.DecodeRuneInString(file.Text[at:])
			start = at + size
		}
	}
}

// isLower is the short cut for most of a document's characters.
func isLower(r rune) bool { return r >= 'a' && r <= 'z' }

func endsWord(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("`\"'(),;|=", r) || r >= utf8.RuneSelf && !isAlphanumeric(r)
}

// trimWord drops emphasis, closing punctuation, and Chinese text, which stands
// next to a path with no space. Chinese that touches a slash is part of the path.
func trimWord(file *source.File, r source.Range) source.Range {
	if r.Len() <= 0 || isLower(rune(file.Text[r.Start])) && isLower(rune(file.Text[r.End-1])) {
		return r
	}
	text := strings.TrimLeft(file.Slice(r), "*")
	if rest := strings.TrimLeftFunc(text, isChinese); !strings.HasPrefix(rest, "/") {
		text = rest
	}
	r.Start = r.End - len(text)
	text = strings.TrimRight(text, ".:!?")
	bold := strings.TrimRight(text, "*") // or a pattern, as in src/*
	if !strings.HasSuffix(bold, "/") || strings.HasSuffix(file.Text[:r.Start], "*") {
		text = strings.TrimRight(bold, ":")
	}
	r.End = r.Start + len(strings.TrimRightFunc(text, isChinese))
	return r
}

func isChinese(r rune) bool { return unicode.Is(unicode.Han, r) }
