package task

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/task/checkpoint"
	"github.com/agentpack/agentpack/internal/task/replaced"
	"github.com/agentpack/agentpack/internal/task/tasklist"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

type files = testrepo.Files

// try runs a command with `--set` arguments. An empty test is --no-test.
func try(repo *testrepo.Repo, action Action, test string, sets ...string) (*Outcome, error) {
	options := Options{
		Action: action, By: "kim", Test: test, NoTest: test == "", Timeout: time.Minute, Output: io.Discard,
		Now: func() time.Time { return repo.Clock },
	}
	for _, set := range sets {
		setting, err := edit.ParseSetting(set)
		if err != nil {
			return nil, err
		}
		options.Settings = append(options.Settings, setting)
	}
	return Run(repo.Project(), options)
}

func run(t *testing.T, repo *testrepo.Repo, action Action, test string, sets ...string) *Outcome {
	t.Helper()
	outcome, err := try(repo, action, test, sets...)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// expect wants each part in text, or with "!" not in it.
func expect(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if unwanted, ok := strings.CutPrefix(part, "!"); ok == strings.Contains(text, unwanted) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func expectRefusal(t *testing.T, repo *testrepo.Repo, action Action, parts ...string) {
	t.Helper()
	state := func() string { return repo.Git("status", "--porcelain", "-uall") + repo.Git("diff") }
	before := state()
	_, err := try(repo, action, "touch ran", "Done=x")
	expect(t, fmt.Sprint(err), parts...)
	if state() != before {
		t.Errorf("a refusal changed files:\n%s", state())
	}
}

// idle is a pack whose task is finished and committed.
func idle(t *testing.T, config string) *testrepo.Repo {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	run(t, repo, Abandon, "")
	repo.Write(files{".agentpack.toml": config})
	repo.Commit("Close the task")
	return repo
}

const entryBody = "\n\n- Choice: this\n- Rejected: that\n- Reason: speed\n- Revisit if: never\n"

func decide(repo *testrepo.Repo, title string) {
	repo.Append(testrepo.Decisions, "\n## "+repo.Clock.Format(time.DateOnly)+" "+title+entryBody)
}

func TestATaskFromStartToFinish(t *testing.T) {
	repo := idle(t, "")
	expectRefusal(t, repo, Finish, "no open task")
	decide(repo, "Earlier that day")
	run(t, repo, Start, "", "Goal=add *the* moon", "Task rules=keep the API", "Next steps=measure")
	expectRefusal(t, repo, Start, "add *the* moon", "handoff --goal", "agentpack finish")
	decide(repo, "Use radians")

	if failed := run(t, repo, Finish, "false", "Done=the phase"); failed.Card.Status() != pack.Open {
		t.Errorf("a failed test closed the task:\n%s", failed.Card.Doc.Text)
	}
	expect(t, repo.Read(testrepo.State), "1. measure\n", "Last attempt")
	expect(t, run(t, repo, Finish, "test -d .").Summary(),
		"## add \\*the\\* moon\n", "- the phase\n", "- Use radians: this\n", "- `test -d .`: passed", "!Earlier", "!attempt")
	expectRefusal(t, repo, Finish, "no open task")

	repo.Write(files{"review.go": "package tides\n"})
	expect(t, run(t, repo, Finish, "").Summary(), "No test was run", "An earlier run: `test -d .`", "on earlier code")
	run(t, repo, Handoff, "", "Next steps=something new")
	expect(t, repo.Read(testrepo.State), "Status: open", "something new", "!moon", "!API", "!the phase")
}

func TestAConflictIsSettledWithThisBranchsTask(t *testing.T) {
	for _, how := range []string{"merge", "rebase", "merge, added", "rebase, added", "merge, finished"} {
		t.Run(how, func(t *testing.T) {
			repo := idle(t, "")
			repo.Git("branch", "topic")
			// Git merges some of these without a conflict.
			run(t, repo, Start, "", "Goal=THEIR goal", "Blockers=THEIR blocker", "Task rules=THEIR rule")
			decide(repo, "Their choice")
			repo.Write(files{"their.go": "package tides\n"})
			repo.Commit("Theirs")
			repo.Git("checkout", "topic")
			run(t, repo, Start, "", "Goal=our goal", "Assumptions=our guess")
			decide(repo, "Our choice")
			repo.Write(files{"our.go": "package tides\n"})
			command, variant, _ := strings.Cut(how, ", ")
			status := pack.Open
			if variant == "finished" {
				status = run(t, repo, Finish, "").Status
			}
			repo.Commit("Ours")
			if _, err := repo.Try("git", command, "main"); err == nil {
				t.Fatal("there is no conflict")
			}
			if variant == "added" {
				repo.Git("add", "--all")
			}

			settled := run(t, repo, Handoff, "test -d .")
			if len(settled.Settled) == 0 || settled.Card.Status() != status || settled.Saved != (replaced.Saved{}) {
				t.Errorf("got %+v", settled)
			}
			expect(t, repo.Read(testrepo.State),
				"our goal", "our guess", "Branch: `topic`", "`our.go` (added)", "!THEIR", "!their.go", "!<<<")
			expect(t, repo.Read(testrepo.Decisions), "Their choice"+entryBody, "Our choice"+entryBody, "!<<<", "!===")
		})
	}
}

func TestSettlingOnlyTheLogLeavesAFinishedTaskFinished(t *testing.T) {
	repo := idle(t, "")
	repo.Git("branch", "topic")
	decide(repo, "Their choice")
	repo.Commit("Theirs")
	repo.Git("checkout", "topic")
	run(t, repo, Start, "", "Goal=our goal")
	decide(repo, "Our choice")
	run(t, repo, Finish, "")
	repo.Commit("Ours")
	_, _ = repo.Try("git", "merge", "main") // it conflicts
	if got := run(t, repo, Handoff, ""); len(got.Settled) != 1 || got.Card.Status() != pack.Finished {
		t.Errorf("settled %q, and the card is:\n%s", got.Settled, got.Card.Doc.Text)
	}
}

func savedText(t *testing.T, repo *testrepo.Repo, saved replaced.Saved) string {
	t.Helper()
	found, err := checkpoint.Find(repo.Project(), saved.Checkpoint)
	if err != nil {
		t.Fatal(err)
	}
	diff, err := checkpoint.Diff(repo.Project(), found, false)
	if err != nil {
		t.Fatal(err)
	}
	return diff
}

func TestReplacedTextIsSavedUnlessACommitHoldsIt(t *testing.T) {
	repo := idle(t, "")
	if saved := run(t, repo, Start, "", "Goal=moon", "Blockers=the gauge is off").Saved; saved != (replaced.Saved{}) {
		t.Errorf("committed text was saved: %+v", saved)
	}
	expect(t, savedText(t, repo, run(t, repo, Handoff, "", "Blockers=none").Saved), "the gauge is off")
	if saved := run(t, repo, Abandon, "", "Done=a dead end").Saved; saved != (replaced.Saved{}) {
		t.Errorf("the tool's own words were saved: %+v", saved)
	}
	expect(t, savedText(t, repo, run(t, repo, Start, "", "Goal=sun").Saved), "a dead end")
}

func TestOnlyTextTypedIntoTheCardIsWorthANote(t *testing.T) {
	repo := idle(t, "")
	run(t, repo, Start, "", "Goal=moon", "Next steps=measure", "Blockers=the gauge is off")
	repo.Replace(testrepo.State, "1. measure\n", "1. measure\n2. ask Lee\n")
	if saved := run(t, repo, Handoff, "", "Blockers=none").Saved; saved.Checkpoint == "" || saved.ByHand {
		t.Errorf("a flag's text gives %+v", saved)
	}
	if saved := run(t, repo, Handoff, "", "Next steps=draw").Saved; !saved.ByHand {
		t.Errorf("a typed line gives %+v", saved)
	}
}

func TestAnAbandonedTaskClaimsNoPass(t *testing.T) {
	repo := idle(t, "")
	run(t, repo, Handoff, "test -d .", "Goal=moon")
	expect(t, run(t, repo, Abandon, "").Summary(), "abandoned", "!Tests", "!passed")
}

func TestTasksThatWereNeverCommittedAreListed(t *testing.T) {
	repos := map[string]*testrepo.Repo{"git": idle(t, ""), "plain": testrepo.Plain(t, testrepo.PackFiles(t, "en"))}
	for name, repo := range repos {
		_, _ = try(repo, Abandon, "") // idle has closed its task already
		for i := range 4 {
			repo.Clock = repo.Clock.Add(time.Hour)
			run(t, repo, Start, "", fmt.Sprint("Goal=t", i))
			run(t, repo, Finish, "")
			if i == 1 && name == "git" {
				repo.Commit("One of them")
			}
		}
		list, err := tasklist.All(repo.Project())
		var goals []string
		for _, task := range list.Tasks {
			goals = append(goals, task.Goal)
		}
		if err != nil || len(goals) != 5 || fmt.Sprint(goals[:4], list.Unreadable) != "[t3 t2 t1 t0] []" {
			t.Errorf("%s: got %q, %v, %v", name, goals, list.Unreadable, err)
		}
	}
}

func TestOutsideGitReplacedTextIsCopied(t *testing.T) {
	repo := testrepo.Plain(t, testrepo.PackFiles(t, "en"))
	before := repo.Read(testrepo.State)
	saved := run(t, repo, Handoff, "", "Next steps=other").Saved
	copies, _ := filepath.Glob(repo.Path(saved.Folder + "/*.md"))
	if len(copies) != 1 {
		t.Fatalf("got %q in %+v", copies, saved)
	}
	if text, _ := os.ReadFile(copies[0]); string(text) != before {
		t.Errorf("the copy is:\n%s", text)
	}
}

func TestAFileThatChangesDuringTheTestsWasNotTested(t *testing.T) {
	repo := idle(t, "")
	repo.Write(files{"new.go": "package tides\n", "other.go": "package tides\n"})
	for _, c := range []struct {
		test     string
		isTested bool
	}{{"date >report.xml", true}, {"uname >>new.go", false}, {"rm other.go", false}, {"uname >>Makefile", false}} {
		if got := run(t, repo, Handoff, c.test); pack.ReadFacts(got.Card).EvidenceStale() == c.isTested {
			t.Errorf("%s:\n%s", c.test, got.Card.Doc.Text)
		}
	}
}

func TestACommandsCredentialStaysOutOfTheCard(t *testing.T) {
	repo := idle(t, "")
	token := "ghp_" + strings.Repeat("q7Zt3kVb9", 4)
	run(t, repo, Handoff, "test "+token)
	run(t, repo, Handoff, "false "+token)
	expect(t, repo.Read(testrepo.State), "`test ghp_[redacted]`", "!"+token)
}

func TestATeamsBranchHasACardOfItsOwn(t *testing.T) {
	repo := idle(t, "team = true\n")
	state := repo.Read(testrepo.State)
	repo.Git("checkout", "-b", "aux/求和")
	first := run(t, repo, Start, "", "Goal=first").Card.Doc.Path
	expect(t, repo.Read(first), "## Last passing test\n\n- Command: `go test ./model/...`")
	repo.Commit("First")

	for _, move := range [][]string{{"branch", "-m", "renamed"}, {"checkout", "--detach"}, {"checkout", "renamed"}} {
		repo.Git(move...)
		if got := run(t, repo, Handoff, "").Card; got.Doc.Path != first || got.Goal() != "first" {
			t.Errorf("after %q the card is %s", move, got.Doc.Path)
		}
		repo.Commit("Hand off")
	}
	repo.Git("checkout", "-b", "stacked")
	second := run(t, repo, Start, "", "Goal=second").Card.Doc.Path
	run(t, repo, Finish, "")
	third := run(t, repo, Handoff, "", "Goal=third").Card.Doc.Path
	isNewCard := second != first && third != second && path.Dir(third) == "docs/handoff/tasks"
	if !isNewCard || repo.Read(testrepo.State) != state {
		t.Errorf("the cards are %s, %s and %s", first, second, third)
	}
	expect(t, repo.Read(second), "Doing: second", "Status: finished")
}

func TestATaskGoesOnWhenThePackBecomesATeams(t *testing.T) {
	repo := idle(t, "")
	repo.Git("checkout", "-b", "topic")
	run(t, repo, Start, "", "Goal=moon", "Next steps=measure")
	repo.Write(files{".agentpack.toml": "team = true\n"})
	moved := run(t, repo, Handoff, "")
	expect(t, moved.Card.Doc.Path+moved.Card.Doc.Text, "/tasks/", "Doing: moon", "1. measure")
	if !moved.Restored || moved.Saved != (replaced.Saved{}) {
		t.Errorf("restored: %v, saved: %v", moved.Restored, moved.Saved)
	}
}

func TestTextThatAMoveReplacesIsSaved(t *testing.T) {
	repo := idle(t, "team = true\n")
	run(t, repo, Start, "", "Goal=moon", "Next steps=measure")
	repo.Git("checkout", "-b", "topic")
	expect(t, savedText(t, repo, run(t, repo, Handoff, "", "Next steps=draw").Saved), "1. measure")
}

func TestBadInputOnATeamsBranch(t *testing.T) {
	repo := idle(t, "team = true\n")
	repo.Git("checkout", "--detach")
	name := run(t, repo, Start, "", "Goal=detached").Card.Doc.Path
	repo.Git("checkout", "-b", "topic")
	if got := run(t, repo, Handoff, "").Card.Doc.Path; got != name {
		t.Errorf("the card of a detached HEAD was %s, and is now %s", name, got)
	}

	const twin = "docs/handoff/tasks/twin.md"
	repo.Write(files{twin: repo.Read(name)})
	expectRefusal(t, repo, Handoff, "more than one card", name, twin)
	repo.Remove(twin)

	repo.Write(files{name: ""})
	if got := run(t, repo, Handoff, "").Card.Doc.Path; got != name {
		t.Errorf("an emptied card was left beside %s", got)
	}

	repo.Write(files{name: "## Goal\n\ncaf\xe9\n"})
	expectRefusal(t, repo, Handoff, name, "not UTF-8")
	expectRefusal(t, repo, Start, name, "not UTF-8")
}

func TestACardsNameIsValidEverywhereProperty(t *testing.T) {
	p := testrepo.Plain(t, files{"AGENTS.md": ""}).Project()
	valid := regexp.MustCompile(`^2027-01-02(-[a-z0-9\p{Han}]+)+-[a-z2-7]{6}\.md$`)
	bits := []string{
		"CON", "nul.", "/", "..", `\`, "<>|\"", " ", "功能", "é", "한", "😀", "-", strings.Repeat("长", 90), "\xff",
	}
	seeded.Check(t, func(t *rapid.T) {
		branch := strings.Join(rapid.SliceOf(rapid.SampledFrom(bits)).Draw(t, "branch"), "")
		name := newCardPath(p, branch, testrepo.Now())
		if dir, base := path.Split(name); dir != "docs/handoff/tasks/" || !valid.MatchString(base) || len(base) > 255 {
			t.Fatalf("%q gives %s", branch, name)
		}
		if name == newCardPath(p, branch, testrepo.Now()) {
			t.Fatalf("two forks would both write %s", name)
		}
	})
}

func TestPruneRemovesOnlyWhatReachedTheBase(t *testing.T) {
	repo := idle(t, "team = true\n")
	repo.Git("checkout", "-b", "merged")
	merged := run(t, repo, Start, "", "Goal=merged").Card.Doc.Path
	repo.Commit("Merged")
	repo.Git("checkout", "main")
	repo.Git("merge", "merged")
	repo.Git("checkout", "-b", "topic")
	own := run(t, repo, Start, "", "Goal=own").Card.Doc.Path
	run(t, repo, Finish, "")
	repo.Append(merged, "\nA late thought.\n")

	removed, saved, err := Prune(repo.Project(), repo.Clock)
	if _, statErr := os.Stat(repo.Path(merged)); err != nil || fmt.Sprint(removed) != "["+merged+"]" || statErr == nil {
		t.Fatalf("removed %q: %v", removed, err)
	}
	expect(t, repo.Read(own)+savedText(t, repo, saved), "Doing: own", "A late thought.")
}

func TestASquashedCardStaysFinishedAfterAPrune(t *testing.T) {
	repo := idle(t, "team = true\n")
	repo.Git("checkout", "-b", "topic")
	card := run(t, repo, Start, "", "Goal=moon").Card.Doc.Path
	repo.Commit("Open")
	repo.Git("checkout", "main")
	repo.Git("merge", "--squash", "topic")
	repo.Commit("Squash")
	repo.Remove(card)
	repo.Commit("Prune")
	repo.Git("checkout", "topic")
	expectRefusal(t, repo, Finish, "no open task")
	repo.Git("merge", "--no-edit", "main")
	expectRefusal(t, repo, Finish, "no open task")
	if next := run(t, repo, Start, "", "Goal=sun").Card.Doc.Path; next == card {
		t.Errorf("the next task was written over %s", card)
	}
}

func TestAPackThatCannotTakeTheCommandIsRefused(t *testing.T) {
	repo := idle(t, "")
	expectRefusal(t, repo, Abandon, "no open task")
	_, _, err := Prune(repo.Project(), repo.Clock)
	expect(t, fmt.Sprint(err), "only a team pack")
	repo.Write(files{".agentpack.toml": "handoff = false\n"})
	expectRefusal(t, repo, Start, "handoff = false")
	expectRefusal(t, testrepo.New(t, files{"a.go": ""}), Handoff, "agentpack init")
}

func TestATaskThatEndsDuringTheTestsIsNotReopened(t *testing.T) {
	repo := idle(t, "")
	run(t, repo, Start, "", "Goal=moon")
	finished := strings.Replace(repo.Read(testrepo.State), "Status: open", "Status: finished", 1)
	repo.Write(files{"finished.md": finished})
	_, err := try(repo, Handoff, "cp finished.md "+testrepo.State)
	if !errors.Is(err, safefile.ErrChanged) || repo.Read(testrepo.State) != finished {
		t.Errorf("got %v, and:\n%s", err, repo.Read(testrepo.State))
	}
}

func TestTheCardIsSignedByTheRunningAgent(t *testing.T) {
	t.Parallel()
	for variable, want := range map[string]string{
		"CLAUDECODE": "claude", "CODEX_THREAD_ID": "codex", "CODEX_SANDBOX": "codex", "GEMINI_CLI": "gemini", "USER": "lee",
	} {
		repo := testrepo.Plain(t, files{"AGENTS.md": ""})
		repo.Env = []string{variable + "=lee"}
		if got := whoIsRunning(repo.Project()); got != want {
			t.Errorf("%s gives %q", variable, got)
		}
	}
}
