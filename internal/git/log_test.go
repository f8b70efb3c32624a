package git_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/testrepo"
)

func changedPaths(commit git.Commit) []string {
	var paths []string
	for _, change := range commit.Changes {
		paths = append(paths, change.Path)
	}
	return paths
}

func TestLogAndDiff(t *testing.T) {
	t.Parallel()
	r := testrepo.New(t, testrepo.Files{"文档/a b.md": "one\n", "code.go": "1"})
	repo := git.Find(r.Dir, r.Env)
	if commits, err := repo.Log([]string{"HEAD"}, []string{"文档"}); err != nil || len(commits) > 0 {
		t.Fatalf("before the first commit: %v, %v", commits, err)
	}
	r.Commit(":100644 looks like a change")
	r.Write(testrepo.Files{"code.go": "2"})
	r.Commit("Code")
	r.Git("mv", "文档/a b.md", "文档/c.md")
	r.Commit("Rename")

	commits, err := repo.Log([]string{"HEAD", "refs/heads/absent"}, []string{"文档"})
	if err != nil || len(commits) != 3 {
		t.Fatalf("got %v, %v", commits, err)
	}
	for i, want := range [][]string{{"文档/a b.md", "文档/c.md"}, nil, {"文档/a b.md"}} {
		if got := changedPaths(commits[i]); !slices.Equal(got, want) {
			t.Errorf("%s changed %q, want %q", commits[i].Subject, got, want)
		}
	}
	if root := commits[2]; len(root.Parents) > 0 || root.Author != "Test <test@example.com>" || root.Changes[0].Old != "" {
		t.Errorf("root is %+v", root)
	}

	diffs, err := repo.Diff(".", []git.Comparison{{New: commits[2].ID}, {Old: commits[0].ID, New: commits[0].ID}, {Old: commits[2].ID, New: commits[0].ID}})
	if err != nil || len(diffs) != 3 || len(diffs[0].Changes) != 2 || len(diffs[1].Changes) != 0 || len(diffs[2].Changes) != 3 {
		t.Errorf("got %+v, %v", diffs, err)
	}
}

func TestObjects(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"sha1", "sha256"} {
		r := testrepo.Plain(t, testrepo.Files{"a b": "one two"})
		r.Git("init", "--quiet", "--object-format="+format)
		r.Commit("Start")
		repo := git.Find(r.Dir, r.Env)
		objects, err := repo.OpenObjects(1 << 10)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(objects.Close)
		for _, name := range []string{"HEAD:no such", "HEAD\nHEAD"} {
			if object, err := objects.Read(name); object.ID != "" || err != nil {
				t.Errorf("%q gave %v, %v", name, object, err)
			}
		}
		blob, err := objects.Read("HEAD:a b")
		if blob.Content != "one two" || err != nil {
			t.Fatalf("got %v, %v", blob, err)
		}
		if !git.IsBlob(blob.ID, []byte("one "), []byte("two")) || git.IsBlob(blob.ID, []byte("one")) {
			t.Errorf("IsBlob disagrees with git on %s", format)
		}
		if sizes, err := repo.Sizes([]string{blob.ID}); sizes[blob.ID] != 7 || err != nil {
			t.Errorf("got %v, %v", sizes, err)
		}
	}
}

func TestBranchNames(t *testing.T) {
	t.Parallel()
	r := testrepo.Pack(t, "en").Clone()
	linked := filepath.Join(t.TempDir(), "linked")
	r.Git("worktree", "add", "--quiet", "-b", "topic/x", linked)
	r.Git("checkout", "--quiet", "--detach")
	r.Git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/develop")
	for dir, want := range map[string]string{r.Dir: "", linked: "topic/x"} {
		repo := git.Find(dir, r.Env)
		if repo.Branch() != want || repo.DefaultBranches()[0] != "develop" {
			t.Errorf("%s is on %q, with the default %q", dir, repo.Branch(), repo.DefaultBranches()[0])
		}
	}
}
