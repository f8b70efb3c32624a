package hooks

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/hooks/guard"
	"github.com/agentpack/agentpack/internal/source"
)

// maxPayload is above the largest image that an agent reads into a tool result.
const maxPayload = 32 << 20

// payload is an event as it comes on stdin. The agents agree on most names.
type payload map[string]any

func readPayload(stdin io.Reader) (payload, error) {
	data, err := io.ReadAll(io.LimitReader(stdin, maxPayload+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxPayload {
		return nil, fmt.Errorf("the event on stdin is larger than %d MiB", maxPayload>>20)
	}
	var p payload
	// The parser's own error could quote a command, so it is left out.
	if json.Unmarshal(bytes.TrimPrefix(data, []byte(source.BOM)), &p) != nil {
		return nil, errors.New("the event on stdin is not a JSON object")
	}
	if p.text("hook_event_name") == "" {
		return nil, errors.New("the event on stdin has no hook_event_name")
	}
	return p, nil
}

// text returns the first of the named fields that is a string with something in it.
func (p payload) text(names ...string) string {
	for _, name := range names {
		if text, _ := p[name].(string); text != "" {
			return text
		}
	}
	return ""
}

func (p payload) flag(name string) bool { return p[name] == true }

func (p payload) object(name string) payload {
	object, _ := p[name].(map[string]any)
	return object
}

// asText gives equal values equal text, whatever the order of their keys.
func asText(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	data, _ := json.Marshal(value) // it came from JSON
	return string(data)
}

// speaker is the agent that really sent the payload: Copilot and Cursor also run
// the hooks in Claude Code's settings. It is nil for Cursor, which gets no answer.
func (a *Agent) speaker(p payload) *Agent {
	switch {
	case p["cursor_version"] != nil || p["loop_count"] != nil:
		return nil
	case a.Name == agent.Claude && (p["timestamp"] != nil || p.text("source") == "new"):
		return copilot()
	}
	return a
}

// event translates a payload. Its Kind is zero if no guardrail is about it.
func (a *Agent) event(p payload) guard.Event {
	e := guard.Event{
		Agent: string(a.Name), Session: p.text("session_id"), Dir: p.text("cwd"),
		Prompt: p.text("prompt"), Continued: p.flag("stop_hook_active"),
	}
	for _, known := range a.events {
		if known.name == p.text("hook_event_name") {
			e.Kind = known.kind
		}
	}
	switch {
	case isAside(e, p):
		e.Kind = 0
	case e.Kind == guard.Start && p.text("source") == "compact":
		e.Kind = guard.Restart
	case e.Kind == guard.Compact && a.Name == agent.Gemini && p.text("trigger") == "auto":
		e.Kind = guard.MayCompact // it comes before every request, ahead of the check on size
	case e.Kind == guard.Prompt:
		e.Deaf = a.Name == agent.Copilot
	case e.Kind == guard.AfterCall:
		e.Call, e.Result = callOf(p), a.result(p)
		if input := p.object("tool_input"); input.flag("run_in_background") || input.flag("is_background") {
			e.Result.Outcome = guard.Unknown // it has only begun
		}
	case e.Kind == guard.BeforeCall:
		e.Call = callOf(p)
		e.Call.FailsSilently = a.Name == agent.Codex && e.Call.Effect == guard.Edits
	}
	return e
}

// isAside spots an event that has a known name and must not be counted as one.
func isAside(e guard.Event, p payload) bool {
	ofSubagent := p.text("agent_id") != ""
	switch e.Kind {
	case guard.Prompt: // Claude Code also sends one when a background task ends
		return ofSubagent || strings.HasPrefix(strings.TrimSpace(e.Prompt), "<task-notification>")
	case guard.Compact:
		return ofSubagent
	}
	return p.flag("is_interrupt") || p.flag("review_only") // a call that was cut short, or that Codex will not make
}

func claudeResult(p payload) guard.Result {
	response := p.object("tool_response")
	switch {
	case p.text("hook_event_name") == "PostToolUseFailure":
		return guard.Result{Outcome: guard.Failed, Output: p.text("error")}
	case response["stdout"] == nil:
		return guard.Result{Outcome: guard.Succeeded, Output: asText(p["tool_response"])}
	}
	result := guard.Result{Outcome: guard.Succeeded, Output: response.text("stdout") + "\n" + response.text("stderr")}
	if response.flag("interrupted") || response["backgroundTaskId"] != nil {
		result.Outcome = guard.Unknown
	}
	return result
}

func codexResult(p payload) guard.Result { return guard.Result{Output: asText(p["tool_response"])} }

func copilotResult(p payload) guard.Result {
	if p.text("hook_event_name") == "PostToolUseFailure" {
		return claudeResult(p)
	}
	// Its "success" is the tool's, whatever became of the command.
	return guard.Result{Output: cmp.Or(p.object("tool_result").text("text_result_for_llm"), asText(p["tool_response"]))}
}

// geminiResult reads the lines that Gemini CLI puts around a command's output.
// The exit code is there only if it is not 0, and the process ID is always new.
func geminiResult(p payload) guard.Result {
	response := p.object("tool_response")
	result := guard.Result{Outcome: guard.Succeeded}
	ranCommand := effectOf(p.text("tool_name")) == guard.Runs
	var output strings.Builder
	for line := range strings.Lines(asText(response["llmContent"])) {
		label, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		exited := (label == "Exit Code" || label == "Signal") && value != "0" && value != "(none)"
		cancelled := strings.HasPrefix(label, "Command was") && strings.Contains(label, "cancelled")
		if ranCommand && (exited || cancelled) {
			result.Outcome = guard.Failed
		}
		if label != "Process Group PGID" {
			output.WriteString(strings.TrimPrefix(line, "Output: "))
		}
	}
	if failure := response["error"]; failure != nil && failure != "" {
		result.Outcome = guard.Failed
		output.WriteString(asText(failure))
	}
	result.Output = output.String()
	return result
}
