package checkpoint

import (
	"os"
	"path"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/testrepo"
)

// step changes the work tree or git's state in one of the ways that a person does.
func step(t *testing.T, repo *testrepo.Repo) *rapid.Generator[func()] {
	return rapid.Custom(func(r *rapid.T) func() {
		name := rapid.SampledFrom([]string{"a", "a/b", "a/b/c", "d", "d/e", "f"}).Draw(r, "name")
		text := rapid.StringOfN(rapid.SampledFrom([]rune("xy\r\n")), 0, 6, -1).Draw(r, "text")
		write := func() {
			for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
				if info, err := os.Lstat(repo.Path(dir)); err == nil && !info.IsDir() {
					repo.Remove(dir)
				}
			}
			repo.Remove(name)
			repo.Write(files{name: text})
		}
		return rapid.SampledFrom([]func(){
			write, write, write,
			func() { write(); chmod(t, repo, name, 0o755) },
			func() { write(); repo.Symlink(name, "nowhere") },
			func() { write(); repo.Remove(name) },
			func() { repo.Git("add", "--all") },
			func() { repo.Commit("Work") },
			func() { _, _ = repo.Try("git", "stash", "--include-untracked") }, // git refuses some trees
		}).Draw(r, "action")
	})
}

// Each save builds on the one before, so an error would carry through the series.
func TestEveryCheckpointOfASeriesComesBack(t *testing.T) {
	t.Parallel()
	for seed, autocrlf := range []string{"false", "true", "input"} {
		repo := committed(t, files{"a/b/c": "1\n", "d": "1\r\n"})
		repo.Git("config", "core.autocrlf", autocrlf)
		states := map[string]files{}
		for round := range 10 {
			for _, act := range rapid.SliceOfN(step(t, repo), 1, 4).Example(seed*100 + round) {
				act()
			}
			states[save(t, repo).ID] = disk(t, repo)
		}
		for id, want := range states {
			restore(t, repo, id)
			expectDisk(t, repo, want)
		}
	}
}
