package checkpoint

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

func pruneEverything(repo *testrepo.Repo) {
	repo.Git("reflog", "expire", "--expire=now", "--all")
	repo.Git("gc", "--quiet", "--prune=now")
}

// ownBytes adds up the store's objects, apart from the packs that it shares with the repository.
func ownBytes(t *testing.T, repo *testrepo.Repo) (total int64) {
	t.Helper()
	for _, name := range must[[]string](t)(filepath.Glob(repo.Path(storePath + "/objects/*/*"))) {
		info := must[fs.FileInfo](t)(os.Stat(name))
		shared, _ := os.Stat(repo.Path(".git/objects/pack/" + strings.TrimPrefix(info.Name(), "linked-")))
		if !os.SameFile(info, shared) {
			total += info.Size()
		}
	}
	return total
}

func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.Read(data) // it never fails
	return string(data)
}

func TestNoPushOrCloneCarriesACheckpoint(t *testing.T) {
	t.Parallel()
	repo := committed(t, files{"a": "1"})
	objects := func(r *testrepo.Repo) string { return r.Git("cat-file", "--batch-all-objects", "--batch-check") }
	want := objects(repo)
	repo.Write(files{"a": "private", "vpn.conf": "private too"})
	restore(t, repo, save(t, repo).ID)
	remote := testrepo.Plain(t, nil)
	remote.Git("init", "--quiet", "--bare")
	repo.Git("push", "--quiet", "--mirror", remote.Dir)
	if objects(remote) != want || objects(repo) != want {
		t.Errorf("the remote holds\n%s\nand the repository\n%s", objects(remote), objects(repo))
	}
}

func TestACheckpointOutlivesItsCommits(t *testing.T) {
	t.Parallel()
	for _, where := range []string{"loose", "packed", "borrowed"} {
		repo := committed(t, files{"kept": "1", "deep/gone": "only in the first commit"})
		lender := repo
		switch where {
		case "packed":
			pruneEverything(repo)
		case "borrowed":
			repo = lender.Clone("--shared")
		}
		repo.Write(files{"new": "never committed"})
		saved, want := save(t, repo), disk(t, repo)
		for _, r := range []*testrepo.Repo{repo, lender} {
			r.Git("rm", "-rq", "--ignore-unmatch", "deep")
			r.Git("commit", "--quiet", "--amend", "--message=Rewritten")
			r.Git("update-ref", "-d", "refs/remotes/origin/main")
			r.Git("update-ref", "--no-deref", "-d", "refs/remotes/origin/HEAD")
			pruneEverything(r)
		}
		if _, err := repo.Try("git", "cat-file", "-e", saved.tree); err == nil {
			t.Fatal("the repository has the checkpoint's tree")
		}
		repo.Remove("new")
		save(t, repo) // lets go of the deleted pack
		restore(t, repo, saved.ID)
		expectDisk(t, repo, want)
	}
}

func TestPackedFilesAreNotCopied(t *testing.T) {
	t.Parallel()
	const size = 200_000
	repo := committed(t, files{"asset": noise(size)})
	for round := range 3 {
		pruneEverything(repo)
		repo.Write(files{"a": fmt.Sprint(round)})
		if save(t, repo); ownBytes(t, repo) > size/10 {
			t.Fatalf("the store takes %d bytes of its own after gc %d", ownBytes(t, repo), round)
		}
		if round == 1 { // so that the next gc writes another pack, and not the same again
			repo.Commit("More")
		}
	}
}

func TestAutomaticCheckpointsPushOutOnlyEachOther(t *testing.T) {
	t.Parallel()
	const size, extra = 20_000, 15
	repo := committed(t, files{"a": "1"})
	p, now := repo.Project(), testrepo.Now()
	named := must[*Checkpoint](t)(SaveNamed(p, "works", now))
	repo.Write(files{"draft": "the only copy"})
	undo := restore(t, repo, named.ID).Before
	text := must[*Checkpoint](t)(SaveText(p, "replaced", now, files{"a": "old words"}))
	repo.Write(files{"a": "about to be discarded"})
	automatic := save(t, repo)
	kept := must[*Checkpoint](t)(SaveKept(p, "before a reset", now))
	for range MaxAutomatic + extra {
		repo.Write(files{"a": noise(size)})
		save(t, repo)
	}
	all := list(t, repo)
	var oldest []string
	for _, c := range all[MaxAutomatic:] {
		oldest = append(oldest, c.ID)
	}
	if want := []string{kept.ID, text.ID, undo.ID, named.ID}; !slices.Equal(oldest, want) || kept.ID == automatic.ID {
		t.Errorf("behind the automatic ones are %v, want %v", oldest, want)
	}
	if used := ownBytes(t, repo); used > (MaxAutomatic+extra-2)*size {
		t.Errorf("the dropped ones did not give their space back: %d bytes", used)
	}
	if restore(t, repo, undo.ID); repo.Read("draft") != "the only copy" {
		t.Error("what the restore removed is gone")
	}
}

func TestDropGivesSpaceBack(t *testing.T) {
	t.Parallel()
	repo := committed(t, files{"a": "1"})
	first := save(t, repo)
	repo.Write(files{"a": noise(100_000)})
	if err := Drop(repo.Project(), save(t, repo)); err != nil || ownBytes(t, repo) > 10_000 || len(list(t, repo)) != 1 {
		t.Errorf("%v; %d bytes, %d checkpoints", err, ownBytes(t, repo), len(list(t, repo)))
	}
	if restore(t, repo, first.ID); repo.Read("a") != "1" {
		t.Error("the other checkpoint suffered")
	}
}

func TestANewWorktreeStartsWithNone(t *testing.T) {
	t.Parallel()
	repo, linked := committed(t, files{"a": "1"}), testrepo.Plain(t, nil)
	repo.Git("worktree", "add", "--quiet", "--detach", linked.Dir)
	save(t, linked)
	linked.Remove(".")
	repo.Git("worktree", "prune")
	repo.Git("worktree", "add", "--quiet", "--detach", linked.Dir)
	if all := list(t, linked); len(all) > 0 {
		t.Errorf("it has %+v", all)
	}
}

func TestAFailedSaveReturnsNoCheckpoint(t *testing.T) {
	t.Parallel()
	repo := committed(t, files{"a": "1"})
	repo.Write(files{".git/agentpack/.checkpoints.agentpack": "in the way"})
	if saved, err := Save(repo.Project(), "", testrepo.Now()); saved != nil || err == nil {
		t.Errorf("got %v, %v", saved, err)
	}
}

func TestSavedTextComesBackAlone(t *testing.T) {
	t.Parallel()
	repo := committed(t, files{".gitignore": "notes/\n", "a": "1"})
	whole, old := save(t, repo), "Use ghp_"+strings.Repeat("k3Qm9vTz1", 4)+"\r\nthen migrate\n"
	repo.Write(files{"notes/card.md": old})
	repo.Symlink("CARD.md", "notes/card.md")
	text := must[*Checkpoint](t)(SaveText(repo.Project(), "replaced", testrepo.Now(), files{"CARD.md": old}))
	repo.Write(files{"notes/card.md": "new\n", "a": "2"})
	if got := must[*Checkpoint](t)(Find(repo.Project(), LatestID)); got.ID != whole.ID {
		t.Errorf("the latest is %+v", got)
	}
	patch := must[string](t)(Diff(repo.Project(), text, false))
	if !strings.Contains(patch, "-then migrate\n+new") || strings.Count(patch, "diff --git") != 1 {
		t.Errorf("the diff is\n%s", patch)
	}
	before := disk(t, repo)
	undo := restore(t, repo, text.ID).Before
	if repo.Read("CARD.md") != old || repo.Read("a") != "2" {
		t.Errorf("the work tree: %q", disk(t, repo))
	}
	restore(t, repo, undo.ID)
	expectDisk(t, repo, before)
}
