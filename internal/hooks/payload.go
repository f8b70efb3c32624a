package hooks

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/agent/transcript"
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

// flag reports whether one of the named fields is true.
func (p payload) flag(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p[name] == true })
}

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
		Transcript: p.text("transcript_path"),
		Prompt:     p.text("prompt"), Continued: p.flag("stop_hook_active"),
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
		e.Kind = 0 // it comes before every request; only the transcript shows a real one
	case e.Kind == guard.Prompt:
		e.Deaf = a.Name == agent.Copilot
	case e.Kind == guard.AfterCall:
		e.Call, e.Result = a.callOf(p), a.result(p)
		if p.object("tool_input").flag("run_in_background", "is_background") || p.text("tool_name") == "Monitor" {
			e.Result.Outcome = guard.Unknown // it has only begun
		}
	case e.Kind == guard.BeforeCall:
		e.Call = a.callOf(p)
		e.Call.FailsSilently = (a.Name == agent.Codex || a.Name == agent.OpenCode) && e.Call.Effect == guard.Edits
	}
	return e
}

// addFromTranscript adds what an agent writes to its transcript and leaves out of the event.
func (a *Agent) addFromTranscript(e *guard.Event, p payload) {
	if e.Kind != guard.Start && e.Kind != guard.Prompt && e.Kind != guard.AfterCall {
		return
	}
	switch a.Name {
	case agent.Codex:
		callID := ""
		if e.Call.Effect == guard.Runs {
			callID = p.text("tool_use_id")
		}
		status := transcript.ReadCodexStatus(e.Transcript, callID)
		e.QuotaUsed, e.ContextUsed = status.QuotaUsed, status.ContextUsed
		if status.Exited {
			e.Result.Outcome = outcomeOf(status.ExitCode == 0)
		}
	case agent.Gemini:
		e.Compaction = transcript.GeminiLastCompaction(e.Transcript)
		isInnerCall := e.Kind == guard.AfterCall && p.text("tool_name") != "invoke_agent"
		if isInnerCall && transcript.GeminiInSubagent(e.Transcript) {
			e.Call.Subagent = "unnamed"
		}
	}
}

// isAside spots an event that has a known name and must not be counted as one.
func isAside(e guard.Event, p payload) bool {
	ofSubagent := p.text("agent_id") != ""
	switch e.Kind {
	case guard.Prompt: // Claude Code also sends one when a background task ends
		return ofSubagent || strings.HasPrefix(strings.TrimSpace(e.Prompt), "<task-notification>")
	case guard.Compact, guard.Failure:
		return ofSubagent
	}
	return p.flag("is_interrupt", "review_only") // a call that was cut short, or that Codex will not make
}
