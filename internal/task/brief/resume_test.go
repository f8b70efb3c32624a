package brief_test

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/task"
	"github.com/agentpack/agentpack/internal/task/brief"
	"github.com/agentpack/agentpack/internal/testrepo"
)

type files = testrepo.Files

func options(test string, settings ...edit.Setting) task.Options {
	return task.Options{Test: test, NoTest: test == "", Settings: settings, Timeout: time.Minute, Output: io.Discard,
		Now: testrepo.Now}
}

func handOver(t *testing.T, repo *testrepo.Repo, test string, settings ...edit.Setting) *task.Outcome {
	t.Helper()
	outcome, err := task.Run(repo.Project(), options(test, settings...))
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func verify(t *testing.T, repo *testrepo.Repo) *brief.Report {
	t.Helper()
	report, err := brief.Read(repo.Project(), "")
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// expect checks each drift's kind and paths, and returns the brief.
func expect(t *testing.T, repo *testrepo.Repo, want string) string {
	t.Helper()
	report := verify(t, repo)
	var got []string
	for _, drift := range report.Drift {
		got = append(got, strings.Join(append([]string{string(drift.Kind)}, drift.Paths...), " "))
	}
	text := report.Brief(brief.ForChat)
	if strings.Join(got, "; ") != want {
		t.Errorf("got  %s\nwant %s\n%s", strings.Join(got, "; "), want, text)
	}
	return text
}

// inOrder checks that text holds each part after the one before, and none that starts with "!".
func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if unwanted, ok := strings.CutPrefix(part, "!"); ok {
			found = !strings.Contains(text, unwanted)
		} else {
			_, rest, found = strings.Cut(rest, part)
		}
		if !found {
			t.Fatalf("want %q in:\n%s", part, text)
		}
	}
}

func TestCutOffWithNoHandoff(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(files{"model/sun.go": "sun\n", "model/kept.go": "kept\n"})
	handOver(t, repo, "test -d .", edit.Adding(pack.DoNotRedo, "the solar term"), edit.ForField(pack.RuledOut,
		"the clock"), edit.ForSection(pack.TaskRules, "keep the API of a[0] and `\\*`"))
	repo.Commit("Store the card's work")
	expect(t, repo, "")

	repo.Write(files{"model/moon.go": "moon\n"})
	repo.Commit("Begin the moon")
	repo.Write(files{"model/sun.go": "again\n", "scratch.go": "x", "README.md": "x"})
	repo.Remove("Makefile")
	text := expect(t, repo, "changed Makefile model/moon.go model/sun.go scratch.go; commits; evidence-stale")
	inOrder(t, text, "predict spring tides", "no new handoff", "The pack is", "standard library only",
		"keep the API of a[0] and `\\*`", "Not doing: storm surges",
		"Where the work stopped", "Now: branch `main`", "Begin the moon", "possibly half done",
		"`Makefile`: deleted, uncommitted", "`scratch.go`: added, untracked", "`model/moon.go`: added, committed",
		"as of the handoff",
		"lunar term. [recheck: `model/moon.go`", "the solar term", "the clock", "Store heights in millimetres",
		"Drift: 4 files", "no drift: `README.md`",
		"five lines", "go-ahead", "!Store the card's work", "!Store heights in metres", "!<!--")
	inOrder(t, verify(t, repo).Brief(brief.ForHook), "five lines", "!go-ahead")
}

func TestClaimsOnChangedFilesAreFlagged(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(files{"lost.go": "x"})
	settings := []edit.Setting{edit.ForField(pack.Symptom, "index.ts hangs")}
	for _, done := range []string{"web/index.ts parses", "api/index.ts parses", "the build works", "`build` works",
		"lost.go is whole", "not.lost.go is here"} {
		settings = append(settings, edit.Adding(pack.DoNotRedo, done))
	}
	handOver(t, repo, "test -d .", settings...)
	repo.Write(files{"src/web/index.ts": "x", "build": "x"})
	repo.Remove("lost.go")
	inOrder(t, verify(t, repo).Brief(brief.ForChat), "index.ts hangs [recheck: `src/web/index.ts` changed",
		"web/index.ts parses [recheck",
		"api/index.ts parses\n", "the build works\n", "`build` works [recheck",
		"lost.go is whole [recheck: the work on `lost.go` is missing", "not.lost.go is here\n")

	repo.Remove("build")
	repo.Remove("src/web/index.ts")
	inOrder(t, verify(t, repo).Short(), "`test -d .` last passed on other code")
}

func TestSquashedAndCloned(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Git("switch", "--quiet", "--create", "topic")
	repo.Write(files{"a.go": "a\n"})
	repo.Commit("A")
	repo.Write(files{"b.go": "b\n"})
	handOver(t, repo, "test -d .")
	inOrder(t, repo.Read(testrepo.State), "`a.go` (added)", "`b.go` (added)")
	repo.Commit("B")
	repo.Git("switch", "--quiet", "main")
	repo.Git("merge", "--quiet", "--squash", "topic")
	repo.Commit("Squashed")
	repo.Git("branch", "--quiet", "-D", "topic")
	inOrder(t, expect(t, repo.Clone(), ""), "Verified by content", "written on `topic`", "is not in this clone")
	expect(t, repo.Clone("--depth=1", "--config", "core.autocrlf=true"), "")

	repo.Write(files{"a.go": "later\n", "c.go": "c\n"})
	repo.Commit("Later")
	inOrder(t, expect(t, repo.Clone(), "changed a.go c.go; commits; evidence-stale"), "Later", "!Squashed")
	inOrder(t, expect(t, repo.Clone("--depth=1"), "changed a.go; changed; evidence-stale"), "git fetch --unshallow")
}

func TestWorkThatWasNeverPushed(t *testing.T) {
	t.Parallel()
	origin := testrepo.Pack(t, "en")
	repo := origin.Clone()
	if !handOver(t, repo, "").Workspace.Pushed {
		t.Error("a fresh clone is pushed")
	}
	repo.Write(files{"committed.go": "c\n"})
	repo.Commit("Local")
	repo.Write(files{"untracked.go": "u\n", "Makefile": "edited\n"})
	handOver(t, repo, "test -d .")
	inOrder(t, repo.Read(testrepo.State), "Pushed: no (1 commit to push)", "Uncommitted: 2 files")
	origin.Write(files{testrepo.State: repo.Read(testrepo.State)})
	origin.Commit("Only the card")
	inOrder(t, expect(t, origin.Clone(), "missing Makefile committed.go untracked.go; evidence-stale"),
		"never committed and pushed")

	for i := range 1000 {
		repo.Write(files{fmt.Sprintf("gen/%03d.go", i): "x"})
	}
	handOver(t, repo, "")
	origin.Write(files{testrepo.State: repo.Read(testrepo.State)})
	inOrder(t, verify(t, origin).Brief(brief.ForChat), "`gen/000.go`", "is missing here", "cannot all be named")
}

func TestLinkedWorktreesKeepToThemselves(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	linked := *repo
	linked.Dir = filepath.Join(repo.Dir, "trees", "other")
	repo.Git("worktree", "add", "--quiet", linked.Dir)
	handOver(t, repo, "test -d .")
	linked.Write(files{"a.go": "a"})
	handOver(t, &linked, "test -d .")
	expect(t, &linked, "")
	linked.Write(files{"a.go": "b"})
	expect(t, &linked, "changed a.go; evidence-stale")
	inOrder(t, expect(t, repo, ""), "branch `main`", "!a.go")
}

func TestOtherPlacesForAPack(t *testing.T) {
	t.Parallel()
	inner := testrepo.New(t, files{"outside.go": "x"})
	for name, text := range testrepo.PackFiles(t, "en") {
		inner.Write(files{"app/" + name: text})
	}
	inner.Commit("Start")
	inner.Dir = inner.Path("app")
	for prefix, repo := range map[string]*testrepo.Repo{"app/": inner, "": testrepo.Plain(t, testrepo.PackFiles(t,
		"en")), "./": testrepo.New(t, testrepo.PackFiles(t, "en"))} {
		handOver(t, repo, "test -d .")
		inner.Append("../outside.go", "more")
		expect(t, repo, "")
		repo.Write(files{"go.mod": "changed"})
		expect(t, repo, "changed "+strings.TrimPrefix(prefix, "./")+"go.mod; evidence-stale")
	}
}

func TestCardWrittenWithoutTheTool(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		act  func(*testrepo.Repo)
		want string
	}{
		"as committed": {func(*testrepo.Repo) {}, ""},
		"an edit": {func(r *testrepo.Repo) { r.Append("model/level.go", "x") },
			"changed model/level.go; evidence-stale"},
		"a commit": {func(r *testrepo.Repo) { r.Append("model/level.go", "x"); r.Commit("More") },
			"changed model/level.go; commits; evidence-stale"},
		"only a new time": {func(r *testrepo.Repo) {
			r.Append("model/level.go", "x")
			r.Replace(testrepo.State, "16:05", "16:30")
			r.Commit("More")
		}, "changed model/level.go; commits; evidence-stale"},
		"another branch": {func(r *testrepo.Repo) { r.Git("switch", "--quiet", "--create", "other") }, "branch"},
		"CI's checkout":  {func(r *testrepo.Repo) { r.Git("switch", "--quiet", "--detach") }, ""},
		"no Workspace":   {func(r *testrepo.Repo) { r.Replace(testrepo.State, "`main`", "None yet") }, "unverifiable"},
		"a lost base": {func(r *testrepo.Repo) {
			r.Replace(testrepo.State, "- Pushed",
				"- Base commit: 1234abc\n- Pushed")
		}, "missing"},
		"pending, absent": {func(r *testrepo.Repo) {
			r.Replace(testrepo.State, "Uncommitted: none",
				"Uncommitted: `a.go`")
		}, "missing a.go; evidence-stale"},
		"pending, and one more": {func(r *testrepo.Repo) {
			r.Replace(testrepo.State, "Uncommitted: none", "Uncommitted: a.go")
			r.Write(files{"a.go": "a", "b.go": "b"})
		}, "changed b.go; evidence-stale"},
		"pending, then committed": {func(r *testrepo.Repo) {
			r.Replace(testrepo.State, "Uncommitted: none", "Uncommitted: yes\n- Base commit: "+r.Git("rev-parse",
				"--short", "HEAD"))
			r.Append("model/level.go", "x")
			r.Commit("Both")
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			repo := testrepo.Pack(t, "en")
			c.act(repo)
			expect(t, repo, c.want)
		})
	}
	repo := testrepo.Pack(t, "zh")
	expect(t, repo, "")
	repo.Commit("Later")
	expect(t, repo.Clone("--depth=1"), "unverifiable")
}

func TestCardTakenOverByHand(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	handOver(t, repo, "test -d .")
	was := git.ShortID(repo.Git("rev-parse", "HEAD"))
	repo.Write(files{"a.go": "a"})
	repo.Commit("Work")
	repo.Replace(testrepo.State, "2027-01-02 12:00", "2027-01-02 12:30")
	expect(t, repo, "changed a.go; evidence-stale")
	repo.Replace(testrepo.State, "`"+was, "`"+repo.Git("rev-parse", "HEAD"))
	inOrder(t, expect(t, repo, ""), "Workspace fields only")
}

func TestCardBehindASymlink(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(files{"state.txt": repo.Read(testrepo.State)})
	repo.Symlink(testrepo.State, "../../state.txt")
	handOver(t, repo, "test -d .")
	expect(t, repo, "")
	inOrder(t, repo.Read("state.txt"), "Fingerprint")
}

func TestNothingToVerify(t *testing.T) {
	t.Parallel()
	blanks := "# Current state (updated <time>)\n\n## Goal\n\n- Doing: <goal>\n\n" +
		"## Workspace\n\n- Branch: `<branch>`\n\n## Next steps\n\n1. <step>\n"
	for _, text := range []string{"", blanks} {
		inOrder(t, expect(t, testrepo.Plain(t, files{testrepo.State: text}), ""), "No task is open", "!<step>")
	}
	inOrder(t, expect(t, testrepo.Plain(t, files{testrepo.State: "## Goal\n\xff\xfe"}), "no-card"), "not UTF-8")
	inOrder(t, expect(t, testrepo.New(t, files{"a.go": "a"}), "no-card"), "no card", "Uncommitted: `a.go`",
		"agentpack init")
	repo := testrepo.Plain(t, files{testrepo.State: "\xff\xfe#\x00"})
	if _, err := task.Run(repo.Project(), options("true")); err == nil || repo.Read(testrepo.State) != "\xff\xfe#\x00" {
		t.Errorf("a corrupt card was written to: %v", err)
	}
}

func TestKnownFailureOrNew(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(files{".gitignore": "test.sh\n"})
	const a, b = "echo '--- FAIL: TestA (0s)';", "echo '--- FAIL: TestB (0s)';"
	for _, c := range [][3]string{ // at the handoff, now, and what the brief says
		{a + b + "exit 1", a + "exit 1", "Known failure"},
		{a + "exit 1", b + "exit 1", "New failure"},
		{"exit 3", "exit 3", "Known failure"},
		{"exit 3", "exit 4", "New failure"},
		{"exit 3", "true", "The failure that the card records is gone"},
		{"true", a + "exit 1", "New failure"},
		{"true", "echo '--- FAIL: TestFlaky (0s)'; exit 1", "Known failure"},
	} {
		repo.Write(files{"test.sh": c[0]})
		handOver(t, repo, "true\nsh 'test.sh'", edit.ForField(pack.Symptom, "TestFlaky and TestAll fail"))
		repo.Write(files{"test.sh": c[1]})
		report := verify(t, repo)
		if err := report.Run(io.Discard, time.Minute); err != nil || report.Verified() == (c[2] == "New failure") {
			t.Errorf("%q: %v, with drift %v", c, err, report.Drift)
		}
		inOrder(t, report.Brief(brief.ForChat), c[2])
	}
}

func TestMergeConflict(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Git("branch", "topic")
	for _, branch := range []string{"topic", "main"} {
		repo.Git("switch", "--quiet", branch)
		repo.Write(files{branch + ".go": branch})
		handOver(t, repo, "test -d .", edit.ForSection(pack.NextSteps, "finish "+branch), edit.Adding(pack.DoNotRedo,
			"began "+branch))
		repo.Commit(branch)
	}
	if _, err := repo.Try("git", "merge", "topic"); err == nil {
		t.Fatal("the cards did not conflict")
	}
	inOrder(t, expect(t, repo, "conflict "+testrepo.State+"; changed topic.go; evidence-stale"), "finish main",
		"!finish topic", "!<<<")
	if len(handOver(t, repo, "test -d .").Settled) == 0 {
		t.Error("the conflict was not noticed")
	}
	text := repo.Read(testrepo.State)
	inOrder(t, text, "finish main", "began main", "!finish topic", "!<<<", "!===")
	if strings.Count(text, "ingerprint:") != 2 || strings.Count(text, "Branch:") != 1 {
		t.Errorf("a field is there twice:\n%s", text)
	}
	repo.Commit("Merge")
	expect(t, repo, "")
}

func TestSamePlanIsNoticed(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	for i, c := range []struct {
		work, plan string
		want       bool
	}{{"1", "", true}, {"1", "", false}, {"2", "lunar", false}, {"3", "", true}} {
		repo.Write(files{"a.go": c.work})
		repo.Replace(testrepo.State, c.plan, strings.ToUpper(c.plan)) // by hand, before the handoff
		if got := handOver(t, repo, "").SamePlan; got != c.want {
			t.Errorf("handoff %d: got %v", i, got)
		}
	}
}

func TestOnlyAPersonsNotesAreLeftOver(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(files{"a\u202e.go": "listed under an escaped name"})
	if got := handOver(t, repo, "").LeftoverNotes(); !slices.Equal(got, []string{"model/level.go"}) {
		t.Errorf("got %q", got)
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	var writers sync.WaitGroup
	for i := range 8 {
		p := repo.Project()
		writers.Go(func() {
			if _, err := task.Run(p, options("", edit.Adding(pack.DoNotRedo, fmt.Sprint("part ", i)))); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if got := strings.Count(expect(t, repo, ""), "- part "); got != 8 {
		t.Errorf("%d of 8 are left", got)
	}
}

func TestBriefFitsAndStaysSafe(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "zh")
	handOver(t, repo, "test -d .", edit.Adding(pack.DoNotRedo, "短短一句"))
	long := strings.Repeat("- 很长的一行\x1b[2J postgres://app:k3Qm9vTz@db.example.net/app\n", 800)
	key := "```\n-----BEGIN RSA " + "PRIVATE KEY-----\n" + strings.Repeat("k3Qm9vTz", 8) + "\n```\n"
	repo.Replace(testrepo.Agents, "## 硬约束\n", "## 硬约束\n"+key+long)
	repo.Replace(testrepo.State, "## 下一步\n", "## 下一步\n"+long)
	repo.Replace(testrepo.State, "本轮要完成：", "本轮要完成："+strings.Repeat("长", 20_000))
	for i := range 300 {
		repo.Write(files{fmt.Sprintf("gen/%03d.js", i): "x"})
		repo.Append(testrepo.Decisions, fmt.Sprintf("\n## 2026-12-22 决定 %d\n- 选择：甲\n", i))
	}
	report := verify(t, repo)
	text := report.Brief(brief.ForChat)
	if len(text) > brief.MaxBytes || len(text) < brief.MaxBytes*9/10 || !utf8.ValidString(text) ||
		strings.Count(report.Short(), "\n") != 4 {
		t.Errorf("the brief has %d bytes, and the short one is:\n%s", len(text), report.Short())
	}
	inOrder(t, text, "其余见 `AGENTS.md`", "300 个文件", "gen/000.js", "短短一句", "决定 299", "五行", "!k3Qm9vTz", "!\x1b")
}
