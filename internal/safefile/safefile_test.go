package safefile_test

import (
	"errors"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/testrepo"
)

func TestNothingOutsideIsReadOrWritten(t *testing.T) {
	outside := testrepo.Plain(t, testrepo.Files{"private": "mine"})
	repo := testrepo.New(t, nil)
	repo.Symlink("absolute", outside.Path("private"))
	repo.Symlink("folder", outside.Dir)
	repo.Symlink("a/up", "../../x")
	repo.Symlink("config", ".git/config")
	names := []string{"absolute", "folder/private", "folder/new", "a/up", "../x", "config", outside.Path("private")}
	for _, name := range names {
		_, err := safefile.Read(repo.Dir, name)
		if !errors.Is(err, safefile.ErrOutside) ||
			!errors.Is(safefile.Replace(repo.Dir, name, "mine", "x"), safefile.ErrOutside) {
			t.Errorf("%s: %v", name, err)
		}
	}
	repo.Symlink("loop", "loop")
	if _, err := safefile.Read(repo.Dir, "loop"); !errors.Is(err, safefile.ErrLinkLoop) {
		t.Errorf("loop: %v", err)
	}
}

func TestReplaceKeepsLinkAndMode(t *testing.T) {
	repo := testrepo.Plain(t, testrepo.Files{"docs/real": "old"})
	repo.Symlink("link", "docs/real")
	err := errors.Join(os.Chmod(repo.Path("docs/real"), 0o640), safefile.Replace(repo.Dir, "link", "old", "new"))
	if err != nil {
		t.Fatal(err)
	}
	target, _ := os.Readlink(repo.Path("link"))
	info, _ := os.Stat(repo.Path("link"))
	if target != "docs/real" || info.Mode().Perm() != 0o640 || repo.Read("docs/real") != "new" {
		t.Errorf("link to %q, mode %v", target, info.Mode())
	}
	err = safefile.Replace(repo.Dir, "link", "old", "newer")
	if !errors.Is(err, safefile.ErrChanged) || repo.Read("link") != "new" {
		t.Errorf("a changed file was overwritten: %v", err)
	}
}

func TestWritersTakeTurnsAndLeaveNothingBehind(t *testing.T) {
	repo := testrepo.Plain(t, nil)
	var group sync.WaitGroup
	for range 50 {
		group.Go(func() {
			err := safefile.Update(repo.Dir, "new/count", func(old string) (string, error) { return old + "x", nil })
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if entries, _ := os.ReadDir(repo.Path("new")); len(repo.Read("new/count")) != 50 || len(entries) != 1 {
		t.Errorf("%d writes, files %v", len(repo.Read("new/count")), entries)
	}
}

func TestSizeLimit(t *testing.T) {
	large := strings.Repeat("x", safefile.MaxSize+1)
	_, fileErr := safefile.Read(testrepo.Plain(t, testrepo.Files{"large": large}).Dir, "large")
	_, streamErr := safefile.ReadAll("stdin", strings.NewReader(large))
	if !errors.Is(fileErr, safefile.ErrTooLarge) || !errors.Is(streamErr, safefile.ErrTooLarge) {
		t.Errorf("file: %v; stream: %v", fileErr, streamErr)
	}
}

func TestGitNeverSeesADraft(t *testing.T) {
	repo := testrepo.New(t, testrepo.Files{"docs/card": "old"})
	repo.Commit("Start")
	drafts, err := safefile.Lock(repo.Path("docs/card"))
	if err != nil {
		t.Fatal(err)
	}
	drafts.Release()
	left := strings.TrimPrefix(drafts.Dir, repo.Dir)
	repo.Write(testrepo.Files{left + "/lock": "", left + "/draft": "half a te"}) // as a kill leaves them
	if repo.Git("add", "--all"); repo.Git("status", "--short") != "" {
		t.Errorf("git added %s", repo.Git("status", "--short"))
	}
	err = safefile.Replace(repo.Dir, "docs/card", "old", "new")
	if entries, _ := os.ReadDir(repo.Path("docs")); err != nil || len(entries) != 1 {
		t.Errorf("the next write left %v: %v", entries, err)
	}
}

func TestAnEditorsSaveIsNotOverwritten(t *testing.T) {
	repo := testrepo.Plain(t, testrepo.Files{"card": "old"})
	err := safefile.Update(repo.Dir, "card", func(string) (string, error) {
		repo.Write(testrepo.Files{"card": "the editor's"})
		return "ours", nil
	})
	if !errors.Is(err, safefile.ErrChanged) || repo.Read("card") != "the editor's" {
		t.Errorf("the file holds %q: %v", repo.Read("card"), err)
	}
}
