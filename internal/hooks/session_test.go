package hooks

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agentpack/agentpack/internal/hooks/guard"
	"github.com/agentpack/agentpack/internal/task/brief"
	"github.com/agentpack/agentpack/internal/task/checkpoint"
	"github.com/agentpack/agentpack/internal/testrepo"
)

func (c *client) brief() string {
	c.t.Helper()
	text, err := brief.HookText(c.Project(), "")
	if err != nil || text == "" {
		c.t.Fatal("no brief:", err)
	}
	return strings.TrimSpace(text)
}

func TestBriefAndReminders(t *testing.T) {
	eachClient(t, "[guard]\nsummary_interval = 3\n", func(c *client) {
		c.told(c.start("startup"), c.brief())
		c.told(c.start("resume"), c.brief())
		for range 2 {
			c.quiet(c.prompt("one"))
			c.quiet(c.prompt("two"))
			c.told(c.prompt("three"), "agentpack handoff")
		}
		c.quiet(c.send("PreCompact", "PreCompress", fields{"trigger": "manual"}))
		if c.name == "gemini" { // it starts no session after a compaction
			c.told(c.run("ls", 0, ""), c.brief(), "next good moment")
		} else {
			c.told(c.start("compact"), c.brief())
			c.told(c.run("ls", 0, ""), "next good moment")
		}
		c.quiet(c.run("pwd", 0, ""))
	})
}

func TestEventsThatAreNotCounted(t *testing.T) {
	t.Parallel()
	c := newClient(t, "codex", "")
	c.quiet(c.send("PreCompact", "", fields{"trigger": "auto", "agent_id": "a1"}))
	c.quiet(c.run("ls", 0, ""))
	call := c.writing("go.mod", "x")
	call["review_only"] = true
	c.quiet(c.before(call))
	c.refused(c.before(c.writing("go.mod", "x")), "a short review")
}

func TestWithoutAHandoffNoneIsAskedFor(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "handoff = false\n[guard]\nsummary_interval = 1\n")
	c.quiet(c.start("compact"))
	c.quiet(c.prompt("go"))
	c.writeMany("a", 5)
	c.quiet(c.stop())
}

func (c *client) checkpoints() []checkpoint.Checkpoint {
	c.t.Helper()
	all, err := checkpoint.List(c.Project())
	if err != nil {
		c.t.Fatal(err)
	}
	return all
}

func TestCheckpoints(t *testing.T) {
	eachClient(t, "", func(c *client) {
		expect := func(want int, after string) {
			c.t.Helper()
			if got := len(c.checkpoints()); got != want {
				c.t.Fatalf("%d checkpoints after %s, want %d", got, after, want)
			}
		}
		c.quiet(c.prompt("go"))
		c.write("a.go", "1")
		c.fail(1)
		c.quiet(c.run(goTest+" | tail -1", 0, ""))
		c.quiet(c.run(goTest, 0, "?   \texample.com/ledger\t[no test files]\n"))
		c.quiet(c.run("go test ./other", 0, goPassed))
		c.quiet(c.run("cd store && "+goTest, 0, goPassed))
		c.quiet(c.run("go test -run=One ./...", 0, goPassed))
		c.quiet(c.run(goTest, 0, "ok  \texample.com/ledger/store\t(cached)\n"))
		c.quiet(c.run("echo "+goTest, 0, goPassed))
		c.quiet(c.run("git commit -m x", 1, "nothing to commit"))
		expect(0, "near misses")
		c.quiet(c.run("go test -count=1 ./... 2>&1", 0, goPassed))
		expect(1, "a pass")
		c.write("a.go", "2")
		c.commit()
		expect(2, "a commit")
	})
}

func TestAStopIsBlockedOnce(t *testing.T) {
	eachClient(t, "[guard]\nsummary_interval = 2\n", func(c *client) {
		c.quiet(c.prompt("go"))
		c.writeMany("a", 4)
		c.quiet(c.stop())
		c.writeMany("b", 1)
		blocked := c.stop()
		c.refused(blocked, "changed 5 files", "agentpack handoff")
		c.quiet(c.prompt(blocked.text)) // as a person's, it would be the second and bring a reminder
		for range 9 {
			c.quiet(c.stop())
		}
		c.commit()
		c.quiet(c.stop()) // it is the same tree
	})
}

func TestWhichStopsAreBlocked(t *testing.T) {
	t.Parallel()
	handOff := func(c *client) { c.write(testrepo.State, c.Read(testrepo.State)+"\nMore.\n") }
	byAPerson := func(c *client) { c.Append("store/round.go", "//\n"); c.Commit("Theirs") }
	for name, test := range map[string]struct {
		play    func(*client)
		blocked bool
	}{
		"a commit":             {func(c *client) { c.writeMany("a", 1); c.commit() }, true},
		"work after a handoff": {func(c *client) { handOff(c); c.writeMany("a", 5) }, true},
		"an interrupted turn":  {func(c *client) { c.writeMany("a", 5); c.prompt("stop") }, true},
		"a decision only": {func(c *client) { c.writeMany("a", 5); c.run("agentpack decide x", 0, "") },
			true},
		"four files and a document": {func(c *client) { c.writeMany("a", 4); c.write("README.md", "x") }, true},
		"a resumed session":         {func(c *client) { c.fail(1); byAPerson(c); c.start("resume"); c.fail(1) }, false},
		"a commit of documents":     {func(c *client) { c.write("README.md", "x"); c.commit() }, false},
		"a handoff":                 {func(c *client) { c.writeMany("a", 5); handOff(c) }, false},
		"a committed handoff":       {func(c *client) { c.writeMany("a", 5); handOff(c); c.commit() }, false},
		"a little more":             {func(c *client) { c.writeMany("a", 5); handOff(c); c.writeMany("b", 1) }, false},
		"an unseen handoff": {func(c *client) { c.writeMany("a", 5); c.Append(testrepo.State, "\nMore.\n") },
			false},
		"reading a stale pack": {func(c *client) { byAPerson(c); c.run("cat a", 0, "") }, false},
		"a person's commit": {func(c *client) { c.stop(); byAPerson(c); c.prompt("test it"); c.fail(1) },
			false},
		"a commit during a chat": {func(c *client) {
			c.run("cat a", 0,
				"")
			c.stop()
			c.prompt("why?")
			byAPerson(c)
		}, false},
		"no pack": {func(c *client) { c.Remove("docs"); c.prompt("go"); c.writeMany("a", 5) }, false},
		"a checkout": {func(c *client) {
			c.Git("switch", "-qc", "other")
			byAPerson(c)
			c.Git("switch", "-q", "main")
			c.prompt("look at the branch")
			c.Git("switch", "-q", "other")
			c.run("git switch other", 0, "")
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newClient(t, "claude", "")
			c.quiet(c.prompt("go"))
			test.play(c)
			before := c.Git("status", "--porcelain")
			if got := c.stop(); got.refused != test.blocked || c.Git("status", "--porcelain") != before {
				t.Errorf("got %+v, want blocked=%v and no write", got, test.blocked)
			}
		})
	}
}

func TestAStopThatAHookAlreadyContinued(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "")
	c.writeMany("a", 5)
	c.quiet(c.send("Stop", "", fields{"stop_hook_active": true}))
	c.writeMany("b", 1)
	c.refused(c.stop(), "6 files")
}

func TestCopilotAndCursorRunClaudesHooks(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "")
	for _, start := range []fields{{"source": "new"}, {"source": "resume", "timestamp": "2027-01-02T12:00:00Z"}} {
		out, err := c.raw("SessionStart", start)
		if p, _ := readPayload(strings.NewReader(`{"hook_event_name":"x",` + out[1:])); err != nil ||
			!strings.Contains(p.text("additionalContext"), c.brief()) {
			t.Errorf("Copilot got no brief at the top level: %v, %s", err, out)
		}
	}
	c.writeMany("a", 5)
	for event, extra := range map[string]fields{"stop": {"status": "completed"},
		"Stop": {"loop_count": 0, "cursor_version": "2.4"}} {
		if out, err := c.raw(event, extra); out != "" || err != nil {
			t.Errorf("Cursor got %q, %v", out, err)
		}
	}
}

// With no git on PATH, any attempt to start it is a failure that the harness reports.
func TestAnOrdinaryCallStartsNoProcess(t *testing.T) {
	c := newClient(t, "claude", protectMigrations)
	c.quiet(c.prompt("go"))
	t.Setenv("PATH", "")
	c.wander(3)
	c.writeMany("a", 3)
	c.quiet(c.run("make lint", 0, ""))
	c.fail(1)
	c.refused(c.before(c.writing("a.pem", "x")), "guard.protect")
}

type panicking struct{}

func (panicking) Read([]byte) (int, error) { panic("a bug") }

func TestFailuresLetTheAgentGoOnAndAreKept(t *testing.T) {
	c := newClient(t, "claude", "")
	t.Chdir(c.Dir)
	kept := func(err error, want string) {
		t.Helper()
		failures := guard.Faults(c.Project().Git, time.Now())
		if err == nil || len(failures) == 0 || !strings.Contains(failures[len(failures)-1].Message, want) {
			t.Errorf("got %v and %v, want %q", err, failures, want)
		}
	}
	kept(Run([]string{"claude"}, panicking{}, io.Discard, c.Env, time.Now()), "a bug")

	c.session = "../../escape"
	c.quiet(c.run("cat hunter2", 0, "swordfish"))
	files, _ := filepath.Glob(filepath.Join(guard.Dir(c.Project().Git), "sessions", "*.json"))
	if data, err := os.ReadFile(files[0]); err != nil || strings.Contains(string(data), "hunter2") ||
		strings.Contains(string(data), "swordfish") {
		t.Errorf("the counters hold %s (%v)", data, err)
	}
	if err := os.WriteFile(files[0], []byte(`{"Turn": [`), 0o666); err != nil {
		t.Fatal(err)
	}
	_, err := c.raw("PostToolUse", c.shell("ls"))
	kept(err, "have been reset")
	c.wander(1)
	if old := guard.Faults(c.Project().Git, time.Now().AddDate(0, 0, 8)); len(old) > 0 {
		t.Errorf("failures never expire: %v", old)
	}
}

func TestAFullDiskDoesNotRepeatAReview(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no device that is always full")
	}
	c := newClient(t, "claude", "")
	c.quiet(c.prompt("go"))
	files, _ := filepath.Glob(filepath.Join(guard.Dir(c.Project().Git), "sessions", "claude-????????????????.json"))
	name, _ := filepath.Rel(c.Dir, files[0])
	c.Symlink(name, "/dev/full")
	if out, err := c.raw("PreToolUse", c.writing("go.mod", "x")); out != "" || err == nil {
		t.Errorf("got %q and %v, want no answer and a failure", out, err)
	}
}

func TestWorktreesKeepTheirOwnCounters(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "")
	linked := &client{Repo: testrepo.Plain(t, nil), t: t, name: c.name, session: c.session}
	c.Git("worktree", "add", "--quiet", linked.Dir)
	c.fail(2)
	linked.fail(2)
	c.told(c.run(goTest, 1, goFailed()), "3 times")
}

func TestOutsideGitNothingIsCounted(t *testing.T) {
	t.Parallel()
	c := &client{Repo: testrepo.Plain(t, testrepo.PackFiles(t, "en")), t: t, name: "claude"}
	c.told(c.start("startup"), c.brief())
	c.refused(c.before(c.writing(".agentpack.toml", "x")), "protected")
	c.write("go.mod", "x")
	c.fail(4)
	c.quiet(c.stop())
}

func TestWithoutATestFieldTheCardsTestCounts(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "")
	card := strings.Replace(c.Read(testrepo.State), "Directory: `.`", "Directory: `store`", 1)
	c.Write(testrepo.Files{"AGENTS.md": "# Rules\n", testrepo.State: card})
	c.quiet(c.run("go test ./model/...", 0, goPassed))
	if saved := c.checkpoints(); len(saved) != 0 {
		t.Fatalf("after a run in another folder, got %+v", saved)
	}
	c.quiet(c.run("cd store && go test ./model/...", 0, goPassed))
	if saved := c.checkpoints(); len(saved) != 1 || saved[0].Note != "tests passed" {
		t.Errorf("got %+v", saved)
	}
}

func TestCopilotIsRemindedWhereItListens(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "[guard]\nsummary_interval = 1\n")
	if out, err := c.raw("UserPromptSubmit", fields{"timestamp": 1, "prompt": "go"}); out != "" || err != nil {
		t.Errorf("at the prompt it got %q, %v", out, err)
	}
	if out, _ := c.raw("PostToolUse", fields{"timestamp": 1, "tool_name": "view"}); !strings.Contains(out, "handoff") {
		t.Errorf("after a call it got %q", out)
	}
}

func TestASessionIsForgottenAfterThirtyDays(t *testing.T) {
	t.Parallel()
	c := newClient(t, "codex", "")
	c.start("startup")
	for _, days := range []time.Duration{29, 31} {
		c.name, c.skipped = "claude", days*24*time.Hour
		c.start("startup")
		if heard := guard.LastHeard(c.Project().Git, "codex"); heard.IsZero() != (days > 30) {
			t.Errorf("after %d days, it was last heard at %v", days, heard)
		}
	}
}
