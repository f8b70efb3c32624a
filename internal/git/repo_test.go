package git_test

import (
	"slices"
	"testing"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/testrepo"
)

func staged(t *testing.T, repo *git.Repo) (names []string) {
	t.Helper()
	files, err := repo.ListFiles()
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		names = append(names, file.Path)
	}
	return names
}

// The variables are those that git gives a pre-commit hook.
func TestInsideAGitHook(t *testing.T) {
	t.Parallel()
	inner := testrepo.New(t, testrepo.Files{"inner": ""})
	inner.Commit("Inner")
	r := testrepo.New(t, testrepo.Files{"next": ""})
	r.Git("-c", "protocol.file.allow=always", "submodule", "add", inner.Dir, "lib")
	r.Git("add", "next")
	r.Write(testrepo.Files{".git/index.lock": r.Read(".git/index")})
	r.Remove(".git/index")

	for _, index := range []string{".git/index.lock", r.Path(".git/index.lock")} {
		env := slices.Concat(r.Env, []string{"GIT_DIR=" + r.Path(".git"), "GIT_INDEX_FILE=" + index, "GIT_LITERAL_PATHSPECS=1"})
		repo := git.Find(r.Dir, env)
		if got := staged(t, repo); !slices.Contains(got, "next") {
			t.Errorf("%s: the commit's own index was not read: %q", index, got)
		}
		if got := staged(t, repo.Submodule("lib")); !slices.Equal(got, []string{"inner"}) {
			t.Errorf("%s: the submodule has %q", index, got)
		}
		if _, err := repo.Ignored([]string{"x"}); err != nil {
			t.Error(err)
		}
	}
}
