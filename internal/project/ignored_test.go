package project_test

import (
	"testing"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/testrepo"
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
		"out": true, "out/a/b.js": true, "logs": true, "a.tmp": true, "web/bundle.js": true, "site/bundle.js": true, "link/gone.js": true, ":x.tmp": true,
		"src": false, "keep.tmp": false, "bundle.js": false, "scratch/a": false, "mine.txt": false, "../out": false,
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
