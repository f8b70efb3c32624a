package paths

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

func (d *Document) bareWords() []Reference {
	var found []Reference
	for i := range d.Blocks {
		block := &d.Blocks[i]
		if block.Kind != markdown.Paragraph && block.Kind != markdown.TableRow {
			continue
		}
		// Outside a map, a word needs a slash to be taken for a path.
		marks := "/"
		if within(d.Maps, block.Range.Start) {
			marks = "/."
		}
		for _, line := range block.Lines {
			if !strings.ContainsAny(d.Slice(line), marks) {
				continue
			}
			for word := range words(d.File, line) {
				if !strings.ContainsAny(d.Slice(word), marks) || d.InCode(word.Start) {
					continue
				}
				name, ok := pathIn(d.Slice(word))
				if !ok || d.InComment(word.Start) || d.inLink(word.Start) {
					continue
				}
				ref := d.reference(Bare, name, word.Start)
				ref.Entry = d.opensEntry(block, word.Start)
				found = append(found, ref)
			}
		}
	}
	return found
}

// words yields the runs of plain text that could be paths.
func words(file *source.File, line source.Range) iter.Seq[source.Range] {
	return func(yield func(source.Range) bool) {
		start := line.Start
		for i, r := range file.Slice(line) + " " {
			at := line.Start + i
			if !unicode.IsSpace(r) && !strings.ContainsRune("`\"'(),;|", r) && (r < utf8.RuneSelf || isAlphanumeric(r)) {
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

// trimWord drops emphasis, closing punctuation, and Chinese text, which stands
// next to a path with no space. Chinese that touches a slash is part of the path.
func trimWord(file *source.File, r source.Range) source.Range {
	if r.Len() <= 0 {
		return r
	}
	isChinese := func(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Han, r) }
	text := strings.TrimLeft(file.Slice(r), "*")
	if rest := strings.TrimLeftFunc(text, isChinese); !strings.HasPrefix(rest, "/") {
		text = rest
	}
	r.Start = r.End - len(text)
	text = strings.TrimRight(text, ".:!?")
	if bold := strings.TrimRight(text, "*"); !strings.HasSuffix(bold, "/") || strings.HasSuffix(file.Text[:r.Start], "*") {
		text = strings.TrimRight(bold, ":")
	}
	r.End = r.Start + len(strings.TrimRightFunc(text, isChinese))
	return r
}
