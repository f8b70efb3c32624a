package checkpoint

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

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

// scribbler adds numbered lines to files from another goroutine, as an editor or
// a second agent would. It never takes away a line, so each must be found later.
type scribbler struct {
	repo    *testrepo.Repo
	written []string
	stop    chan struct{}
	done    sync.WaitGroup
}

func sharedName(random *rand.Rand) string {
	return fmt.Sprintf("d%d/f%d", random.IntN(2), random.IntN(4))
}

func (s *scribbler) run(random *rand.Rand, drafts string) {
	for n := 0; ; n++ {
		select {
		case <-s.stop:
			return
		case <-time.After(time.Duration(random.IntN(20_000)) * time.Microsecond):
		}
		line, name := fmt.Sprintf("<other %d>\n", n), s.repo.Path(sharedName(random))
		var err error
		if n%4 == 0 { // a new file that appears whole
			draft := path.Join(drafts, fmt.Sprint(n))
			err = errors.Join(os.WriteFile(draft, []byte(line), 0o666), os.Link(draft, name))
		} else {
			err = appendLine(name, line)
		}
		if err == nil {
			s.written = append(s.written, line)
		}
	}
}

// appendLine fails if the file was replaced meanwhile: a restore cannot answer
// for what goes to a deleted file after it has ended.
func appendLine(name, line string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(line)
	written, _ := file.Stat()
	if present, _ := os.Stat(name); !os.SameFile(written, present) {
		err = os.ErrNotExist
	}
	return errors.Join(err, file.Close())
}

func TestNothingIsLostInAnyOrder(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 1))
		repo := committed(t, files{"d0/f0": "", "d0/stays": "", "d1/stays": ""})
		other := &scribbler{repo: repo, stop: make(chan struct{})}
		drafts := t.TempDir()
		ids, undo := []string{save(t, repo).ID}, ""
		other.done.Go(func() { other.run(rand.New(rand.NewPCG(seed, 2)), drafts) })
		var written []string
		for n := range 24 {
			switch action := random.IntN(9); {
			case action < 3:
				line := fmt.Sprintf("<own %d>\n", n)
				if err := appendLine(repo.Path(sharedName(random)), line); err != nil {
					t.Error(err)
				}
				written = append(written, line)
			case action < 5:
				ids = append(ids, save(t, repo).ID)
			case action < 7 || undo == "":
				undo = restore(t, repo, ids[random.IntN(len(ids))]).Before.ID
			default:
				undo = restore(t, repo, undo).Before.ID
			}
		}
		close(other.stop)
		other.done.Wait()
		pruneEverything(repo)

		found := strings.Join(slices.Collect(maps.Values(disk(t, repo))), "")
		for _, c := range list(t, repo) {
			if !c.Automatic { // those may be pushed out
				found += must[string](t)(Diff(repo.Project(), &c, false))
			}
		}
		for _, line := range append(written, other.written...) {
			if !strings.Contains(found, line) {
				t.Errorf("seed %d: %q is in no file and in no lasting checkpoint", seed, line)
			}
		}
	}
}
