package history_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

// grow adds commits to main and side, with merges, equal dates, and a change of the card now and then.
func (r team) grow(random *rand.Rand, count int, withPack bool) {
	var stream strings.Builder
	for _, branch := range []string{"side", "main"} {
		fmt.Fprintf(&stream, "reset refs/heads/%s\nfrom refs/heads/main^0\n\n", branch)
	}
	for n := range count {
		branch := []string{"main", "main", "side"}[random.IntN(3)]
		fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter T <t@example.com> %d +0000\ndata <<.\n%d\n.\n",
			branch, r.Clock.Unix()+int64(n/3), n)
		if branch == "main" && withPack && random.IntN(4) == 0 {
			fmt.Fprint(&stream, "merge refs/heads/side\n")
		}
		if withPack && random.IntN(9) == 0 {
			fmt.Fprintf(&stream, "M 100644 inline %s\ndata <<.\n%d\n.\n", testrepo.State, n)
		}
	}
	r.Write(testrepo.Files{".git/stream": stream.String()})
	if _, err := r.Try("sh", "-c", "git fast-import --quiet --force < .git/stream"); err != nil {
		r.t.Fatal(err)
	}
	r.git("reset --hard")
}

func (r team) graph() string {
	h := r.open("")
	var text strings.Builder
	fmt.Fprintln(&text, h.Horizon)
	for _, c := range h.Order {
		fmt.Fprintln(&text, *c.Commit)
	}
	return text.String()
}

func TestWarmEqualsCold(t *testing.T) {
	t.Parallel()
	r, random := team{testrepo.New(t, nil), t}, rand.New(rand.NewPCG(1, 2))
	r.Commit("Before the pack")
	r.grow(random, 400, false)
	for _, step := range []func(){
		func() { r.grow(random, 150, true) },
		func() { r.grow(random, 20, true) },
		func() { r.git("reset --hard HEAD~25") },
		func() { r.git("branch master HEAD~290") }, // a possible base beyond the horizon
		func() { r.git("rm -r docs"); r.Commit("Give up"); r.grow(random, 400, false) },
	} {
		step()
		warm := r.graph()
		r.Remove(".git/agentpack")
		cold := r.graph()
		if warm != cold || r.graph() != cold {
			t.Fatal("the cache changed the graph")
		}
		const name = ".git/agentpack/cache/commits-2"
		r.Write(testrepo.Files{name: strings.Replace(r.Read(name), "T <t@", "U <t@", 1)})
		if r.graph() != cold {
			t.Fatal("a damaged cache was believed")
		}
	}
}
