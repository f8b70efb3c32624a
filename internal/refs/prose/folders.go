package prose

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// Root stands for "the repository root" among the results of Folders.
const Root = "/"

const (
	roots      cues = "repo root|repository root|project root|workspace root|root directory|the root|根目录"
	placeWords cues = "in|inside|from|under|relative to|directory|在|目录"
)

// Folders returns what the text around r may be naming as the folder that r is
// relative to, nearest first: its own sentence or comment, its block, its lead-in,
// the paragraphs above it in its section, and its headings with their opening
// paragraphs. The names are as written, without a trailing slash. They are only
// candidates: keep those that turn out to be folders.
func Folders(doc *markdown.Document, r source.Range) []string {
	index := doc.BlockAt(r.Start)
	if index == markdown.None {
		return nil
	}
	block := &doc.Blocks[index]
	found := folderList{doc: doc, self: r}
	if block.Kind == markdown.Code {
		for _, comment := range comments(doc, block, r) {
			found.read(comment, false)
		}
	} else {
		before, after := sentence(doc, block, r)
		found.read(source.Range{Start: before.Start, End: after.End}, false)
		found.read(source.Range{Start: max(block.Range.Start, r.Start-reach), End: before.Start}, false)
	}
	for _, lead := range leadIns(doc, index) {
		found.read(lead.Range, introduces(doc, lead) && phraseOf(doc, lastSentence(doc, lead)).length() <= 3)
	}
	for i := index - 1; i >= max(index-lookBack, 0) && doc.Blocks[i].Kind != markdown.HeadingLine; i-- {
		found.readPlace(&doc.Blocks[i])
	}
	for h := block.Heading; h != markdown.None; h = doc.Headings[h].Parent {
		heading := &doc.Headings[h]
		if next := heading.Block + 1; next < index {
			found.readPlace(&doc.Blocks[next])
		}
		found.read(heading.Range, true)
	}
	return found.names
}

type folderList struct {
	doc   *markdown.Document
	self  source.Range
	names []string
}

// readPlace reads a paragraph that is not tied to the reference, so it must say
// "in", "from" or the like.
func (l *folderList) readPlace(block *markdown.Block) {
	r := source.Range{Start: block.Range.Start, End: min(block.Range.End, block.Range.Start+reach)}
	if block.Kind == markdown.Paragraph && block.Item == markdown.None && phraseOf(l.doc, r).has(placeWords) {
		l.read(r, false)
	}
}

// read takes code spans and words with a slash. In a title, such as "Frontend",
// any word may be a folder's name.
func (l *folderList) read(r source.Range, title bool) {
	r.Start = max(r.Start, r.End-2*reach)
	// Few texts speak of the root, and a search costs less than a phrase.
	text := strings.ToLower(l.doc.Slice(r))
	if (strings.Contains(text, "root") || strings.Contains(text, "根")) && phraseOf(l.doc, r).has(roots) {
		l.add(Root)
	}
	for _, span := range l.doc.SpansIn(r) {
		l.readWords(l.doc.Text[r.Start:span.Outer.Start], title)
		if name := strings.TrimPrefix(span.Text, "cd "); !span.Outer.Overlaps(l.self) && !strings.Contains(name, " ") {
			l.add(name)
		}
		r.Start = min(span.Outer.End, r.End)
	}
	l.readWords(l.doc.Slice(r), title)
}

func (l *folderList) readWords(text string, title bool) {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return !isWordStart(r) && !strings.ContainsRune("/._-@~", r)
	})
	for i, word := range words {
		word = strings.TrimRight(word, ".")
		named := i+1 < len(words) && isOneOf(strings.TrimRight(words[i+1], "."), "directory|folder|package|crate")
		if word != "/" && (title || named || strings.Contains(word, "/")) {
			l.add(word)
			if title {
				l.add(strings.ToLower(word))
			}
		}
	}
}

func (l *folderList) add(name string) {
	if name != Root {
		name = strings.TrimRight(name, "/*")
	}
	if name != "" && !slices.Contains(l.names, name) {
		l.names = append(l.names, name)
	}
}
