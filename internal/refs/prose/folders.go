package prose

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// Root stands for "the repository root" among the results of Folders.
const Root = "/"

// Folders returns what the text around r may be naming as the folder that r is
// relative to, nearest first: its own block or comment, its lead-in, and its headings. The names are
// as written, without a trailing slash. They are only candidates: keep those that turn out to be folders.
func Folders(doc *markdown.Document, r source.Range) (names []string) {
	index := doc.BlockAt(r.Start)
	if index == markdown.None {
		return nil
	}
	read := func(text source.Range, isTitle bool) {
		text.Start = max(text.Start, text.End-2*reach)
		for _, name := range foldersIn(doc, text, isTitle) {
			isOwn := strings.Contains(doc.Slice(r)+"/", name+"/")
			if !isOwn && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	block := &doc.Blocks[index]
	if block.Kind == markdown.Code {
		for _, comment := range comments(doc, block, r) {
			read(comment, false)
		}
	} else {
		_, after := sentence(doc, block, r)
		read(source.Range{Start: block.Range.Start, End: after.End}, false)
	}
	for _, lead := range leadIns(doc, index) {
		read(lead.Range, introduces(doc, lead) && lead.Range.Len() <= len("**The web front end:**"))
	}
	for h := block.Heading; h != markdown.None; h = doc.Headings[h].Parent {
		read(doc.Headings[h].Range, true)
	}
	return names
}

// foldersIn takes the words that are code, have a slash or come before "folder". In a title,
// such as "Frontend", any word may be a folder's name.
func foldersIn(doc *markdown.Document, r source.Range, isTitle bool) (names []string) {
	text := doc.Slice(r)
	if (strings.Contains(strings.ToLower(text), "root") || strings.Contains(text, "根")) && phraseOf(doc, r).has(roots) {
		names = append(names, Root)
	}
	endsWord := func(r rune) bool { return !isWordStart(r) && !strings.ContainsRune("/._-@~`", r) }
	words := strings.FieldsFunc(text, endsWord)
	for i, word := range words {
		name := strings.TrimRight(strings.Trim(strings.TrimRight(word, "."), "`"), "/")
		isCalledOne := i+1 < len(words) && isOneOf(strings.TrimRight(words[i+1], "."), "directory|folder|package|crate")
		isCode := strings.Count(word, "`") == 2 || i > 0 && words[i-1] == "`cd"
		if name != "" && (isTitle || isCalledOne || isCode || strings.Contains(word, "/")) {
			if names = append(names, name); isTitle {
				names = append(names, strings.ToLower(name))
			}
		}
	}
	return names
}
