package project_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func TestTheTreeIsWhatGitLists(t *testing.T) {
	names := rapid.SampledFrom([]string{"a", "b", "a.log", "[b]", "潮"})
	paths := rapid.Map(rapid.SliceOfN(names, 1, 3), func(parts []string) string { return strings.Join(parts, "/") })
	rules := rapid.SliceOfN(rapid.SampledFrom([]string{"*.log", "!a.log", "/a", "b/", "a/*", "!b", "*", "!*/"}), 1, 3)
	seeded.Check(t, func(r *rapid.T) {
		repo := testrepo.New(t, testrepo.Files{"first": ""})
		for range rapid.IntRange(1, 14).Draw(r, "steps") {
			// A step that meets a file where it needs a folder does nothing.
			name := repo.Path(paths.Draw(r, "path"))
			_ = os.MkdirAll(filepath.Dir(name), 0o777)
			switch rapid.IntRange(0, 11).Draw(r, "step") {
			case 0:
				repo.Git("add", "--all", "--force", "--sparse")
			case 1:
				_ = os.RemoveAll(name)
			case 2:
				text := strings.Join(rules.Draw(r, "rules"), "\n")
				_ = os.WriteFile(filepath.Join(filepath.Dir(name), ".gitignore"), []byte(text), 0o666)
			case 3:
				_ = os.Symlink("nowhere", name)
			case 4: // a nested repository, which the next add makes a submodule
				if os.Mkdir(name, 0o777) == nil {
					repo.Git("init", "--quiet", "--template=", name)
					repo.Git("-C", name, "commit", "--quiet", "--allow-empty", "--message=a")
				}
			case 5:
				repo.Write(testrepo.Files{".git/own-rules": strings.Join(rules.Draw(r, "rules"), "\n")})
				repo.Git("config", "core.excludesFile", repo.Path(".git/own-rules"))
			case 6:
				repo.Git("sparse-checkout", "set", "--skip-checks", "a")
			default:
				_ = os.WriteFile(name, nil, 0o666)
			}
		}
		tree, err := repo.Project().Tree()
		if err != nil {
			r.Fatal(err)
		}
		var got []string
		for _, file := range tree.Files {
			got = append(got, file.Path)
		}
		want := strings.Fields(repo.Git("-c", "core.quotePath=false", "ls-files", "--cached", "--others", "--exclude-standard"))
		for i, name := range want {
			want[i] = strings.TrimSuffix(name, "/") // a nested repository
		}
		if slices.Sort(want); !slices.Equal(got, want) {
			r.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestAFileInAnUnreadableFolderIsNotDeleted(t *testing.T) {
	repo := testrepo.New(t, testrepo.Files{"locked/a": "", "gone": ""})
	repo.Commit("Start")
	_ = os.Remove(repo.Path("gone"))
	_ = os.Chmod(repo.Path("locked"), 0)
	t.Cleanup(func() { _ = os.Chmod(repo.Path("locked"), 0o777) })
	if _, err := os.Lstat(repo.Path("locked/a")); err == nil {
		t.Skip("this user may read any folder")
	}
	if tree, err := repo.Project().Tree(); err != nil || !slices.Equal(tree.Deleted, []string{"gone"}) {
		t.Errorf("deleted: %q, %v", tree.Deleted, err)
	}
}
