package markdown_test

import (
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

func TestGeneratedText(t *testing.T) {
	for text, want := range map[string]bool{
		"<!-- BEGIN TRACKER v:1 hash:ab -->\nHERE\n<!-- END TRACKER -->\n":             true,
		"\uFEFF<!-- spec:START v1.0.2 -->\r\nHERE\r\n<!-- spec:END -->\r\n":            true,
		"<!-- nx configuration start-->\n## A\n\nHERE\n\n<!-- nx configuration end-->": true,
		"<boost-guidelines>\n\nHERE\n\n</boost-guidelines>\n":                          true,
		"<!-- a:start -->\n<!-- b:start -->\n<!-- b:end -->\nHERE\n<!-- a:end -->\n":   true,
		"<!-- a:start -->\n<!-- a:end -->\nHERE\n<!-- a:start -->\n<!-- a:end -->\n":   false,
		"<!-- BEGIN one -->\nHERE\n<!-- END other -->\n":                               false,
		"<!-- TODO: start the server -->\nHERE\n":                                      false,
		"<!-- a-context -->\nHERE\n<!-- /a-context -->\n":                              true,
		"<!--a-rules-v1-->\nHERE\n<!-- end-a-rules -->\n":                              true,
		"<!-- a note -->\nHERE\n<!-- /a -->\n<!---->\n":                                false,
		"<!-- TODO -->\nHERE\n<!-- TODO end -->\n":                                     false,
		"<rules>\n\nHERE\n\n</rules>\n":                                                false,
		"<!-- MANUAL ADDITIONS START -->\nHERE\n<!-- MANUAL ADDITIONS END -->\n":       false,
		"<!-- prettier-ignore-start -->\nHERE\n<!-- prettier-ignore-end -->\n":         false,
		"```\n<!-- BEGIN shown -->\n```\nHERE\n```\n<!-- END shown -->\n```\n":         false,
	} {
		doc, err := markdown.Parse(source.New("a.md", text))
		if err != nil {
			t.Fatal(err)
		}
		if got := doc.InGenerated(strings.Index(text, "HERE")); got != want {
			t.Errorf("%q: generated is %v", text, got)
		}
	}
}
