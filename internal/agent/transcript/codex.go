package transcript

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agentpack/agentpack/internal/project"
)

// listCodex lists sessions/YEAR/MONTH/DAY/, which all projects share. A run that
// is taken up again goes on in its first day's file, so no day can be passed over.
func listCodex(env []string, _ string, after time.Time) []file {
	return transcriptsIn(filepath.Join(homeFolder(env, "CODEX_HOME", ".codex"), "sessions"), 3, after)
}

// mayBeCodexRunOf rules out another project's run, or a subagent's, by the start of its first row.
func mayBeCodexRunOf(p *project.Project, path string) bool {
	opened, _, err := open(path)
	if err != nil {
		return false
	}
	defer func() { _ = opened.Close() }()
	first := make([]byte, 4<<10)
	n, _ := opened.Read(first)
	meta := gjson.GetBytes(first[:n], "payload")
	dir := meta.Get("cwd")
	return !meta.Get("source.subagent").Exists() && (!dir.Exists() || isOwnFolder(p, dir.Str))
}

func mayMatterToCodex(row []byte) bool {
	return holds(rowStart(row),
		"session_meta", "UserMessage", "user_message", "update_plan", BriefTitle, BriefTitleChinese)
}

func readCodex(r *recorder, row gjson.Result) {
	kind, payload := row.Get("type").Str, row.Get("payload")
	if !slices.Contains([]string{"session_meta", "response_item", "event_msg"}, kind) {
		return
	}
	r.at(row.Get("timestamp"))
	if kind == "session_meta" {
		if !payload.Get("source.subagent").Exists() {
			r.in(payload.Get("cwd").Str)
		}
		return
	}
	switch payload.Get("type").Str {
	case "item_completed":
		readCodexItem(r, payload.Get("item"))
	case "user_message": // this and the next are how earlier versions wrote those items
		r.asked(payload.Get("message").Str)
	case "agent_message":
		r.said(payload.Get("message").Str)
	case "message": // the model's own view, with AGENTS.md and hooks' context among the prompts
		r.injected(payload.Get("content.0.text").Str)
	case "function_call", "custom_tool_call":
		arguments := gjson.Parse(payload.Get("arguments").Str)
		if payload.Get("name").Str == "update_plan" {
			r.planned(arguments.Get("plan"), "step")
		}
		r.called(payload.Get("call_id").Str, call{command: arguments.Get("cmd").Str})
	case "function_call_output", "custom_tool_call_output":
		r.returned(payload.Get("call_id").Str, codexOutcome(payload.Get("output").Str))
	case "token_count":
		if resets := fullestWindow(payload).Get("resets_at").Int(); resets > 0 {
			r.Resets = time.Unix(resets, 0).Format("2006-01-02 15:04 -07:00")
		}
	case "turn_aborted":
		r.ended(Interrupted, "")
	case "task_complete":
		readCodexEnd(r, payload.Get("error"))
	}
}

func readCodexItem(r *recorder, item gjson.Result) {
	switch item.Get("type").Str {
	case "UserMessage":
		r.asked(textOf(item.Get("content")))
	case "AgentMessage":
		r.said(textOf(item.Get("content")))
	case "FileChange":
		for file := range item.Get("changes").Map() {
			if item.Get("status").Str == "completed" {
				r.edited(file)
			}
		}
	case "CommandExecution": // a slow command ends long after its call has returned
		id, code := item.Get("id").Str, item.Get("exit_code")
		if words := item.Get("command").Array(); len(words) > 0 && r.calls[id].command == "" {
			r.calls[id] = call{command: words[len(words)-1].Str, start: r.before}
		}
		output := item.Get("aggregated_output").Str
		r.returned(id, outcome{exited: code.Type == gjson.Number, code: int(code.Int()), output: output})
	}
}

// codexOutcome reads what the model was told of a command. One that the sandbox may have stopped has no other row.
func codexOutcome(told string) outcome {
	header, output, _ := strings.Cut(told, "Output:\n")
	code, exited := numberAfter(header, "Process exited with code ")
	return outcome{exited: exited, code: code, output: output}
}

func readCodexEnd(r *recorder, failure gjson.Result) {
	switch {
	case failure.Get("codex_error_info").Str == "usage_limit_exceeded":
		r.ended(Quota, failure.Get("message").Str)
	case failure.IsObject():
		r.ended(Error, failure.Get("message").Str)
	default:
		r.answered()
	}
}

// fullestWindow picks between the quota of some hours and that of the week.
func fullestWindow(count gjson.Result) gjson.Result {
	short, long := count.Get("rate_limits.primary"), count.Get("rate_limits.secondary")
	if long.Get("used_percent").Num > short.Get("used_percent").Num {
		return long
	}
	return short
}

// CodexStatus is what Codex writes to its transcript and does not tell its hooks.
type CodexStatus struct {
	QuotaUsed, ContextUsed float64 // in percent, or 0 where that is not shown
	Exited                 bool    // the call that was asked about
	ExitCode               int
}

// ReadCodexStatus finds how much a run has used and, unless callID is "", how that recent call exited.
func ReadCodexStatus(path, callID string) (s CodexStatus) {
	words := []string{`"token_count"`}
	if callID != "" {
		words = append(words, `"`+callID+`"`)
	}
	for _, length := range []int64{headBytes, farBytes} { // a call's row holds its output, and is seldom long
		isMentioned := false
		for _, row := range lastRowsWith(path, length, words...) {
			payload := row.Get("payload")
			if used := fullestWindow(payload).Get("used_percent"); used.Exists() {
				s.QuotaUsed = used.Num
			}
			if window := payload.Get("info.model_context_window").Num; window > 0 {
				s.ContextUsed = 100 * payload.Get("info.last_token_usage.total_tokens").Num / window
			}
			if id := cmp.Or(payload.Get("item.id").Str, payload.Get("call_id").Str); id != callID || s.Exited {
				continue
			}
			isMentioned = true
			told := codexOutcome(payload.Get("output").Str)
			s.Exited, s.ExitCode = told.exited, told.code
			if exit := payload.Get("item.exit_code"); exit.Type == gjson.Number {
				s.Exited, s.ExitCode = true, int(exit.Int())
			}
		}
		if callID == "" || isMentioned {
			break
		}
	}
	return s
}
