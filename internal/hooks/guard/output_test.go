package guard

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func TestWhichOutputsAreTheSameResult(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		one, other string
		same       bool
	}{
		{"FAIL\tpkg\t0.003s", "FAIL\tpkg\t12.9s", true},
		{"1 failed in 0.12 seconds", "1 failed in 3 seconds", true},
		{"Start at 14:30:05 (12ms)", "Start at 14:30:19 (7ms)", true},
		{"2027-01-02T14:30:05.120Z error", "2027-01-02T14:30:09.007Z error", true},
		{"# duration_ms 41.2", "# duration_ms 39.875", true},
		{"<Job at 0x7f3a10>", "<Job at 0x55bcd0>", true},
		{"3 failed", "2 failed", false},
		{"3 suites", "2 suites", false},
		{"a.go:12:5: undefined", "a.go:14:5: undefined", false},
		{"45% done", "50% done", false},
	} {
		if got := resultHash(c.one) == resultHash(c.other); got != c.same {
			t.Errorf("%q and %q: same = %v", c.one, c.other, got)
		}
	}
}

func TestADurationNeverChangesAResult(t *testing.T) {
	t.Parallel()
	duration := rapid.StringMatching(` [1-9][0-9]{0,3}(\.[0-9]{1,3})?s `)
	seeded.Check(t, func(t *rapid.T) {
		before, after := rapid.String().Draw(t, "before"), rapid.String().Draw(t, "after")
		if resultHash(before+duration.Draw(t, "one")+after) != resultHash(before+duration.Draw(t, "other")+after) {
			t.Fatal("the hashes differ")
		}
	})
}

func FuzzShellCommands(f *testing.F) {
	f.Add("cd a && sed -i -e x b | tee -a c >> d; git -C e mv f g; cp -t h i")
	f.Add("bash -c 'patch <<E\n--- a/x\n+++ b/x\n-y\nE'")
	f.Fuzz(func(t *testing.T, script string) {
		a := actionOf(Call{Effect: Runs, Command: script}, t.TempDir(), "")
		for _, write := range a.writes {
			if a.readOnly || write.Path == "" {
				t.Errorf("%q: read-only is %v with a write to %q", script, a.readOnly, write.Path)
			}
		}
	})
}

func TestAFailureIsGuessedWhereThereIsNoExitStatus(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("fine\n", maxCompared)
	for output, want := range map[string]bool{
		"Traceback (most recent call last):": true,
		"a.c:1: error: no such type":         true,
		"sh: lint: not found":                true,
		long + "FAIL":                        true,
		long + "FAIL\n" + long:               false,
		"0 errors":                           false,
	} {
		if got := (Result{Output: output}).failed(false); got != want {
			t.Errorf("%.40q: got %v", output, got)
		}
	}
}
