package history

import (
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

func FuzzCardText(f *testing.F) {
	f.Add("---\nupdated: 2026-12-20\n---\n# State (2026-12-20 16:05Z)\n\n" +
		"## Goal: x\n\n- a <!-- b --> `c`\n\n<!-- agentpack: 1\n")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "\r") || strings.HasPrefix(text, source.BOM) || source.New("", text).Garbled() {
			t.Skip()
		}
		doc, err := markdown.Parse(source.New("", source.BOM+strings.ReplaceAll(text, "\n", "\r\n")))
		if err != nil {
			t.Skip()
		}
		if plain, windows := parseCardText(text), readCardText(doc); !sameText(plain, windows) {
			t.Errorf("%q with a BOM and CRLF is %q", plain.says, windows.says)
		}
	})
}
