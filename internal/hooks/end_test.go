package hooks

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

func (c *client) end() {
	c.t.Helper()
	c.quiet(c.send("SessionEnd", "SessionEnd", fields{"reason": "other"}))
}

func TestWhichEndsLeaveACheckpoint(t *testing.T) {
	t.Parallel()
	handOff := func(c *client) { c.write(testrepo.State, c.Read(testrepo.State)+"\nMore.\n") }
	for name, test := range map[string]struct {
		play func(*client)
		note string
	}{
		"an error": {func(c *client) { c.quiet(c.send("StopFailure", "", fields{"error": "rate_limit"})) },
			"cut off"},
		"no stop":            {func(c *client) { c.writeMany("a", 1); c.end() }, "Claude Code was cut off"},
		"a small change":     {func(c *client) { c.writeMany("a", 1); c.stop(); c.end() }, "no handoff"},
		"a handoff":          {func(c *client) { c.writeMany("a", 1); handOff(c); c.stop(); c.end() }, ""},
		"a person's changes": {func(c *client) { c.fail(1); c.stop(); c.Append("go.mod", "//\n"); c.end() }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newClient(t, "claude", "")
			c.quiet(c.prompt("go"))
			test.play(c)
			saved := c.checkpoints()
			if (len(saved) == 0) != (test.note == "") || len(saved) > 0 && !strings.Contains(saved[0].Note, test.note) {
				t.Errorf("got %+v, want %q", saved, test.note)
			}
		})
	}
}

func (c *client) record(format string, args ...any) {
	c.Write(testrepo.Files{transcriptFile: fmt.Sprintf(format, args...) + "\n"})
}

func TestCodexIsAskedOnceAtNinetyPercent(t *testing.T) {
	t.Parallel()
	c := newClient(t, "codex", "")
	step := func(quota, tokens int) heard {
		c.record(`{"type":"event_msg","payload":{"type":"token_count","rate_limits":{"primary":{"used_percent":%d}},`+
			`"info":{"last_token_usage":{"input_tokens":%d,"total_tokens":%[2]d},"model_context_window":1000}}}`,
			quota, tokens)
		return c.run(fmt.Sprint("./try ", quota, tokens), 0, "")
	}
	c.quiet(step(89, 890))
	c.told(step(90, 890), "90% of your quota", "agentpack handoff")
	c.quiet(step(95, 100))
	c.told(step(96, 920), "92% of your context")
	c.quiet(step(97, 930))
	c.quiet(step(1, 100))
	c.Env = append(c.Env, "AGENTPACK_TRANSCRIPTS=off")
	c.quiet(step(99, 990))
}

func TestCodexsExitCodeIsInItsTranscript(t *testing.T) {
	t.Parallel()
	c := newClient(t, "codex", "")
	run := func(command string, code int, output string) heard {
		c.record(`{"type":"event_msg","payload":{"type":"item_completed",`+
			`"item":{"type":"CommandExecution","id":"call_1","exit_code":%d}}}`, code)
		call := c.shell(command)
		call["tool_use_id"] = "call_1"
		return c.after(call, code, output)
	}
	c.quiet(run(goTest, 1, goPassed))
	if saved := c.checkpoints(); len(saved) > 0 {
		t.Errorf("a run that exited 1 was taken for a pass: %v", saved)
	}
	c.quiet(run("./check", 3, "hm"))
	c.quiet(run("./check", 3, "hm"))
	c.told(run("./check", 3, "hm"), "failed in the same way")
}

func TestGeminiIsBriefedAgainOnlyAfterARealCompaction(t *testing.T) {
	t.Parallel()
	c := newClient(t, "gemini", "")
	c.told(c.start("startup"), c.brief())
	c.quiet(c.send("", "PreCompress", fields{"trigger": "auto"}))
	c.quiet(c.run("ls", 0, ""))
	c.record(`{"kind":"main"}` + "\n" + `{"$patch":{"removeIds":["a"]}}`)
	c.told(c.run("pwd", 0, ""), c.brief())
	c.quiet(c.run("date", 0, ""))
}

func TestATeamsBranchHasItsOwnCardAndDecisions(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "team = true\n[guard]\nprotect = [\"docs/**\"]\n")
	const sealed, card = "docs/handoff/decisions/2027-01-02-round-once.md", "docs/handoff/tasks/2027-01-03-cents.md"
	c.Write(testrepo.Files{sealed: strings.TrimSpace(newEntry) + "\n"})
	c.Commit("Decide")
	c.Git("switch", "-qc", "cents")
	c.refused(c.before(c.editing(sealed, "- Reason: drift", "- Reason: taste")), "append-only")
	c.refused(c.before(c.shell("rm -r docs/handoff/decisions")), "append-only")
	c.quiet(c.before(c.writing("docs/handoff/decisions/2027-01-03-new.md", newEntry)))

	c.quiet(c.prompt("go"))
	c.writeMany("a", 5)
	c.refused(c.stop(), "5 files")
	c.write(card, "# State\n\n## Goal\n\nRound to cents\n")
	c.quiet(c.stop())
	c.refused(c.before(c.writing("go.mod", "x")), "Round to cents")
	c.told(c.start("resume"), "Round to cents")

	c.write(card, c.Read(card)+"\n- Status: finished\n")
	c.writeMany("b", 5)
	c.quiet(c.stop())
	if got := c.before(c.writing("package.json", "x")); !got.refused || strings.Contains(got.text, "Round to cents") {
		t.Errorf("a finished task is told as current: %+v", got)
	}
}

func TestGeminisSubagentIsNotReminded(t *testing.T) {
	t.Parallel()
	c := newClient(t, "gemini", "")
	c.quiet(c.send("", "PreCompress", fields{"trigger": "manual"}))
	c.record(`{"type":"gemini","toolCalls":[{"name":"invoke_agent","status":"scheduled"}]}`)
	c.quiet(c.run("ls", 0, ""))
	c.record(`{"type":"gemini","toolCalls":[{"name":"invoke_agent","status":"success"}]}`)
	c.told(c.run("pwd", 0, ""), c.brief())
}
