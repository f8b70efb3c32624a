package display

import "testing"

func TestTextCannotDriveATerminal(t *testing.T) {
	const hostile = "a\x1b[2J\u009b\r\u202e\xff\r\nb"
	if got, want := Line(hostile), "a<U+001B>[2J<U+009B><U+000D><U+202E>\uFFFD<U+000D>\\nb"; got != want {
		t.Errorf("Line: %q", got)
	}
	if got, want := Text(hostile), "a<U+001B>[2J<U+009B><U+000D><U+202E>\uFFFD\nb"; got != want {
		t.Errorf("Text: %q", got)
	}
}

func TestWidth(t *testing.T) {
	for text, want := range map[string]int{"ab": 2, "目标：": 6, "e\u0301": 1, "😀": 2, "⚠\uFE0F": 2} {
		if got := Width(text); got != want {
			t.Errorf("%q is %d cells wide, want %d", text, got, want)
		}
	}
}
