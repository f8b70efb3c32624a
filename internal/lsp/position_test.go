package lsp

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func TestPositionsRoundTrip(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SampledFrom([]string{"a", "é", "潮", "🌊", "\xff", "\n", "\r\n", "\r "}))
		before, after := strings.Join(pieces.Draw(t, "before"), ""), strings.Join(pieces.Draw(t, "after"), "")
		e := rapid.SampledFrom([]encoding{encodingUTF8, encodingUTF16, encodingUTF32}).Draw(t, "encoding")
		at := newGrid(before+after, 0, e).position(len(before))
		if got := (contentChange{&textRange{at, at}, "|"}).applyTo(before+after, e); got != before+"|"+after {
			t.Fatalf("at %v: got %q", at, got)
		}
	})
}

func TestPositionsOutOfRange(t *testing.T) {
	g := newGrid("ab\r\ncd\ref", 0, encodingUTF16)
	for at, want := range map[position]int{{0, 9}: 2, {1, 9}: 6, {2, 1}: 8, {9, 0}: 9, {-1, -1}: 0} {
		if got := g.offset(at); got != want {
			t.Errorf("%v: got %d, want %d", at, got, want)
		}
	}
}

func TestURIs(t *testing.T) {
	for _, c := range []struct{ uri, unix, windows string }{
		{"file:///a%20b/%E6%BD%AE%23.md", "/a b/潮#.md", "/a b/潮#.md"},
		{"file:///c%3A/repo/AGENTS.md", "/c:/repo/AGENTS.md", "C:/repo/AGENTS.md"},
		{"file:///C:/repo/AGENTS.md", "/C:/repo/AGENTS.md", "C:/repo/AGENTS.md"},
		{"file://server/share/AGENTS.md", "", "//server/share/AGENTS.md"},
		{"file://localhost/AGENTS.md", "/AGENTS.md", "/AGENTS.md"},
		{"git:/repo/AGENTS.md?ref", "", ""},
		{"untitled:Untitled-1", "", ""},
	} {
		if unix, windows := slashPath(c.uri, false), slashPath(c.uri, true); unix != c.unix || windows != c.windows {
			t.Errorf("%s: got %q and %q", c.uri, unix, windows)
		}
		if c.windows != "" && slashPath(fileURI(c.windows), true) != c.windows {
			t.Errorf("%s became %s", c.windows, fileURI(c.windows))
		}
	}
}
