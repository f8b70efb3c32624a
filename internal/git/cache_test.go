package git_test

import (
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func TestCacheGivesWhatWasSavedOrNothing(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, nil)
	r, file := repo.Project().Git, repo.Path(".git/agentpack/cache/test-1")
	seeded.Check(t, func(t *rapid.T) {
		_ = os.Remove(file)
		answers := rapid.MapOfN(rapid.String(), rapid.String(), 1, 8).Draw(t, "answers")
		cache := r.OpenCache("test-1", 1<<20)
		for key, answer := range answers {
			cache.Put(key, answer)
		}
		cache.Save()

		data, _ := os.ReadFile(file)
		at := rapid.IntRange(0, len(data)-1).Draw(t, "at")
		damage := rapid.SampledFrom([]string{"none", "cut", "flip"}).Draw(t, "damage")
		switch damage {
		case "cut":
			data = data[:at]
		case "flip":
			data[at] ^= 1
		}
		if err := os.WriteFile(file, data, 0o666); err != nil {
			t.Fatal(err)
		}
		cache = r.OpenCache("test-1", 1<<20)
		for key, want := range answers {
			if got, found := cache.Get(key); found != (damage == "none") || found && got != want {
				t.Fatalf("Get(%q) = %q, %t", key, got, found)
			}
		}
	})
}

func TestFullCacheKeepsWhatIsInUse(t *testing.T) {
	t.Parallel()
	r, answer := testrepo.New(t, nil).Project().Git, strings.Repeat("x", 40)
	for _, key := range []string{"a", "b", "c"} {
		cache := r.OpenCache("test-1", 100)
		cache.Get("a")
		cache.Put(key, answer)
		cache.Save()
	}
	for key, want := range map[string]bool{"a": true, "b": false, "c": true} {
		if _, found := r.OpenCache("test-1", 100).Get(key); found != want {
			t.Errorf("%s is kept: %t", key, found)
		}
	}
}
