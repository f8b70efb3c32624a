package fingerprint

import (
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func take(t *testing.T, repo *testrepo.Repo) *Snapshot {
	t.Helper()
	s, err := Take(repo.Project())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func started(t *testing.T) *testrepo.Repo {
	t.Helper()
	repo := testrepo.New(t, testrepo.Files{"a.go": "a\n", "b.go": "b\n", "c.go": "c\n", "README.md": "hi\n",
		".gitignore": "out/\n"})
	repo.Commit("Start")
	return repo
}

// recorded goes through the stored form, as a card does.
func recorded(t *testing.T, repo *testrepo.Repo, shared string) Record {
	t.Helper()
	record, err := take(t, repo).Record(shared)
	if err != nil {
		t.Fatal(err)
	}
	parsed, ok := ParseRecord(record.String())
	if !ok || len(record.String()) > 1100 {
		t.Fatalf("the record is unreadable or long: %s", record)
	}
	return parsed
}

func expectChanges(t *testing.T, repo *testrepo.Repo, record Record, names []string, want string) {
	t.Helper()
	s := take(t, repo)
	difference := s.Diff(record, names, s.Status.Head)
	var got []string
	for _, change := range difference.Changes {
		got = append(got, fmt.Sprint(change.Path, " ", change.Kind, map[bool]string{true: " undone"}[change.Undone]))
	}
	if difference.Unnamed > 0 {
		got = append(got, fmt.Sprint(difference.Unnamed, " unnamed"))
	}
	if !difference.Exact {
		got = append(got, "inexact")
	}
	if strings.Join(got, ", ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, ", "), want)
	}
}

func TestSameWorkSameSum(t *testing.T) {
	t.Parallel()
	repo := started(t)
	first := take(t, repo).Work
	repo.Write(testrepo.Files{"a.go": "a\nmore\n", "新 \"x\"\n[1].go": "new\n", "-n": "dash\n"})
	repo.Remove("b.go")
	repo.Write(testrepo.Files{"b.go/inner.go": "a folder now\n"})
	repo.Symlink("link.go", "a.go")
	want := take(t, repo).Work
	if want == first {
		t.Fatal("the edits went unseen")
	}
	check := func(when string, repo *testrepo.Repo) {
		if got := take(t, repo).Work; got != want {
			t.Errorf("%s: %s, want %s", when, got, want)
		}
	}
	repo.Git("add", "--all")
	check("staged", repo)
	repo.Commit("Work")
	check("committed", repo)
	repo.Git("rm", "--quiet", "--cached", "c.go")
	check("taken out of the index", repo)
	repo.Write(testrepo.Files{"out/x": "ignored", "README.md": "edited", testrepo.State: "card"})
	check("with files that are not work", repo)

	windows := repo.Clone("--config", "core.autocrlf=true")
	check("with autocrlf", windows)
	windows.Git("reset", "--quiet", "HEAD~")
	check("uncommitted with autocrlf", windows)
	repo.Remove(".git")
	repo.Remove("out")
	check("outside git", repo)
}

func TestFileCommittedWithCRLF(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{"run.bat": "one\r\n"})
	repo.Commit("Start")
	repo.Git("config", "core.autocrlf", "true")
	repo.Append("run.bat", "two\r\n")
	before := take(t, repo).Work
	repo.Commit("Work")
	if after := take(t, repo).Work; after != before {
		t.Errorf("committing changed %s to %s", before, after)
	}
}

func TestSwappedContentsDiffer(t *testing.T) {
	t.Parallel()
	repo := started(t)
	before := take(t, repo).Work
	repo.Write(testrepo.Files{"a.go": "b\n", "b.go": "a\n"})
	if take(t, repo).Work == before {
		t.Error("the swap went unseen")
	}
}

// Cards written by this version must stay verifiable by later ones.
func TestStoredFormIsFixed(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{"a.go": "a\n"})
	if got, want := recorded(t, repo, "").String(), "v2:a1249c2447b4ab62,m:j0sudHiYGSI"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNamesExactlyWhatChanged(t *testing.T) {
	t.Parallel()
	repo := started(t)
	shared := repo.Git("rev-parse", "HEAD")
	pushed := repo.Clone()
	repo.Write(testrepo.Files{"a.go": "committed\n"})
	repo.Commit("Work")
	repo.Write(testrepo.Files{"b.go": "edited\n", "new.go": "new\n", "other.go": "other\n"})
	record := recorded(t, repo, shared)

	expectChanges(t, repo, record, nil, "")
	expectChanges(t, pushed, record, []string{"new.go"},
		"a.go modified undone, b.go modified undone, new.go deleted undone, 1 unnamed")
	repo.Write(testrepo.Files{"new.go": "edited again\n", "later.go": "later\n"})
	repo.Remove("c.go")
	want := "c.go deleted, later.go added, new.go modified"
	expectChanges(t, repo, record, nil, want)
	repo.Git("reset", "--quiet", shared)
	repo.Commit("Squashed")
	expectChanges(t, repo.Clone(), record, nil, want)
	expectChanges(t, repo.Clone("--depth=1"), record, nil, "new.go modified, inexact")
}

func chmod(t *testing.T, repo *testrepo.Repo, name string, mode os.FileMode) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("files have no executable bit here")
	}
	if err := os.Chmod(repo.Path(name), mode); err != nil {
		t.Fatal(err)
	}
}

func TestExecutableBit(t *testing.T) {
	t.Parallel()
	repo := started(t)
	repo.Write(testrepo.Files{"run.sh": "run\n"})
	chmod(t, repo, "run.sh", 0o755)
	record := recorded(t, repo, repo.Git("rev-parse", "HEAD"))
	repo.Commit("Script")
	expectChanges(t, repo.Clone(), record, nil, "")
	chmod(t, repo, "run.sh", 0o644)
	chmod(t, repo, "a.go", 0o755)
	expectChanges(t, repo, record, nil, "a.go modified, run.sh modified")

	// As on a disk that calls every file executable.
	repo.Git("config", "core.fileMode", "false")
	expectChanges(t, repo, record, nil, "")
	repo.Write(testrepo.Files{"new.go": "new\n"})
	chmod(t, repo, "new.go", 0o777)
	record = recorded(t, repo, "")
	repo.Commit("New")
	expectChanges(t, repo.Clone(), record, nil, "")
}

func TestRecordOfVersionOneIgnoresModes(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{"a.go": "a\n"})
	chmod(t, repo, "a.go", 0o755)
	record, _ := ParseRecord("v1:a1249c2447b4ab62,m:j0sudHiYGSI")
	expectChanges(t, repo, record, nil, "")
	repo.Append("a.go", "more\n")
	expectChanges(t, repo, record, nil, "a.go modified")
}

func TestManyUncommittedFiles(t *testing.T) {
	t.Parallel()
	repo := started(t)
	for i := range 2 * maxValues {
		repo.Write(testrepo.Files{fmt.Sprintf("gen/%d.go", i): fmt.Sprint(i)})
	}
	record := recorded(t, repo, repo.Git("rev-parse", "HEAD"))
	repo.Write(testrepo.Files{"gen/7.go": "edited", "later.go": "later"})
	repo.Remove("a.go")
	got := Paths(take(t, repo).Diff(record, nil, "").Changes)
	for _, name := range []string{"a.go", "gen/7.go", "later.go"} {
		if !slices.Contains(got, name) || len(got) > 15 {
			t.Errorf("want %s and only a few others in %q", name, got)
		}
	}
}

func TestSubmodulesAndInnerWorktrees(t *testing.T) {
	t.Parallel()
	repo, library := started(t), started(t)
	repo.Git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", library.Dir, "lib")
	record := recorded(t, repo, "")
	repo.Commit("Add the library")
	repo.Git("worktree", "add", "--quiet", "trees/other")
	expectChanges(t, repo, record, nil, "")
	repo.Write(testrepo.Files{"lib/a.go": "edited inside"})
	expectChanges(t, repo, record, nil, "lib modified")
}

func TestWorkThatIsCommittedAsItStands(t *testing.T) {
	t.Parallel()
	repo := testrepo.Plain(t, testrepo.Files{"lib/a.go": "a", "local.conf": "mine"})
	repo.Git("init", "--quiet", "--object-format=sha256")
	for _, work := range []func(){
		func() { repo.Symlink("link", "lib") },
		func() {
			repo.Git("rm", "--cached", "local.conf")
			repo.Write(testrepo.Files{".gitignore": "local.conf\n"})
		},
		func() { repo.Remove("lib"); repo.Write(testrepo.Files{"src/a.go": "a"}); repo.Symlink("lib", "src") },
	} {
		work()
		record := recorded(t, repo, "")
		repo.Commit("Work")
		expectChanges(t, repo, record, nil, "")
	}
}

func TestAChangeStagedOutsideASparseCheckout(t *testing.T) {
	t.Parallel()
	repo := started(t)
	repo.Git("switch", "--quiet", "--create", "topic")
	repo.Write(testrepo.Files{"far/d.go": "d"})
	repo.Commit("Far")
	repo.Git("switch", "--quiet", "main")
	repo.Git("sparse-checkout", "set", "near")
	repo.Git("merge", "--squash", "topic")
	record := recorded(t, repo, "")
	repo.Commit("Squashed")
	expectChanges(t, repo, record, nil, "")
}

func TestFilesThatStatusDoesNotWatch(t *testing.T) {
	t.Parallel()
	repo := started(t)
	record := recorded(t, repo, "")
	repo.Git("update-index", "--assume-unchanged", "a.go")
	repo.Git("update-index", "--skip-worktree", "b.go", "c.go")
	repo.Remove("c.go") // as a sparse checkout does
	expectChanges(t, repo, record, nil, "")
	repo.Write(testrepo.Files{"a.go": "edited", "b.go": "edited"})
	expectChanges(t, repo, record, nil, "a.go modified, b.go modified")
}

func TestPackInSubfolderAndNoWrite(t *testing.T) {
	t.Parallel()
	repo := started(t)
	repo.Write(testrepo.Files{"app/" + testrepo.State: "card", "app/x.go": "x", "a.go": "outside"})
	stored := func() string { return repo.Git("count-objects") + repo.Read(".git/index") }
	before := stored()
	inner := *repo
	inner.Dir = repo.Path("app")
	if got := Paths(take(t, &inner).Uncommitted()); !slices.Equal(got, []string{"app/x.go"}) || stored() != before {
		t.Errorf("uncommitted: %q; the repository was written: %v", got, stored() != before)
	}
}

func TestHugeUntrackedFileIsKnownBySize(t *testing.T) {
	t.Parallel()
	repo := started(t)
	repo.Write(testrepo.Files{"data.bin": ""})
	var sums []Sum
	for _, size := range []int64{64 << 30, 65 << 30} { // sparse, and far too large to read in a test
		if err := os.Truncate(repo.Path("data.bin"), size); err != nil {
			t.Skip(err)
		}
		sums = append(sums, take(t, repo).Work)
	}
	if sums[0] == sums[1] {
		t.Error("the growth went unseen")
	}
}

// Whatever the two states, a comparison that claims to be exact is.
func TestCompareProperty(t *testing.T) {
	t.Parallel()
	p := testrepo.Plain(t, nil).Project()
	snapshot := func(files map[string]content) *Snapshot {
		s := &Snapshot{scope: scopeOf(p), Status: &git.WorkStatus{}, dirty: versions{}}
		for name, c := range files {
			s.dirty[name] = version{content: c}
		}
		s.addUp()
		return s
	}
	seeded.Check(t, func(t *rapid.T) {
		then := map[string]content{}
		for i := range rapid.IntRange(0, 2*maxValues).Draw(t, "files") {
			then[fmt.Sprint("f", i)] = 1
		}
		now, names := maps.Clone(then), slices.Collect(maps.Keys(then))
		var want []string
		for i, c := range rapid.MapOfN(rapid.IntRange(0, 2*maxValues), rapid.Uint32Range(0, 3), 0, 6).Draw(t, "edits") {
			if name := fmt.Sprint("f", i); content(c) != then[name] {
				now[name], want = content(c), append(want, name)
			}
		}
		slices.Sort(want)
		record, _ := snapshot(then).Record("")
		record, _ = ParseRecord(record.String())
		difference := snapshot(now).Diff(record, names, "")
		mustBeExact := len(then) <= maxValues
		if got := Paths(difference.Changes); mustBeExact && !difference.Exact || difference.Exact &&
			!slices.Equal(got, want) {
			t.Fatalf("got %v (exact: %v), want %v", got, difference.Exact, want)
		}
	})
}

func FuzzParseRecord(f *testing.F) {
	for _, seed := range []string{"v1:0000000000000001", "v1:0000000000000001@0123456789ab,m:AAAAAAAAAAE", "v2:1",
		"v1:0000000000000001@--output=xyz", "v1:0000000000000001,b:"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		record, ok := ParseRecord(text)
		if again, _ := ParseRecord(record.String()); ok &&
			(again.String() != record.String() || strings.Contains(record.anchor, "-")) {
			t.Errorf("%q was read as %s", text, record)
		}
	})
}
