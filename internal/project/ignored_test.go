package project_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func TestIgnoredUsesOnlySharedRules(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{
		".gitignore":         testrepo.AsWindows("out/\n\nlogs/*\n\n*.tmp\n!keep.tmp\nlink\n\n"),
		"web/.gitignore":     "/bundle.js\n",
		"scratch/.gitignore": "*\n",
		".git/info/exclude":  "mine.txt\n",
	})
	repo.Symlink("link", "web")
	repo.Symlink("site", "web")
	want := map[string]bool{
		"out": true, "out/a/b.js": true, "logs": true, "a.tmp": true, "web/bundle.js": true, "site/bundle.js": true,
		"link/gone.js": true, ":x.tmp": true,
		"src": false, "keep.tmp": false, "bundle.js": false, "scratch/a": false,
		"mine.txt": false, "../out": false,
	}
	var names []string
	for name := range want {
		names = append(names, name)
	}
	p := repo.Project()
	got, err := p.Ignored(names...)
	if err != nil {
		t.Fatal(err)
	}
	for name := range want {
		if got[name] != want[name] {
			t.Errorf("Ignored(%q) = %t", name, got[name])
		}
	}
	if p.Kind("link/.gitignore") != project.Missing || p.Kind("site/.gitignore") != project.File {
		t.Error("a path must lead through the project's own symlinks, and not through ignored ones")
	}
}

func TestAnAllowListIgnoresOnlyWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	p := testrepo.New(t, testrepo.Files{".gitignore": "*\n!*/\n!*.go\n!.gitignore\n"}).Project()
	for name, want := range map[string]bool{"app/a.go": false, "app/models": false, "app/a.log": true} {
		if got, _ := p.Ignored(name); got[name] != want {
			t.Errorf("Ignored(%q) = %t", name, !want)
		}
	}
}

func TestIgnoredAgreesWithGit(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{".gitignore": "", "a/.gitignore": ""})
	repo.Commit("Start")
	names := strings.Fields("x.c y.h a/x.c a/y.h b/x.c a/b/x.c a/b/y.h b/a/x.c b/b/a/y.h {a,b}/x.c #/x.c")
	// Each rule ends in a way that matches no file's name as a folder's.
	rule := rapid.StringMatching(`!?/?((a|b|\*|\*\*|\?|\[!a\]|\{a,b\}|\\#)/){0,2}(a/?|b/?|\*\.c|[xy]\.[ch]|b/\*\*) ?\r?`)
	rules := rapid.Map(rapid.SliceOfN(rule, 0, 4), func(lines []string) string { return strings.Join(lines, "\n") })
	seeded.Check(t, func(t *rapid.T) {
		repo.Write(testrepo.Files{".gitignore": rules.Draw(t, "root"), "a/.gitignore": rules.Draw(t, "nested")})
		out, _ := repo.Try("git", append([]string{"check-ignore", "--no-index"}, names...)...)
		got, _ := repo.Project().Ignored(names...)
		for _, name := range names {
			if got[name] != slices.Contains(strings.Fields(out), name) {
				t.Fatalf("Ignored(%q) = %t", name, got[name])
			}
		}
	})
}

func TestALinkedGitignoreDoesNotCount(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{"rules": "out\n"})
	repo.Symlink(".gitignore", "rules")
	repo.Commit("Start")
	out, err := repo.Try("git", "check-ignore", "out")
	if got, _ := repo.Project().Ignored("out"); got["out"] != (err == nil) {
		t.Errorf("got %v, and git says %q", got, out)
	}
}
