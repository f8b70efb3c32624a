package seal_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/history/seal"
	"github.com/agentpack/agentpack/internal/testrepo"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func names(rewrites []seal.Rewrite) []string {
	var all []string
	for _, rewrite := range rewrites {
		all = append(all, rewrite.Sealed.Title)
	}
	return all
}

func rewrites(r *testrepo.Repo) []seal.Rewrite {
	p := r.Project()
	return must(must(seal.Open(p, "")).Rewrites(p))
}

func TestWouldRewrite(t *testing.T) {
	t.Parallel()
	r := testrepo.Pack(t, "en")
	r.Replace(testrepo.Decisions, "fixed point", "nothing")
	r.Commit("A rewrite that is not the edit's fault")
	log := r.Read(testrepo.Decisions)
	for _, repo := range []*testrepo.Repo{r, r.Clone("--depth=1")} {
		for text, want := range map[string][]string{
			log + "\n## 2026-12-21 New\n\n- Choice: x\n": nil,
			strings.Replace(log, "finer", "coarser", 1):  {"Store heights in millimetres"},
		} {
			if got := names(must(seal.WouldRewrite(repo.Project(), testrepo.Decisions, text))); !slices.Equal(got,
				want) {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
	if got := must(seal.WouldRewrite(testrepo.Plain(t, nil).Project(), testrepo.Decisions, "")); got != nil {
		t.Errorf("outside git: %v", got)
	}
}

func TestAdoptionPointAndSealedEntries(t *testing.T) {
	t.Parallel()
	r := testrepo.Pack(t, "en")
	if since := must(seal.AdoptionPoint(r.Project())); since != "" {
		t.Errorf("a clean log needs since = %q", since)
	}
	before, _, _ := strings.Cut(r.Read(testrepo.Decisions), "## 2026-12-20")
	r.Write(testrepo.Files{testrepo.Decisions: before})
	r.Commit("Remove one")
	want := r.Git("rev-parse", "HEAD")
	r.Git("checkout", "--quiet", "-b", "adopt")
	r.Append(testrepo.Decisions, "## 2026-12-21 Draft\n\n- Choice: x\n")
	r.Commit("Draft")

	sealed := must(seal.Sealed(r.Project(), ""))
	if len(sealed.Entries) != 2 || len(sealed.Find("Store heights in millimetres", nil)) != 1 {
		t.Errorf("sealed: %v", sealed)
	}
	since := must(seal.AdoptionPoint(r.Project()))
	r.Write(testrepo.Files{".agentpack.toml": "[decisions]\nsince = '" + since + "'\n"})
	if left := rewrites(r); since != want || len(left) > 0 {
		t.Errorf("since is %s, want %s; it leaves %q", since, want, names(left))
	}
}

// A long history is checked by blob IDs, which must not let a version slip by.
func TestLongLog(t *testing.T) {
	t.Parallel()
	for place, index := range map[string]func(int) int{"end": func(n int) int { return n },
		"top": func(int) int { return 0 }, "middle": func(n int) int { return n / 2 }} {
		r := testrepo.New(t, nil)
		var stream strings.Builder
		var entries []string
		text := ""
		for n := range 60 {
			if n == 31 {
				entries = slices.DeleteFunc(entries, func(e string) bool { return strings.Contains(e, "Number 30") })
			}
			entries = slices.Insert(entries, index(len(entries)),
				fmt.Sprintf("\n## 2026-12-01 Number %d\n\n- Choice: %d\n", n, n))
			text = "# Decisions\n" + strings.Join(entries, "")
			fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter T <t@example.com> %d +0000\ndata 2\n%02d\n"+
				"M 100644 inline %s\ndata %d\n%s\n",
				1797790000+n, n, testrepo.Decisions, len(text), text)
		}
		r.Write(testrepo.Files{".git/stream": stream.String(), testrepo.Decisions: text})
		must(r.Try("sh", "-c", "git fast-import --quiet < .git/stream"))
		if got := rewrites(r); len(got) != 1 || got[0].SealedIn.Subject != "30" || got[0].ChangedIn.Subject != "31" {
			t.Errorf("%s: %q", place, names(got))
		}
	}
}
