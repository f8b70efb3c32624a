package project

import "testing"

func TestIsUnder(t *testing.T) {
	t.Parallel()
	for dir, want := range map[string]bool{".": true, "a": true, "a/bc": true, "a/b": false, "a/bc/d": false} {
		if IsUnder("a/bc", dir) != want {
			t.Errorf("a/bc under %s: want %v", dir, want)
		}
	}
}
