package hooks

import (
	"maps"
	"path/filepath"
	"strings"

	"github.com/agentpack/agentpack/internal/hooks/guard"
)

// effectOf knows the built-in tools of every agent, since no two give one name
// different meanings.
func effectOf(tool string) guard.Effect {
	switch tool {
	case "Bash", "PowerShell", "bash", "powershell", "run_shell_command":
		return guard.Runs
	case "Write", "Edit", "MultiEdit", "NotebookEdit", "apply_patch", "write_file", "replace", "create", "edit":
		return guard.Edits
	case "BashOutput", "TaskOutput", "Monitor", "wait", "wait_agent", "read_bash", "read_background_output":
		return guard.Waits
	case "Read", "Glob", "Grep", "LS", "LSP", "WebFetch", "WebSearch", "ToolSearch", "Skill", "Agent", "Task",
		"AskUserQuestion", "TodoWrite", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet", "EnterPlanMode", "ExitPlanMode",
		"update_plan", "view_image", "request_user_input", "view", "grep", "rg",
		"read_file", "read_many_files", "list_directory", "glob", "grep_search", "search_file_content", "web_fetch",
		"google_web_search", "write_todos", "ask_user", "activate_skill", "update_topic", "enter_plan_mode", "exit_plan_mode":
		return guard.Reads
	}
	return guard.Acts
}

func callOf(p payload) guard.Call {
	tool, input := p.text("tool_name"), p.object("tool_input")
	call := guard.Call{Effect: effectOf(tool), Subagent: p.text("agent_id")}
	// A model rewords these fields from one try to the next, so they do not make a call new.
	essence := maps.Clone(input)
	for _, remark := range []string{"description", "instruction", "timeout"} {
		if call.Effect == guard.Runs || call.Effect == guard.Edits {
			delete(essence, remark)
		}
	}
	bare := p.text("tool_input") // a patch may be the whole input
	call.Identity = tool + asText(essence) + bare

	switch text := input.text("command", "input", "patch") + bare; {
	case call.Effect == guard.Runs:
		call.Command = text
		if dir := input.text("dir_path", "workdir"); dir != "" {
			call.Command = "cd '" + strings.ReplaceAll(filepath.ToSlash(dir), "'", `'"'"'`) + "'; " + text
		}
	case call.Effect == guard.Edits && strings.Contains(text, "*** Begin Patch"):
		call.Writes = guard.PatchWrites(text)
	case call.Effect == guard.Edits:
		if name := input.text("file_path", "notebook_path", "path"); name != "" {
			call.Writes = []guard.Write{{Path: name, Apply: func(old string) string { return edited(old, input) }}}
		}
	}
	return call
}

// edited is what an editing tool makes of a text. Like the tools, it matches
// whatever the line endings. An edit that does not fit changes nothing.
func edited(text string, input payload) string {
	if input["content"] != nil || input["file_text"] != nil {
		return input.text("content", "file_text")
	}
	edits, several := input["edits"].([]any)
	if !several {
		edits = []any{map[string]any(input)}
	}
	text = guard.PlainLines(text)
	for _, item := range edits {
		fields, _ := item.(map[string]any)
		edit, count := payload(fields), 1
		if edit.flag("replace_all") || edit.flag("allow_multiple") || edit["expected_replacements"] != nil {
			count = -1
		}
		if old := guard.PlainLines(edit.text("old_string", "old_str")); old != "" {
			text = strings.Replace(text, old, edit.text("new_string", "new_str"), count)
		}
	}
	return text
}
