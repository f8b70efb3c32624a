package history

import (
	"strings"

	"github.com/agentpack/agentpack/internal/pack"
)

// fieldWords splits a field of the card's Workspace. One that says nothing, or "none", has no words.
func fieldWords(card *pack.Card, field pack.Field) []string {
	value, ok := card.Field(field)
	if !ok || pack.SaysNothing(value.Text()) || pack.IsNone(value.Text()) {
		return nil
	}
	words := strings.FieldsFunc(value.Text(), func(c rune) bool { return strings.ContainsRune(" ,;:()，；：、。（）", c) })
	for i, word := range words {
		words[i] = strings.TrimSuffix(word, ".")
	}
	return words
}

// cardBranch returns the branch that the card was written on, or "".
func cardBranch(card *pack.Card) string {
	// A code span holds the whole name, which may have a comma or brackets in it.
	if value, ok := card.Field(pack.Branch); ok && strings.HasPrefix(card.Doc.Slice(value.Range), "`") {
		if spans := card.Doc.SpansIn(value.Range); len(spans) > 0 && spans[0].Text != "HEAD" {
			return spans[0].Text
		}
	}
	words := fieldWords(card, pack.Branch)
	if len(words) == 0 || strings.EqualFold(words[0], "detached") || words[0] == "HEAD" {
		return ""
	}
	return words[0]
}
