package hooks

import (
	"cmp"
	"strings"

	"github.com/agentpack/agentpack/internal/hooks/guard"
)

func outcomeOf(succeeded bool) guard.Outcome {
	if succeeded {
		return guard.Succeeded
	}
	return guard.Failed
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

func opencodeResult(p payload) guard.Result {
	response := p.object("tool_response")
	// A command that was killed has no exit code. Any other tool that fails sends no event.
	succeeded := response["exit"] == 0.0 || effectOf(p.text("tool_name")) != guard.Runs
	return guard.Result{Outcome: outcomeOf(succeeded), Output: response.text("output")}
}

func copilotResult(p payload) guard.Result {
	if p.text("hook_event_name") == "PostToolUseFailure" {
		return claudeResult(p)
	}
	// Its "success" is the tool's, whatever became of the command.
	output := p.object("tool_result").text("text_result_for_llm")
	return guard.Result{Output: cmp.Or(output, asText(p["tool_response"]))}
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
