package guard

import "testing"

func TestWhatAPatchMakesOfAFile(t *testing.T) {
	t.Parallel()
	const old = "a\nx\nb\nx\nc\nx\n"
	for hunks, want := range map[string]string{
		"@@\n-x\n+y":                  "a\ny\nb\nx\nc\nx\n",
		"@@\n b\n-x\n+y":              "a\nx\nb\ny\nc\nx\n",
		"@@ b\n-x\n+y":                "a\nx\nb\ny\nc\nx\n",
		"@@\n-x\n+y\n*** End of File": "a\nx\nb\nx\nc\ny\n",
		"@@\n-a\n@@\n-absent":         old,
	} {
		writes := PatchWrites("*** Begin Patch\n*** Update File: f\n" + hunks + "\n*** End Patch")
		if got := writes[0].Apply(old); got != want {
			t.Errorf("%q gave %q, want %q", hunks, got, want)
		}
	}
}
