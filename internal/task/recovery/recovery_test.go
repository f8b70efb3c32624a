package recovery_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/task/recovery"
	"github.com/agentpack/agentpack/internal/testrepo"
)

type files = testrepo.Files

// machine is a repository whose card was written at noon, and a home folder.
type machine struct {
	*testrepo.Repo
	t    *testing.T
	home *testrepo.Repo
}

const card = "# Current state (updated 2020-01-02 12:00 +00:00)\n\n## Goal\n\n- Doing: tides\n"

func newMachine(t *testing.T) machine {
	t.Parallel()
	m := machine{testrepo.New(t, files{testrepo.State: card, "src/a.go": "a"}), t, testrepo.Plain(t, nil)}
	m.Commit("Start")
	m.Env = append(m.Env, "HOME="+m.home.Dir, "USERPROFILE="+m.home.Dir)
	return m
}

// minute is a time after the card, or before it.
func minute(n int) time.Time { return time.Date(2020, 1, 2, 12, n, 30, 0, time.UTC) }

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

// Rows of Claude's, without their times and folders.
const (
	quota = `"type":"assistant","isApiErrorMessage":true,"error":"rate_limit"`
	done  = `"type":"assistant","message":{"content":[{"type":"text","text":"Done"}]}`
	ok    = `"type":"user","message":{"content":[{"tool_use_id":"1"}]}`
)

func asks(text string) string { return `"type":"user","message":{"content":` + quoted(text) + `}` }

func uses(tool, key, value string) string {
	const row = `"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":%q,"input":{%q:%s}}]}`
	return fmt.Sprintf(row, tool, key, quoted(value))
}

// claude saves a run that began in dir, with a row each minute from the given one.
func (m machine) claude(id, dir string, start int, rows ...string) {
	var text string
	for i, row := range rows {
		at := minute(start + i).Format(time.RFC3339)
		text += fmt.Sprintf("{%s,\"cwd\":%s,\"timestamp\":%q}\n", row, quoted(dir), at)
	}
	folder := regexp.MustCompile("[^a-zA-Z0-9]").ReplaceAllString(dir, "-")
	m.save(".claude/projects/"+folder+"/"+id+".jsonl", text, start+len(rows))
}

func (m machine) codex(id, meta string, at int) {
	text := `{"type":"session_meta","payload":{` + meta + "}}\n" +
		`{"type":"event_msg","payload":{"type":"user_message","message":"` + id + `"}}`
	m.save(".codex/sessions/2020/01/02/rollout-"+id+".jsonl", text, at)
}

func (m machine) gemini(id, dir string, at int, more string) {
	m.home.Write(files{".gemini/projects.json": `{"projects":{` + quoted(dir) + `:"name"}}`})
	m.save(".gemini/tmp/name/chats/"+id+".jsonl", `{"type":"user","content":"`+id+"\"}\n"+more, at)
}

func (m machine) save(name, text string, at int) {
	m.home.Write(files{name: text})
	m.touch(m.home.Path(name), at)
}

func (m machine) touch(path string, at int) {
	if err := os.Chtimes(path, minute(at), minute(at)); err != nil {
		m.t.Fatal(err)
	}
}

func (m machine) find(asking string, env ...string) recovery.Found {
	p := m.Project()
	p.Env = slices.Concat(p.Env, env)
	card, _ := pack.LoadCard(p, testrepo.State)
	return recovery.Find(p, card, asking)
}

// expect checks the requests of the run that is found.
func (m machine) expect(want string, env ...string) {
	m.t.Helper()
	var got []string
	if run := m.find("", env...).Run; run != nil {
		for _, request := range run.Requests {
			got = append(got, request.Text)
		}
	}
	if strings.Join(got, ", ") != want {
		m.t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheLatestRunThatMatters(t *testing.T) {
	m := newMachine(t)
	m.claude("old", m.Dir, -9, asks("before the card"), quota)
	m.expect("")
	m.claude("cut", m.Path("src"), 5, asks("cut off"), quota)
	m.claude("chat", m.Dir, 10, asks("a question"), uses("Bash", "command", "ls"), ok, done)
	m.claude("notes", m.Dir, 15, asks("elsewhere"), uses("Write", "file_path", m.home.Path("plan.md")), ok, done)
	m.expect("cut off")
	m.Write(files{"made.go": "by the command"})
	m.touch(m.Path("made.go"), 12)
	m.expect("a question")
	m.claude("edit", m.Dir, 20, asks("an edit"), uses("Edit", "file_path", m.Path("src/a.go")), ok, done)
	m.claude("hand", m.Dir, 30, asks("handed off by hand"), uses("Edit", "file_path", m.Path("src/a.go")), ok,
		uses("Edit", "file_path", m.Path(testrepo.State)), ok, done)
	m.expect("an edit")
	m.codex("codex", `"cwd":`+quoted(m.Dir), 40)
	m.codex("subagent", `"source":{"subagent":"review"},"cwd":`+quoted(m.Dir), 41)
	m.expect("codex")
	m.gemini("gemini", m.Dir, 50, "")
	m.expect("gemini")
	m.expect("", "AGENTPACK_TRANSCRIPTS=Off")
	m.expect("", "HOME=", "USERPROFILE=")
	m.expect("an edit", "HOME=", "USERPROFILE=", "CLAUDE_CONFIG_DIR="+m.home.Path(".claude"))
	m.expect("codex", "HOME=", "USERPROFILE=", "CODEX_HOME="+m.home.Path(".codex"))
	m.expect("gemini", "HOME=", "USERPROFILE=", "GEMINI_CLI_HOME="+m.home.Dir)
}

func TestOtherWorktreesSeeNothing(t *testing.T) {
	m := newMachine(t)
	inner := m.Path("trees/x")
	m.Git("worktree", "add", "--quiet", inner)
	m.Git("init", "--quiet", "vendor/lib")
	m.claude("inner", inner, 5, asks("in a worktree"), quota)
	m.claude("moved", m.Dir, 1, asks("moved there"), `"cwd":`+quoted(inner)+","+quota)
	m.claude("gone", m.Path("trees/removed"), 5, asks("in one that is gone"), quota)
	m.claude("beside", m.Dir+"-2", 5, asks("next door"), quota)
	m.codex("codex", `"cwd":`+quoted(inner), 3)
	m.codex("long", `"base":"`+strings.Repeat("x", 9000)+`","cwd":`+quoted(inner), 3)
	m.gemini("gemini", inner, 3, "")
	m.expect("")
	m.claude("wander", m.Dir, 1, asks("wandered"), `"cwd":`+quoted(m.Path("vendor/lib"))+","+quota)
	m.expect("wandered")
	m.Dir = inner
	m.expect("in a worktree")
}

func TestNeverTheRunThatAsks(t *testing.T) {
	m := newMachine(t)
	m.claude("first", m.Dir, 1, asks("first"), quota)
	m.claude("second", m.Dir, 5, asks("second"))
	m.expect("first", "CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=second")
	if run := m.find("/any/second.jsonl").Run; run.Requests[0].Text != "first" {
		t.Errorf("a hook got %v", run.Requests)
	}
	m.codex("third", `"cwd":`+quoted(m.Dir), 10)
	m.expect("second", "CODEX_THREAD_ID=third")
	const inACall = `{"type":"gemini","toolCalls":[{"id":"1","name":"run_shell_command","status":"scheduled"}]}`
	m.gemini("killed", m.Dir, 20, inACall)
	m.gemini("asking", m.Dir, 30, inACall)
	m.expect("asking")
	m.expect("killed", "GEMINI_CLI=1")
}

func TestARelayKeepsTheFirstRequest(t *testing.T) {
	m := newMachine(t)
	const brief = "# Handoff brief\n\nText\n\n## Before you edit\n\nCarry on.\n"
	m.claude("unrelated", m.Dir, 1, asks("unrelated"), quota)
	m.claude("first", m.Dir, 5, asks("one"), asks("two"), asks("three"), asks("four"), asks("five"), quota)
	m.expect("one, three, four, five")
	m.claude("second", m.Dir, 20, asks(brief), quota)
	m.claude("third", m.Dir, 30, asks(brief+"go on"), quota)
	m.expect("one, four, five, go on")
}

func TestWhatTheCardSaysDecidesWhatIsNew(t *testing.T) {
	m := newMachine(t)
	failed := `"type":"user","message":{"content":[{"tool_use_id":"1","is_error":true,"content":"Exit code 2\nA\nB"}]}`
	todos := `"type":"assistant","message":{"content":[{"type":"tool_use","name":"TodoWrite",` +
		`"input":{"todos":[{"content":"x","status":"completed"},{"content":"y\nz"}]}}]}`
	m.claude("long", m.Dir, -5, asks("old"), todos, uses("Bash", "command", "make"), failed, done, done,
		asks("new"), asks("and\nnewer"), quota)
	plan := func() string { return fmt.Sprintln(m.find("").Plan(pack.English)) }
	m.expect("old, new, and\nnewer")
	if got := plan(); got != "new; then: and newer [y z] `make` exited with 2: B\n" {
		t.Errorf("got %q", got)
	}
	m.Append(testrepo.State, "- Status: finished\n")
	if got := plan(); got != "new; then: and newer [] \n" {
		t.Errorf("got %q", got)
	}
	m.expect("new, and\nnewer")
	m.Write(files{testrepo.State: "# State (updated 2020-01-02 12:03 +00:00)\n\n## Next steps\n\n1. No goal\n"})
	if got := plan(); !strings.HasPrefix(got, "old; then: new") {
		t.Errorf("got %q", got)
	}
	m.Write(files{testrepo.State: "## Goal\n\nA card with no stamp, saved just now\n"})
	m.expect("")
	m.Write(files{testrepo.State: "## Goal\n\nNone yet.\n"})
	m.expect("old, new, and\nnewer")
}

func TestATaskThatWasFinishedOnAnotherBranchStaysFinished(t *testing.T) {
	m := newMachine(t)
	m.Remove(testrepo.State)
	finished := []string{
		asks("export"), uses("Edit", "file_path", m.Path("src/a.go")), ok,
		uses("Bash", "command", "agentpack finish"), ok, done,
	}
	m.claude("earlier", m.Dir, -9, asks("export"), quota)
	m.claude("run", m.Dir, 1, finished...)
	m.expect("")
	m.claude("run", m.Dir, 1, append(finished, asks("import"), quota)...)
	m.expect("import")
}

func TestARunStaysWithItsBranch(t *testing.T) {
	m := newMachine(t)
	m.Git("branch", "other")
	m.Write(files{"b.go": "b"})
	m.Commit("More")
	m.claude("run", m.Dir, 1, asks("export"), uses("Edit", "file_path", m.Path("src/a.go")), ok, quota)
	for _, c := range [][2]string{{"-cwip", "export"}, {"other", ""}, {"main", "export"}, {"other", ""}} {
		m.Git("switch", "--quiet", c[0])
		m.expect(c[1])
	}
	m.Write(files{"src/a.go": "the edit, brought along"})
	m.expect("export")
}

func TestAnUnknownFormatIsOneNote(t *testing.T) {
	m := newMachine(t)
	m.claude("cut", m.Dir, 1, asks("cut off"), quota)
	m.claude("new", m.Dir, 5, `"v":9`)
	m.claude("newer", m.Dir, 9, `"v":9`)
	m.expect("cut off")
	if got := m.find("").Unreadable; got != "newer.jsonl" {
		t.Errorf("got %q", got)
	}
}
