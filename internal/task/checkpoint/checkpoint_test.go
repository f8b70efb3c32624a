package checkpoint

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/testrepo"
)

type files = testrepo.Files

func must[T any](t testing.TB) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func save(t testing.TB, repo *testrepo.Repo) *Checkpoint {
	t.Helper()
	return must[*Checkpoint](t)(Save(repo.Project(), "tests pass", testrepo.Now()))
}

func restore(t testing.TB, repo *testrepo.Repo, id string) *Outcome {
	t.Helper()
	to := must[*Checkpoint](t)(Find(repo.Project(), id))
	return must[*Outcome](t)(Restore(repo.Project(), to, testrepo.Now()))
}

func list(t testing.TB, repo *testrepo.Repo) []Checkpoint {
	t.Helper()
	return must[[]Checkpoint](t)(List(repo.Project()))
}

// filesOf lists what a checkpoint of the main worktree holds.
func filesOf(repo *testrepo.Repo, c *Checkpoint) string {
	alone := *repo
	alone.Env = append(slices.Clip(repo.Env), "GIT_OBJECT_DIRECTORY="+repo.Path(storePath+"/objects"))
	return alone.Git("ls-tree", "-r", "--name-only", c.tree)
}

const storePath = ".git/agentpack/checkpoints"

func committed(t testing.TB, content files) *testrepo.Repo {
	t.Helper()
	repo := testrepo.New(t, content)
	repo.Commit("Start")
	return repo
}

func chmod(t testing.TB, repo *testrepo.Repo, name string, mode fs.FileMode) {
	t.Helper()
	if err := os.Chmod(repo.Path(name), mode); err != nil {
		t.Fatal(err)
	}
}

// disk describes every file of the work tree by its kind and its bytes.
func disk(t testing.TB, repo *testrepo.Repo) files {
	t.Helper()
	found := files{}
	err := fs.WalkDir(os.DirFS(repo.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.Type()&fs.ModeSymlink != 0:
			found[name] = "link to " + must[string](t)(os.Readlink(repo.Path(name)))
		case !entry.IsDir():
			executable := must[fs.FileInfo](t)(entry.Info()).Mode()&0o100 != 0
			found[name] = fmt.Sprintf("executable=%t %s", executable, repo.Read(name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func expectDisk(t testing.TB, repo *testrepo.Repo, want files) {
	t.Helper()
	if got := disk(t, repo); !maps.Equal(got, want) {
		t.Fatalf("the work tree:\n got: %q\nwant: %q", got, want)
	}
}

// roundTrip saves, changes, restores and undoes, and expects every byte back each time.
func roundTrip(t *testing.T, repo *testrepo.Repo, change func()) {
	t.Helper()
	good, saved := disk(t, repo), save(t, repo)
	change()
	changed := disk(t, repo)
	outcome := restore(t, repo, saved.ID)
	expectDisk(t, repo, good)
	restore(t, repo, outcome.Before.ID)
	expectDisk(t, repo, changed)
}

func TestRestoreLeavesGitAsItWas(t *testing.T) {
	t.Parallel()
	repo := committed(t, files{"a.go": "1", "b.go": "1"})
	repo.Write(files{"a.go": "stashed"})
	repo.Git("stash")
	repo.Write(files{"a.go": "2", "new/c.go": "2"})
	state := func() string {
		return repo.Git("for-each-ref", "refs/heads", "refs/stash") + repo.Read(".git/HEAD") + repo.Read(".git/index")
	}
	var before string
	roundTrip(t, repo, func() {
		repo.Remove("new")
		repo.Commit("Later")
		repo.Write(files{"b.go": "staged"})
		repo.Git("add", "b.go")
		repo.Write(files{"b.go": "3", "d.go": "3"})
		before = state()
	})
	if state() != before {
		t.Error("a ref, HEAD or the index changed")
	}
	repo.Git("fsck", "--strict")
}

func TestConvertedFilesComeBackExactly(t *testing.T) {
	t.Parallel()
	for name, setUp := range map[string]func(*testrepo.Repo){
		"autocrlf":       func(r *testrepo.Repo) { r.Git("config", "core.autocrlf", "true") },
		"autocrlf input": func(r *testrepo.Repo) { r.Git("config", "core.autocrlf", "input") },
		"text=auto":      func(r *testrepo.Repo) { r.Write(files{".gitattributes": "* text=auto\n"}) },
		"eol=crlf":       func(r *testrepo.Repo) { r.Write(files{"d/.gitattributes": "*.txt eol=crlf\n"}) },
		"lossy filter": func(r *testrepo.Repo) {
			r.Git("config", "filter.shout.clean", "tr a-z A-Z")
			r.Write(files{".gitattributes": "*.txt filter=shout\n"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := testrepo.New(t, files{"d/lf.txt": "a\nb\n", "d/crlf.txt": "a\r\nb\r\n", "d/mixed.txt": "a\r\nb\n"})
			setUp(repo)
			repo.Commit("Start")
			repo.Write(files{"d/new.txt": "c\r\nd\n"})
			roundTrip(t, repo, func() {
				repo.Write(files{
					"d/lf.txt": "e\r\n", "d/crlf.txt": "f\n", "d/mixed.txt": "a\nb\r\n", "d/new.txt": "g\r\nh\n",
				})
				repo.Commit("Later")
			})
		})
	}
}

func TestModesLinksAndSwaps(t *testing.T) {
	t.Parallel()
	outside := testrepo.Plain(t, files{"x": "not ours"})
	odd := "odd/ \"q\" \\ 名\n:[id]*.txt\r"
	repo := testrepo.New(t, files{
		"run.sh": "1", "file": "1", "dir/x": "1", "linked/x": "1", "private": "1", odd: "1", "empty": "",
	})
	chmod(t, repo, "run.sh", 0o755)
	chmod(t, repo, "private", 0o600)
	repo.Symlink("link", "file")
	repo.Commit("Start")
	roundTrip(t, repo, func() {
		chmod(t, repo, "run.sh", 0o644)
		for _, name := range []string{"file", "dir", "link", "empty"} {
			repo.Remove(name)
		}
		repo.Write(files{"file/deep/y": "2", "dir": "2", "link": "2", "private": "2", odd: "2"})
		repo.Symlink("linked", outside.Dir)
		repo.Symlink("dangling", "nowhere")
	})
	if mode := must[fs.FileInfo](t)(os.Stat(repo.Path("private"))).Mode().Perm(); mode != 0o600 {
		t.Errorf("a private file now has mode %o", mode)
	}
	if outside.Read("x") != "not ours" {
		t.Error("a file was written through a symlink")
	}
}

func TestNoCommitAndNoIdentity(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"sha1", "sha256"} {
		repo := testrepo.Plain(t, nil)
		repo.Git("init", "--quiet", "--object-format="+format)
		repo.Git("config", "user.useConfigOnly", "true")
		repo.Env = slices.DeleteFunc(repo.Env, func(v string) bool {
			return strings.Contains(v, "_NAME=") || strings.Contains(v, "EMAIL=")
		})
		roundTrip(t, repo, func() { repo.Write(files{"a": "1"}) })
		roundTrip(t, repo, func() { repo.Remove("a") })
	}
}

func TestFilesThatStatusDoesNotWatch(t *testing.T) {
	t.Parallel()
	repo := committed(t, files{"assumed": "1", "skipped": "1"})
	repo.Git("update-index", "--assume-unchanged", "assumed")
	repo.Git("update-index", "--skip-worktree", "skipped")
	repo.Write(files{"assumed": "2", "skipped": "2"})
	roundTrip(t, repo, func() { repo.Write(files{"assumed": "3", "skipped": "3"}) })
}

func TestSparseFilesStayOffTheDisk(t *testing.T) {
	t.Parallel()
	repo := committed(t, files{"in/a": "1", "out/b": "1"})
	saved := save(t, repo)
	repo.Write(files{"in/a": "2", "out/b": "2"})
	repo.Commit("Later")
	repo.Git("sparse-checkout", "set", "in")
	restore(t, repo, saved.ID)
	expectDisk(t, repo, files{"in/a": "executable=false 1"})
}

func TestUndoDoesNotTrustAStaleIndex(t *testing.T) {
	t.Parallel()
	repo := committed(t, files{"a": "1\n"})
	roundTrip(t, repo, func() {
		repo.Write(files{"a": "2\r\n"})
		if old := testrepo.Now().AddDate(-10, 0, 0); os.Chtimes(repo.Path("a"), old, old) != nil {
			t.Fatal("the file's time cannot be set")
		}
		repo.Git("-c", "core.autocrlf=true", "commit", "--quiet", "--all", "--message=Stored with LF")
	})
}

func TestUnchangedWorkIsSavedOnce(t *testing.T) {
	t.Parallel()
	repo := committed(t, files{"a": "1"})
	repo.Write(files{"a": "2", "b": "2"})
	first := save(t, repo)
	repo.Commit("The same work")
	var savers sync.WaitGroup
	for range 4 {
		savers.Go(func() {
			again, err := Save(repo.Project(), "again", testrepo.Now().Add(time.Hour))
			if err != nil || again.ID != first.ID {
				t.Errorf("got %v, %v; want %s", again, err, first.ID)
			}
		})
	}
	savers.Wait()
	noted := must[*Checkpoint](t)(SaveNamed(repo.Project(), "mine\n\nLeft-out: \"a\"", testrepo.Now()))
	all := list(t, repo)
	isNoted := all[0].ID == noted.ID && all[0].Note == `mine Left-out: "a"` && all[0].Branch == "main"
	if len(all) != 2 || !isNoted || all[0].LeftOut != nil {
		t.Errorf("got %+v", all)
	}
}

func TestWorktreesKeepToThemselves(t *testing.T) {
	t.Parallel()
	repo := committed(t, files{"a": "1"})
	linked := testrepo.Plain(t, nil)
	repo.Git("worktree", "add", "--quiet", "--detach", linked.Dir)
	linked.Write(files{"a": "only here"})
	roundTrip(t, linked, func() {
		linked.Write(files{"a": "broken"})
		repo.Git("gc", "--quiet", "--prune=now")
	})
	save(t, repo)
	if _, err := Find(repo.Project(), list(t, linked)[0].ID); err == nil || len(list(t, repo)) != 1 {
		t.Error("one worktree sees another's checkpoints")
	}
}

func TestPackInASubfolder(t *testing.T) {
	t.Parallel()
	repo := committed(t, files{"app/.agentpack.toml": "", "app/a": "1", "other": "1"})
	pack := must[*project.Project](t)(project.Open(filepath.Join(repo.Dir, "app"), repo.Env))
	saved := must[*Checkpoint](t)(Save(pack, "", testrepo.Now()))
	repo.Write(files{"app/a": "2", "other": "2"})
	repo.Commit("Later")
	must[*Outcome](t)(Restore(pack, saved, testrepo.Now()))
	if got := repo.Read("app/a") + repo.Read("other"); got != "12" || len(list(t, repo)) != 0 {
		t.Errorf("got %q and %d checkpoints at the root", got, len(list(t, repo)))
	}
}

func TestOldRefsAreLookedForOnce(t *testing.T) {
	t.Parallel()
	repo := committed(t, files{"a": "1"})
	repo.Git("update-ref", oldRefs+"other", "HEAD") // with no such ref, git is not asked at all
	repo.Env = append(repo.Env, "GIT_TRACE="+repo.Path(".git/trace"))
	p := repo.Project()
	must[*Checkpoint](t)(Save(p, "", testrepo.Now()))
	must[*Checkpoint](t)(Latest(p))
	if n := strings.Count(repo.Read(".git/trace"), "git for-each-ref"); n != 1 {
		t.Errorf("git listed the refs %d times", n)
	}
}
