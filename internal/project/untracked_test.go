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
			switch rapid.IntRange(0, 7).Draw(r, "step") {
			case 0:
				repo.Git("add", "--all", "--force")
			case 1:
				_ = os.RemoveAll(name)
			case 2:
				text := strings.Join(rules.Draw(r, "rules"), "\n")
				_ = os.WriteFile(filepath.Join(filepath.Dir(name), ".gitignore"), []byte(text), 0o666)
			case 3:
				_ = os.Symlink("nowhere", name)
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
		if slices.Sort(want); !slices.Equal(got, want) {
			r.Fatalf("got %q, want %q", got, want)
		}
	})
}
