package source

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func TestPositionsIgnoreBOMAndCountCodePoints(t *testing.T) {
	file := New("a", BOM+"字a\r\n😀b\n")
	for text, want := range map[string]Position{"字": {1, 1}, "a": {1, 2}, "b": {2, 2}} {
		if got := file.Position(strings.Index(file.Text, text)); got != want {
			t.Errorf("%s is at %v, want %v", text, got, want)
		}
	}
	if file.Slice(file.Line(1)) != "字a" || file.Newline() != "\r\n" || file.Position(0) != (Position{1, 1}) || file.LineCount() != 3 {
		t.Errorf("line 1 is %q of %d", file.Slice(file.Line(1)), file.LineCount())
	}
}

func TestApplyKeepsEveryOtherByte(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var old, want string
		var edits []Edit
		for range rapid.IntRange(0, 5).Draw(t, "edits") {
			kept, cut, added := rapid.StringN(1, 4, -1).Draw(t, "kept"), rapid.String().Draw(t, "cut"), rapid.String().Draw(t, "added")
			edits = append(edits, Edit{Range{len(old + kept), len(old + kept + cut)}, added})
			old, want = old+kept+cut, want+kept+added
		}
		if got := Apply(old, rapid.Permutation(edits).Draw(t, "order")); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestColumnsOfLongLinesCountCodePoints(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		piece := rapid.StringOf(rapid.RuneFrom([]rune("aé中😀")))
		above := strings.Repeat(piece.Draw(t, "above"), 100) + "\n"
		before := strings.Repeat(piece.Draw(t, "before"), rapid.IntRange(0, 600).Draw(t, "times"))
		got := New("a.md", above+before+piece.Draw(t, "after")).Position(len(above + before))
		if want := (Position{2, len([]rune(before)) + 1}); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
