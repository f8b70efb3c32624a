package display

import "testing"

func TestNearest(t *testing.T) {
	names := []string{"test", "lint", "build", "build:docs", "ci"}
	for name, want := range map[string]string{
		"tset": "test", "test:unit": "test", "LINT": "lint", "build:doc": "build:docs", "deploy": "", "up": "",
	} {
		if got := Nearest(name, names); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
