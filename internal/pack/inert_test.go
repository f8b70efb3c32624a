package pack

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func hostileText() *rapid.Generator[string] {
	pieces := []string{"## ", "#", "```", "`", "``", "<!--", "-->", "<b>", "$1", "\n", " ", "\\", "*", "_", "[", "]",
		"](", "~", ")", "&amp;", "@a.md", "- ", "1. ", "> ",
		"|", "---", "===", "~~~", ": ", "字", "word", "!", "<http://a.b>"}
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8),
		func(parts []string) string { return strings.Join(parts, "") })
}

func TestInertTextStaysText(t *testing.T) {
	visible := func(text string) string { return strings.NewReplacer("`", "", " ", "", "\n", "").Replace(text) }
	seeded.Check(t, func(t *rapid.T) {
		text := hostileText().Filter(func(s string) bool { return strings.TrimSpace(s) != "" }).Draw(t, "text")
		place := rapid.SampledFrom([]string{"", "- ", "## "}).Draw(t, "place")
		doc := parse(t, place+Inert(text)+"\n\nafter\n")
		if len(doc.Blocks) != 2 || len(doc.Links)+len(doc.Comments)+len(doc.InlineHTML) > 0 || len(doc.Items) > 1 ||
			(doc.Blocks[0].Kind == markdown.Paragraph) == (place == "## ") ||
			visible(doc.PlainText(doc.Blocks[0])) != visible(text) {
			t.Fatalf("%q was written as %q", text, Inert(text))
		}
	})
}

func TestOrdinaryTextIsNotEscaped(t *testing.T) {
	const text = "keep items[0], src/*.go, ~/.config and _private as they are"
	if got := Inert(text); got != text {
		t.Errorf("got %q", got)
	}
}

func TestCodeSpanKeepsItsText(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		text := hostileText().Filter(func(s string) bool {
			return !strings.Contains(s, "\n") &&
				strings.TrimSpace(s) != ""
		}).Draw(t, "text")
		if doc := parse(t, "- "+CodeSpan(text)+"\n"); len(doc.Spans) != 1 || doc.Spans[0].Text != text {
			t.Fatalf("%q was written as %q", text, CodeSpan(text))
		}
	})
}
