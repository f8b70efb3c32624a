package project_test

import (
	"slices"
	"testing"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/testrepo"
)

func TestThePackIsFoundFromAnyFolder(t *testing.T) {
	files := testrepo.Files{"AGENTS.md": "", "a/b/x": "", "api/docs/handoff/STATE.md": "", "api/src/x": "", "web/.agentpack.toml": ""}
	repo := testrepo.New(t, files)
	for dir, want := range map[string]string{".": ".", "a/b": ".", "api/src": "api", "api/docs/handoff": "api", "web": "web"} {
		if p, err := project.Open(repo.Path(dir), repo.Env); err != nil || p.Root != repo.Dir || p.PackDir != want {
			t.Errorf("from %s: %+v, %v", dir, p, err)
		}
	}
	plain := testrepo.Plain(t, files)
	if p, err := project.Open(plain.Path("a/b"), plain.Env); err != nil || p.Root != plain.Dir || p.Git != nil {
		t.Errorf("outside git: %+v, %v", p, err)
	}
}

func TestViewsReadTheirOwnText(t *testing.T) {
	repo := testrepo.New(t, testrepo.Files{"AGENTS.md": "staged"})
	repo.Symlink("CLAUDE.md", "AGENTS.md")
	repo.Git("add", ".")
	repo.Write(testrepo.Files{"AGENTS.md": "saved"})
	saved := repo.Project()
	staged, err := saved.Staged()
	if err != nil {
		t.Fatal(err)
	}
	for want, view := range map[string]*project.Project{"saved": saved, "staged": staged, "typed": saved.WithBuffers(map[string]string{"AGENTS.md": "typed"})} {
		if file, err := view.Read("CLAUDE.md"); err != nil || file.Text != want || file.Path != "AGENTS.md" {
			t.Errorf("%s: %+v, %v", want, file, err)
		}
	}
}

func TestTreeChildren(t *testing.T) {
	tree, err := testrepo.New(t, testrepo.Files{"a/b/c": "", "a/b.go": "", "a/b/d": "", "a-z": "", "out/x": "", ".gitignore": "out\n"}).Project().Tree()
	if err != nil {
		t.Fatal(err)
	}
	if root, a := tree.Children("."), tree.Children("a"); !slices.Equal(root, []string{".gitignore", "a-z", "a/"}) || !slices.Equal(a, []string{"b.go", "b/"}) {
		t.Errorf("%q, %q", root, a)
	}
}

func TestIsWork(t *testing.T) {
	p := testrepo.New(t, testrepo.Files{".agentpack.toml": "[state]\nignore = ['gen/**']\ninclude = ['prompts/*.md']\n"}).Project()
	for name, want := range map[string]bool{
		"a.go": true, "go.mod": true, "license.go": true, "prompts/a.md": true, "docs/x.png": true,
		"README.md": false, "gen/a.go": false, "LICENSE-MIT": false, ".github/workflows/ci.yml": false, "web/.gitignore": false, "docs/handoff/x.txt": false,
	} {
		if p.IsWork(p.Config, name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}
