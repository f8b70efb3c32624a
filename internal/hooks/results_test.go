package hooks

import (
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/hooks/guard"
)

func TestHowEachAgentReportsACall(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		agent   *Agent
		fields  string
		outcome guard.Outcome
		output  string
	}{
		{claude(), `"tool_response": {"stdout": "a", "backgroundTaskId": "1"}`, guard.Unknown, "a\n"},
		{gemini(), `"tool_response": {"llmContent": "", "error": "no match"}`, guard.Failed, "no match"},
		{opencode(), `"tool_name": "bash", "tool_response": {"exit": 0, "output": "a"}`, guard.Succeeded, "a"},
		{opencode(), `"tool_name": "bash", "tool_response": {"exit": null, "output": "a"}`, guard.Failed, "a"},
		{opencode(), `"tool_name": "read", "tool_response": {"output": "a"}`, guard.Succeeded, "a"},
		{copilot(), `"tool_result": {"result_type": "success", "text_result_for_llm": "a"}`, guard.Unknown, "a"},
		{copilot(), `"hook_event_name": "PostToolUseFailure", "error": "a"`, guard.Failed, "a"},
	} {
		p, err := readPayload(strings.NewReader(`{"hook_event_name": "PostToolUse", ` + c.fields + "}"))
		if got := c.agent.result(p); err != nil || got != (guard.Result{Outcome: c.outcome, Output: c.output}) {
			t.Errorf("%s, %s: got %+v, %v", c.agent.Name, c.fields, got, err)
		}
	}
}
