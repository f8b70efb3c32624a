package cli

import "testing"

func TestPinnableVersion(t *testing.T) {
	for version, want := range map[string]string{
		"v1.2.3":       "v1.2.3",
		"v1.2.3+dirty": "v1.2.3",
		"v1.0.0-rc.1":  "v1.0.0-rc.1",
		"v0.0.0-20270102120000-0123456789ab+dirty": "0123456789ab",
		"v0.1.1-0.20270102120000-0123456789ab":     "0123456789ab",
		"(devel)":                                  "",
	} {
		if got := pinnableVersion(version); got != want {
			t.Errorf("%s is pinned as %q, want %q", version, got, want)
		}
	}
}
