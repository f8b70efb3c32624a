package hooks

import (
	"maps"
	"runtime"
	"strings"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/hooks/guard"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
)

// effectOf knows the built-in tools of every agent, since no two give one name
// different meanings.
func effectOf(tool string) guard.Effect {
	const readers = fileReaders + " Glob LS LSP WebFetch WebSearch ToolSearch Skill Agent Task AskUserQuestion " +
		"TodoWrite TaskCreate TaskUpdate TaskList TaskGet EnterPlanMode ExitPlanMode update_plan view_image " +
		"request_user_input rg read_many_files list_directory glob search_file_content web_fetch " +
		"google_web_search write_todos ask_user activate_skill update_topic enter_plan_mode exit_plan_mode " +
		"invoke_agent list webfetch websearch todowrite task skill question"
	switch {
	case shell.InList("Bash PowerShell Monitor bash powershell run_shell_command", tool):
		return guard.Runs
	case shell.InList("Write Edit MultiEdit NotebookEdit apply_patch write_file replace create edit write", tool):
		return guard.Edits
	case shell.InList("BashOutput TaskOutput wait wait_agent read_bash read_background_output", tool):
		return guard.Waits
	case shell.InList(readers, tool):
		return guard.Reads
	}
	return guard.Acts
}

// fileReaders are the tools that can show the model one file's text.
const fileReaders = "Read Grep read_file grep_search read view grep"

func (a *Agent) callOf(p payload) guard.Call {
	tool, input := p.text("tool_name"), p.object("tool_input")
	call := guard.Call{Effect: effectOf(tool), Subagent: p.text("agent_id")}
	essence := maps.Clone(input)
	if call.Effect == guard.Runs || call.Effect == guard.Edits {
		// A model rewords these fields from one try to the next, so they do not make a call new.
		const reworded = "description instruction timeout"
		maps.DeleteFunc(essence, func(key string, _ any) bool { return shell.InList(reworded, key) })
	}
	bare := p.text("tool_input") // a patch may be the whole input
	call.Identity = tool + asText(essence) + bare

	file := input.text("file_path", "filePath", "notebook_path", "path")
	switch text := input.text("command", "input", "patch", "patchText") + bare; {
	case call.Effect == guard.Runs:
		// On Windows these two run every command in PowerShell, whatever they call the tool.
		alwaysPowerShell := runtime.GOOS == "windows" && (a.Name == agent.Gemini || a.Name == agent.Codex)
		call.Command, call.PowerShell = text, alwaysPowerShell || strings.EqualFold(tool, "PowerShell")
		call.Dir = input.text("dir_path", "workdir")
	case call.Effect == guard.Edits && file == "":
		call.Writes = guard.PatchWrites(text)
	case call.Effect == guard.Edits:
		call.Writes = []guard.Write{{Path: file, Apply: func(old string) string { return edited(old, input) }}}
	case shell.InList(fileReaders, tool):
		call.Shows = file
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
	text = source.Plain(text)
	for _, item := range edits {
		fields, _ := item.(map[string]any)
		edit, count := payload(fields), 1
		if edit.flag("replace_all", "replaceAll", "allow_multiple") || edit["expected_replacements"] != nil {
			count = -1
		}
		if old := source.Plain(edit.text("old_string", "oldString", "old_str")); old != "" {
			text = strings.Replace(text, old, edit.text("new_string", "newString", "new_str"), count)
		}
	}
	return text
}
