package hooks

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/agentpack/agentpack/internal/testrepo"
)

const (
	goPassed = "ok  \texample.com/ledger/store\t0.002s\n"
	goTest   = "go test ./..."
)

// goFailed is the same failure each time, but for how long it took.
func goFailed() string {
	return fmt.Sprintf("--- FAIL: TestCents (0.00s)\nFAIL\nFAIL\texample.com/ledger/store\t0.%ds\n",
		time.Now().Nanosecond())
}

func (c *client) fail(times int) {
	c.t.Helper()
	for range times {
		c.quiet(c.run(goTest, 1, goFailed()))
	}
}

func TestThreeFailuresAreALoop(t *testing.T) {
	eachClient(t, "", func(c *client) {
		c.fail(2)
		c.quiet(c.run("cat store/round.go", 0, "package store"))
		c.told(c.run(goTest, 1, goFailed()), "3 times", "ruled out")
		c.refused(c.before(c.shell(goTest)), "denied", "ruled out")
		c.quiet(c.run("ls", 0, "store"))
		c.refused(c.before(c.shell(goTest)), "denied")

		c.session = "another"
		c.fail(1)
		c.session = "s1"
		c.quiet(c.prompt("try again"))
		c.fail(2)
		c.told(c.run(goTest, 1, goFailed()), "3 times")
		c.Append("store/round.go", "// changed behind the hooks' back\n")
		c.fail(2)
		c.told(c.run(goTest, 1, goFailed()), "3 times")
		c.quiet(c.run("docker start db", 0, "db"))
		c.fail(1)
	})
}

func TestFourRepeatsAndSixAlternationsAreLoops(t *testing.T) {
	eachClient(t, "", func(c *client) {
		for range 3 {
			c.quiet(c.run("git status", 0, "clean"))
		}
		c.told(c.run("git status", 0, "clean"), "4 times")
		c.refused(c.before(c.shell("git status")), "denied")

		c.quiet(c.prompt("next"))
		for range 2 {
			c.fail(1)
			c.quiet(c.run("cat a", 0, "a"))
		}
		c.fail(1)
		c.told(c.run("cat a", 0, "a"), "alternated", "6 times")
		c.refused(c.before(c.shell(goTest)), "denied")
	})
}

func TestWhatIsNoLoop(t *testing.T) {
	t.Parallel()
	for name, play := range map[string]func(c *client, round int){
		"polls minutes apart": func(c *client, _ int) {
			c.skipped += 2 * time.Minute
			c.quiet(c.run("gh run view", 0,
				"queued"))
		},
		"failing polls": func(c *client, _ int) {
			c.skipped += 2 * time.Minute
			c.quiet(c.run("gh pr checks",
				8, "pending"))
		},
		"edits between":  func(c *client, i int) { c.write("a.go", fmt.Sprint(i)); c.fail(1) },
		"unseen edits":   func(c *client, i int) { c.Write(testrepo.Files{"a.go": fmt.Sprint(i)}); c.fail(1) },
		"fewer failures": func(c *client, i int) { c.quiet(c.run("make", 1, fmt.Sprint(9-i, " errors"))) },
		"handoffs":       func(c *client, _ int) { c.quiet(c.run("agentpack handoff", 1, "the test failed")) },
		"waiting for a job": func(c *client, _ int) {
			c.quiet(c.after(fields{"tool_name": "TaskOutput"}, 0,
				"running"))
		},
		"several subagents": func(c *client, i int) {
			c.quiet(c.after(fields{"tool_name": "Read", "agent_id": fmt.Sprint(i)}, 0, "text"))
		},
		"a poll that sleeps": func(c *client, _ int) { c.quiet(c.run("sleep 2m; gh pr checks", 8, "pending")) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newClient(t, "claude", "")
			for round := range 5 {
				play(c, round)
			}
		})
	}
}

func TestAShortSleepIsNotPolling(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "")
	c.quiet(c.run("sleep 2; make", 1, "no"))
	c.quiet(c.run("sleep 2; make", 1, "no"))
	c.told(c.run("sleep 2; make", 1, "no"), "3 times")
}

func TestASlowTestIsNotPolling(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "")
	var last heard
	for range 3 {
		c.quiet(c.before(c.shell(goTest)))
		c.skipped += 5 * time.Minute
		last = c.after(c.shell(goTest), 1, goFailed())
	}
	c.told(last, "3 times")
}

func TestReadingAboutErrorsIsNoFailure(t *testing.T) {
	t.Parallel()
	c := newClient(t, "codex", "")
	for range 3 {
		c.quiet(c.run("cat build.log", 0, "one\ntwo\nerror: three\n"))
	}
	c.quiet(c.run("cat absent", 1, "cat: absent: No such file or directory\n"))
	c.quiet(c.run("cat absent", 1, "cat: absent: No such file or directory\n"))
	c.told(c.run("cat absent", 1, "cat: absent: No such file or directory\n"), "failed in the same way")
}

// Codex sends no PostToolUse for a patch that does not apply.
func TestAPatchThatKeepsFailing(t *testing.T) {
	t.Parallel()
	c := newClient(t, "codex", "")
	patch := c.editing("store/round.go", "absent", "x")
	for range 3 {
		c.quiet(c.before(patch))
	}
	c.refused(c.before(patch), "denied")
	c.Append("store/round.go", "absent\n")
	c.quiet(c.before(patch))
}

func (c *client) wander(steps int) {
	c.t.Helper()
	for range steps {
		c.quiet(c.run(fmt.Sprint("./try ", time.Now().UnixNano()), 0, "text"))
	}
}

func TestNoProgress(t *testing.T) {
	eachClient(t, "[guard]\nmax_idle_steps = 6\n", func(c *client) {
		c.quiet(c.prompt("go"))
		c.wander(5)
		c.told(c.run("make", 0, ""), "no progress in 6 steps", "Stop")
		c.wander(5)
		c.write("a.go", "new")
		c.wander(5)
		c.told(c.run("make", 0, ""), "no progress")
		c.wander(5)
		c.quiet(c.run(goTest, 0, goPassed))
		c.wander(5)
		c.told(c.run(goTest, 0, goPassed), "no progress") // it passed before
		c.wander(5)
		c.Write(testrepo.Files{"b.go": "from a generator"})
		c.wander(1)
		c.quiet(c.prompt("go on"))
		c.wander(5)
	})
}

func TestTheDefaultAllowsFortyIdleSteps(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "")
	c.wander(39)
	c.told(c.run("make", 0, ""), "no progress in 40 steps")
}

func TestReadingNewFilesIsNotIdle(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "")
	read := func(i int) heard {
		return c.after(fields{"tool_name": "Read", "tool_input": fields{"file_path": fmt.Sprint(i, ".go")}}, 0, "text")
	}
	for i := range 25 {
		c.quiet(read(i))
		c.quiet(c.run(fmt.Sprintf("sed -n 1,80p store/%d.go", i), 0, "text"))
	}
	for i := range 39 {
		c.quiet(read(i % 25))
	}
	c.told(read(0), "no progress in 40 steps")
}

func TestLeaseOfSteps(t *testing.T) {
	eachClient(t, "[guard]\nmax_steps = 3\n", func(c *client) {
		c.writeMany("a", 3)
		for _, call := range []fields{c.writing("a.go", "x"), c.shell(goTest), c.shell("cat a > b"),
			c.shell("agentpack handoff && make"), {"tool_name": "mcp__db__drop"}, c.shell("mkdir a"),
			c.shell("find . -delete"), c.shell("agentpack lint --fix")} {
			c.refused(c.before(call), "lease", "guard.max_steps", "agentpack handoff")
		}
		for _, call := range []fields{
			{"tool_name": "Read"}, c.shell("git diff | head -5"), c.shell("find . -name a"), c.shell("agentpack lint"),
			c.shell("cd store && agentpack handoff --next 'a; b' 2>&1 | tail"),
			c.shell("agentpack decide x"), c.writing(testrepo.State, "x"), c.shell("echo x >> " + testrepo.Decisions),
		} {
			c.quiet(c.before(call))
		}
		c.quiet(c.prompt("go on"))
		c.writeMany("b", 3)
	})
}

func TestOnlyAPersonRenewsTheLease(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "[guard]\nmax_steps = 1\n")
	c.writeMany("a", 1)
	c.quiet(c.prompt("<task-notification>done</task-notification>"))
	c.quiet(c.send("UserPromptSubmit", "", fields{"prompt": "look around", "agent_id": "a1"}))
	c.refused(c.before(c.shell(goTest)), "lease")
}

func TestLeaseOfMinutes(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "[guard]\nmax_minutes = 10\n")
	c.quiet(c.prompt("go"))
	c.skipped = 9 * time.Minute
	c.write("a.go", "x")
	c.skipped = 11 * time.Minute
	c.refused(c.before(c.writing("b.go", "x")), "10 minutes")
	c.quiet(c.prompt("go on"))
	c.write("b.go", "x")
}

func TestFiftyHooksAtOnceLoseNoCount(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "[guard]\nmax_idle_steps = 51\n")
	var hooks sync.WaitGroup
	for i := range 50 {
		hooks.Go(func() {
			if out, err := c.raw("PostToolUse", c.shell(fmt.Sprint("./try ", i))); out != "" || err != nil {
				t.Errorf("got %q, %v", out, err)
			}
		})
	}
	hooks.Wait()
	c.told(c.run("make", 0, ""), "51 steps")
}
