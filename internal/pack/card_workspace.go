package pack

import (
	"slices"
	"strings"
)

// Branch returns the branch that the card was written on, or "".
func (c *Card) Branch() string {
	value, ok := c.Field(Branch)
	if !ok {
		return ""
	}
	var name string
	// A code span holds the whole name, which may have a comma or brackets in it.
	if spans := c.Doc.SpansIn(value.Range); len(spans) > 0 && spans[0].Outer.Start == value.Range.Start {
		name = spans[0].Text
	} else if words := strings.FieldsFunc(value.Text(), endsName); len(words) > 0 && !IsNone(value.Text()) {
		name = words[0]
	}
	if name == "HEAD" || strings.EqualFold(name, "detached") {
		return ""
	}
	return name
}

func endsName(r rune) bool { return strings.ContainsRune(" ,;()，；（）。", r) }

// ShortestCommit is the fewest digits by which git names a commit.
const ShortestCommit = 7

// BaseCommit returns the commit that the card names, or "".
func (c *Card) BaseCommit() string {
	for _, word := range c.fieldWords(BaseCommit) {
		if id := strings.ToLower(word); len(id) >= ShortestCommit && strings.Trim(id, "0123456789abcdef") == "" {
			return id
		}
	}
	return ""
}

// UncommittedFiles returns the paths that Uncommitted names, and whether it claims any work at all.
func (c *Card) UncommittedFiles() (names []string, claimed bool) {
	words := c.fieldWords(Uncommitted)
	if len(words) == 0 || slices.Contains([]string{"no", "clean", "0", "否", "干净"}, strings.ToLower(words[0])) {
		return nil, false
	}
	return slices.DeleteFunc(words, func(word string) bool {
		return !strings.ContainsAny(word, "./") || strings.ContainsAny(word, "*{") || word == "e.g"
	}), true
}

// fieldWords splits a field's value. One that says nothing, or "none", has no words.
func (c *Card) fieldWords(field Field) []string {
	value, ok := c.Field(field)
	if !ok || SaysNothing(value.Text()) || IsNone(value.Text()) {
		return nil
	}
	isSeparator := func(r rune) bool { return endsName(r) || strings.ContainsRune(":：、", r) }
	words := strings.FieldsFunc(value.Text(), isSeparator)
	for i, word := range words {
		words[i] = strings.TrimSuffix(word, ".")
	}
	return words
}
