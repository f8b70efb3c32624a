package checkpoint

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/testrepo"
)

func TestUndoBringsPermissionsBack(t *testing.T) {
	t.Parallel()
	repo := committed(t, files{"tool": "1", "swapped": "1"})
	saved := save(t, repo)
	repo.Write(files{"tool": "2", "mine/deep/plan": "2", "shared": "2"})
	repo.Remove("swapped")
	repo.Write(files{"swapped/x": "2"})
	want := map[string]fs.FileMode{
		"tool": 0o714, "mine": 0o700, "mine/deep": 0o770 | fs.ModeSetgid, "mine/deep/plan": 0o400, "shared": 0o666,
		"swapped": 0o750,
	}
	for name, mode := range want {
		chmod(t, repo, name, mode)
	}
	restore(t, repo, restore(t, repo, saved.ID).Before.ID)
	for name, mode := range want {
		if got := permissions(must[fs.FileInfo](t)(os.Stat(repo.Path(name)))); got != mode {
			t.Errorf("%s has %v, want %v", name, got, mode)
		}
	}
}

func TestUndoTakesBackWhatNoSaveWouldHold(t *testing.T) {
	t.Parallel()
	token := "ghp_" + strings.Repeat("k3Qm9vTz1", 4)
	repo := committed(t, files{"settings": token, "out/built": "1", testrepo.Decisions: "## One\n"})
	roundTrip(t, repo, func() {
		repo.Git("rm", "-rq", "settings", "out", testrepo.Decisions)
		repo.Commit("Later")
		repo.Write(files{"settings": "plain", ".git/info/exclude": "out/\n"})
	})
}

func TestDecisionFilesStayWhileABranchsCardGoesBack(t *testing.T) {
	t.Parallel()
	const card = "docs/handoff/tasks/tides.md"
	for settings, dir := range map[string]string{
		"team = true\n":                     "docs/handoff/decisions/",
		"[decisions]\npath = \"doc/adr\"\n": "doc/adr/",
		"":                                  "app/docs/handoff/decisions/",
	} {
		first, second := dir+"2027-01-01-use-utc.md", dir+"2027-01-02-use-metres.md"
		repo := committed(t, files{".agentpack.toml": settings, first: "# UTC\n", card: "old"})
		saved := save(t, repo)
		repo.Write(files{first: "# UTC\nSuperseded\n", second: "# Metres\n", card: "new"})
		restore(t, repo, saved.ID)
		if got := repo.Read(first) + repo.Read(second) + repo.Read(card); got != "# UTC\nSuperseded\n# Metres\nold" {
			t.Errorf("with %q: %q", settings, got)
		}
	}
}

// Each edit comes after the present was saved, and before the file's turn.
func TestAnEditDuringARestoreStays(t *testing.T) {
	t.Parallel()
	repo := committed(t, files{"rewritten": "1", "removed": "1", "chmodded": "1", "open": "1"})
	w := &workTree{Project: repo.Project(), drafts: t.TempDir(), saved: map[string]fs.FileMode{}}
	entry := func(name string) git.TreeEntry {
		w.saved[name] = permissions(must[fs.FileInfo](t)(os.Stat(repo.Path(name))))
		return git.TreeEntry{Path: name, Mode: git.ModeFile, Object: repo.Git("rev-parse", "HEAD:"+name)}
	}
	rewritten, removed, chmodded, open := entry("rewritten"), entry("removed"), entry("chmodded"), entry("open")
	repo.Write(files{"rewritten": "2", "removed": "2", "created": "2"})
	chmod(t, repo, "chmodded", 0o400)
	before := disk(t, repo)
	for i, err := range []error{
		w.write(git.TreeChange{Old: rewritten, New: rewritten}, strings.NewReader("old")),
		w.write(git.TreeChange{New: git.TreeEntry{Path: "created", Mode: git.ModeFile}}, strings.NewReader("old")),
		w.remove(removed),
		w.remove(chmodded),
	} {
		if !errors.Is(err, errEdited) {
			t.Errorf("change %d: %v", i, err)
		}
	}
	expectDisk(t, repo, before)

	file := must[*os.File](t)(os.OpenFile(repo.Path("open"), os.O_WRONLY|os.O_APPEND, 0))
	removeErr := w.remove(open)
	_, writeErr := file.WriteString(" late")
	late := w.lateEdits()
	if err := errors.Join(removeErr, writeErr, file.Close()); err != nil || len(late) != 1 || late[0].Text != "1 late" {
		t.Errorf("got %+v, %v", late, err)
	}
}

func TestTheLogOfANestedPackIsKept(t *testing.T) {
	t.Parallel()
	const log = "app/" + testrepo.Decisions
	repo := committed(t, files{log: "## One\n"})
	saved := save(t, repo)
	repo.Append(log, "## Two\n")
	if restore(t, repo, saved.ID); repo.Read(log) != "## One\n## Two\n" {
		t.Errorf("the log holds %q", repo.Read(log))
	}
}

func TestNestedRepositoriesAreLeftAlone(t *testing.T) {
	t.Parallel()
	repo := committed(t, files{"lib/a": "1", "lib/b": "1"})
	saved := save(t, repo)
	repo.Git("rm", "-rq", "lib")
	repo.Write(files{"lib/a": "theirs"})
	repo.Git("-C", "lib", "init", "--quiet")
	repo.Git("-C", "lib", "commit", "--quiet", "--allow-empty", "--message=Theirs")
	repo.Commit("Make lib a submodule")
	restore(t, repo, saved.ID)
	expectDisk(t, repo, files{"lib/a": "executable=false theirs"})
}

func TestUndoReachesIntoAFolderThatBecameARepository(t *testing.T) {
	t.Parallel()
	repo := committed(t, files{"lib/old.c": "1"})
	saved := save(t, repo)
	repo.Write(files{"lib/new.c": "mine"})
	repo.Git("init", "-q", "lib")
	restore(t, repo, restore(t, repo, saved.ID).Before.ID)
	if got := repo.Read("lib/new.c"); got != "mine" {
		t.Errorf("got %q", got)
	}
}

func TestDecisionsAreNeverTakenOut(t *testing.T) {
	t.Parallel()
	const archive = "docs/handoff/DECISIONS-2026.md"
	repo := committed(t, files{"a": "1"})
	before := save(t, repo)
	repo.Write(files{testrepo.Decisions: "## One\n", testrepo.State: "old"})
	saved := save(t, repo)
	repo.Write(files{testrepo.Decisions: "## Two\n", archive: "## One\n", testrepo.State: "new"})
	restore(t, repo, saved.ID)
	if repo.Read(testrepo.State) != "old" {
		t.Error("the card did not go back with the work")
	}
	restore(t, repo, before.ID)
	if got := repo.Read(archive) + repo.Read(testrepo.Decisions); got != "## One\n## Two\n" {
		t.Errorf("the log holds %q", got)
	}
	for _, lose := range []func(){
		func() { repo.Remove(testrepo.Decisions) },
		func() { repo.Write(files{testrepo.Decisions: ""}) },
	} {
		lose()
		if restore(t, repo, saved.ID); repo.Read(testrepo.Decisions) != "## One\n" {
			t.Error("a lost log did not come back")
		}
	}
}
