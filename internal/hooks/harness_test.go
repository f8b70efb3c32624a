package hooks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/agentpack/agentpack/internal/testrepo"
)

type fields = map[string]any

// client plays an agent, with the payloads that its documentation gives.
type client struct {
	*testrepo.Repo
	t       *testing.T
	name    string
	session string
	cwd     string        // from the repository's root
	skipped time.Duration // added to the real clock, which dates the files
}

const transcriptFile = ".git/transcript.jsonl"

// newClient makes a pack, with a config if one is given. No session has started.
func newClient(t *testing.T, name, config string) *client {
	t.Helper()
	files := testrepo.PackFiles(t, "en")
	files["store/round.go"] = "package store\n"
	if config != "" {
		files[".agentpack.toml"] = config
	}
	r := testrepo.New(t, files)
	r.Commit("Start")
	return &client{Repo: r, t: t, name: name, session: "s1"}
}

func eachClient(t *testing.T, config string, test func(*client)) {
	t.Parallel()
	for _, name := range []string{"claude", "codex", "gemini"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newClient(t, name, config))
		})
	}
}

// heard is what the agent makes of a reply.
type heard struct {
	refused bool
	text    string
}

func (c *client) raw(event string, extra fields) (string, error) {
	input := fields{"session_id": c.session, "cwd": c.Path(c.cwd), "hook_event_name": event}
	input["transcript_path"] = c.Path(transcriptFile)
	if c.name == "gemini" {
		input["timestamp"] = "2027-01-02T12:00:00.000Z"
	}
	maps.Copy(input, extra)
	var out bytes.Buffer
	err := Run([]string{c.name}, strings.NewReader(asText(input)), &out, c.Env, time.Now().Add(c.skipped))
	return out.String(), err
}

// send fails the test on a reply that the agent would not understand.
func (c *client) send(event, geminiEvent string, extra fields) heard {
	c.t.Helper()
	if c.name == "gemini" {
		event = geminiEvent
	}
	out, err := c.raw(event, extra)
	if err != nil {
		c.t.Fatalf("%s: %v", event, err)
	}
	if out == "" {
		return heard{}
	}
	var got struct {
		Decision, Reason   string
		HookSpecificOutput *struct {
			HookEventName, AdditionalContext, PermissionDecision,
			PermissionDecisionReason string
		}
	}
	decoder := json.NewDecoder(strings.NewReader(out))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&got); err != nil {
		c.t.Fatalf("%s: %v in %s", event, err, out)
	}
	switch specific, stop := got.HookSpecificOutput, event == "Stop" || event == "AfterAgent"; {
	case specific == nil && (stop && got.Decision == "block" || event == "BeforeTool" && got.Decision == "deny"):
		return heard{true, got.Reason}
	case specific == nil || stop || got.Decision != "" || specific.HookEventName != event:
	case event == "PreToolUse" && specific.PermissionDecision == "deny":
		return heard{true, specific.PermissionDecisionReason}
	case specific.PermissionDecision == "" && len(specific.AdditionalContext) <= 10_000 &&
		!strings.HasPrefix(event, "Pre"):
		return heard{false, specific.AdditionalContext}
	}
	c.t.Fatalf("%s does not understand %s on %s", c.name, out, event)
	return heard{}
}

func (c *client) start(source string) heard {
	c.t.Helper()
	return c.send("SessionStart", "SessionStart", fields{"source": source})
}

func (c *client) prompt(text string) heard {
	c.t.Helper()
	return c.send("UserPromptSubmit", "BeforeAgent", fields{"prompt": text})
}

func (c *client) stop() heard {
	c.t.Helper()
	return c.send("Stop", "AfterAgent", fields{"stop_hook_active": false})
}

func (c *client) before(call fields) heard {
	c.t.Helper()
	return c.send("PreToolUse", "BeforeTool", call)
}

func (c *client) after(call fields, code int, output string) heard {
	c.t.Helper()
	call, event := maps.Clone(call), "PostToolUse"
	switch {
	case c.name == "codex":
		call["tool_response"] = output
	case c.name == "gemini" && code != 0:
		output += fmt.Sprintf("\nExit Code: %d", code)
		fallthrough
	case c.name == "gemini":
		call["tool_response"] = fields{"returnDisplay": "", "llmContent": fmt.Sprintf(
			"<untrusted_context>\nOutput: %s\nProcess Group PGID: %d\n</untrusted_context>", output,
			time.Now().Nanosecond())}
	case code != 0:
		event, call["error"] = "PostToolUseFailure", fmt.Sprintf("Exit code %d\n%s", code, output)
	default:
		call["tool_response"] = fields{"stdout": output, "stderr": "", "interrupted": false, "isImage": false}
	}
	return c.send(event, "AfterTool", call)
}

func (c *client) shell(command string) fields {
	if c.name == "gemini" {
		return fields{"tool_name": "run_shell_command", "tool_input": fields{"command": command}}
	}
	return fields{"tool_name": "Bash", "tool_input": fields{"command": command}}
}

func (c *client) patch(body string) fields {
	return fields{"tool_name": "apply_patch",
		"tool_input": fields{"command": "*** Begin Patch\n" + body + "\n*** End Patch"}}
}

func prefixed(mark, text string) string {
	return mark + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+mark)
}

func (c *client) writing(name, text string) fields {
	if c.name == "codex" {
		return c.patch("*** Add File: " + name + "\n" + prefixed("+", text))
	}
	tool := map[string]string{"claude": "Write", "gemini": "write_file"}[c.name]
	return fields{"tool_name": tool, "tool_input": fields{"file_path": c.Path(name), "content": text}}
}

// editing replaces whole lines.
func (c *client) editing(name, old, text string) fields {
	if c.name == "codex" {
		return c.patch("*** Update File: " + name + "\n@@\n" + prefixed("-", old) + "\n" + prefixed("+", text))
	}
	tool := map[string]string{"claude": "Edit", "gemini": "replace"}[c.name]
	return fields{"tool_name": tool, "tool_input": fields{"file_path": c.Path(name), "old_string": old,
		"new_string": text}}
}

// run is a whole command, which must be let through. It gives what is said afterwards.
func (c *client) run(command string, code int, output string) heard {
	c.t.Helper()
	c.quiet(c.before(c.shell(command)))
	return c.after(c.shell(command), code, output)
}

// write really writes a file, through the agent's tool.
func (c *client) write(name, text string) {
	c.t.Helper()
	c.quiet(c.before(c.writing(name, text)))
	c.Write(testrepo.Files{name: text})
	c.quiet(c.after(c.writing(name, text), 0, "done"))
}

func (c *client) writeMany(prefix string, count int) {
	c.t.Helper()
	for i := range count {
		c.write(fmt.Sprintf("store/%s%d.go", prefix, i), "package store\n")
	}
}

// commit really commits, through the agent's shell.
func (c *client) commit() {
	c.t.Helper()
	c.Commit("Work")
	c.quiet(c.run("git add -A && git commit -qm Work", 0, c.Git("rev-parse", "HEAD")))
}

func (c *client) quiet(h heard) {
	c.t.Helper()
	if h != (heard{}) {
		c.t.Fatalf("want silence, got %+v", h)
	}
}

func (c *client) told(h heard, wants ...string)    { c.t.Helper(); c.expect(h, false, wants) }
func (c *client) refused(h heard, wants ...string) { c.t.Helper(); c.expect(h, true, wants) }

func (c *client) expect(h heard, refused bool, wants []string) {
	c.t.Helper()
	for _, want := range wants {
		if h.refused != refused || !strings.Contains(h.text, want) {
			c.t.Fatalf("want refused=%v and %q, got %+v", refused, want, h)
		}
	}
}
