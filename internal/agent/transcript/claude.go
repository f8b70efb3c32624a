package transcript

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/tidwall/gjson"
)

// listClaude looks in projects/FOLDER/, where FOLDER is the path that the run began in, with
// dashes. Different paths can give one name, so the rows' own cwd decides whose a run is.
func listClaude(env []string, root string, after time.Time) []file {
	projects := filepath.Join(homeFolder(env, "CLAUDE_CONFIG_DIR", ".claude"), "projects")
	folders, _ := os.ReadDir(projects)
	own := claudeFolder(root)
	var files []file
	for _, folder := range folders {
		if strings.HasPrefix(strings.ToLower(folder.Name())+"-", own) {
			files = append(files, transcriptsIn(filepath.Join(projects, folder.Name()), 0, after)...)
		}
	}
	return files
}

// claudeFolder is how the names of root's folder and of its subfolders' begin, in lower case.
func claudeFolder(root string) string {
	const longest = 200 // Claude puts a hash in place of the rest
	var name []byte
	for _, unit := range utf16.Encode([]rune(root + "/")) {
		if r := rune(unit); r > unicode.MaxASCII || !unicode.In(r, unicode.Letter, unicode.Digit) {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	return strings.ToLower(string(name[:min(len(name), longest)]))
}

func mayMatterToClaude(row []byte) bool {
	row = rowStart(row)
	isPrompt := holds(row, `"user"`) && !holds(row, "tool_use_id", "api-request")
	return isPrompt || holds(row, "Task #", "TaskUpdate", "TodoWrite", "queued_command", BriefTitle, BriefTitleChinese)
}

func readClaude(r *recorder, row gjson.Result) {
	kind := row.Get("type").Str
	if kind != "user" && kind != "assistant" && kind != "attachment" {
		// A session in which nothing was asked holds only such rows.
		r.understood = r.understood || slices.Contains([]string{"system", "summary", "file-history-snapshot"}, kind)
		return
	}
	if r.understood = true; row.Get("isSidechain").Bool() {
		return
	}
	r.at(row.Get("timestamp"))
	r.in(row.Get("cwd").Str)
	switch kind {
	case "user":
		readClaudeUser(r, row)
	case "assistant":
		readClaudeAssistant(r, row)
	default:
		readClaudeAttachment(r, row.Get("attachment"))
	}
}

func readClaudeAttachment(r *recorder, attachment gjson.Result) {
	switch attachment.Get("type").Str {
	case "hook_additional_context":
		r.injected(attachment.Get("content.0").Str)
	case "queued_command": // typed while the agent was working
		if attachment.Get("commandMode").Str == "prompt" && !attachment.Get("isMeta").Bool() {
			r.asked(textOf(attachment.Get("prompt")))
		}
	}
}

func readClaudeUser(r *recorder, row gjson.Result) {
	content := row.Get("message.content")
	for _, part := range content.Array() {
		if id := part.Get("tool_use_id"); id.Exists() {
			r.returned(id.Str, claudeOutcome(part))
			if task := row.Get("toolUseResult.task"); strings.HasPrefix(part.Get("content").Str, "Task #") {
				r.planStep(task.Get("id").String(), task.Get("subject").Str, task.Get("status").Str)
			}
		}
	}
	switch text := textOf(content); {
	case text == "" || row.Get("isMeta").Bool() || row.Get("isCompactSummary").Bool():
	case strings.HasPrefix(text, "[Request interrupted by user"):
		r.ended(Interrupted, "")
	case strings.HasPrefix(text, "<command-message>"): // a skill; the client's own commands open with their name
		name := between(text, "<command-name>", "</command-name>")
		r.asked(name + " " + between(text, "<command-args>", "</command-args>"))
	default:
		r.asked(text)
	}
}

func claudeOutcome(result gjson.Result) outcome {
	if !result.Get("is_error").Bool() {
		return outcome{exited: true}
	}
	status, output, _ := strings.Cut(textOf(result.Get("content")), "\n")
	code, exited := numberAfter(status, "Exit code ")
	return outcome{refused: true, exited: exited, code: code, output: output}
}

func readClaudeAssistant(r *recorder, row gjson.Result) {
	message := row.Get("message")
	content := message.Get("content")
	if row.Get("isApiErrorMessage").Bool() {
		how := Error
		if cause := row.Get("error").Str; cause == "rate_limit" || cause == "billing_error" {
			how = Quota
		}
		r.ended(how, textOf(content))
		return
	}
	if message.Get("model").Str == "<synthetic>" { // the client's filler, not the agent's words
		return
	}
	if text := textOf(content); text != "" {
		if r.said(text); message.Get("stop_reason").Str != "tool_use" {
			r.answered()
		}
	}
	for _, part := range content.Array() {
		if part.Get("type").Str == "tool_use" {
			r.called(part.Get("id").Str, claudeCall(r, part.Get("name").Str, part.Get("input")))
		}
	}
}

func claudeCall(r *recorder, tool string, input gjson.Result) call {
	switch tool {
	case "Bash", "PowerShell":
		if !input.Get("run_in_background").Bool() { // or its result would say only that it started
			return call{command: input.Get("command").Str}
		}
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		return call{file: cmp.Or(input.Get("file_path").Str, input.Get("notebook_path").Str)}
	case "TodoWrite":
		r.planned(input.Get("todos"), "content")
	case "TaskUpdate":
		r.planStep(input.Get("taskId").String(), input.Get("subject").Str, input.Get("status").Str)
	}
	return call{}
}

// planStep adds or changes one task of Claude's list. An empty text or status stays as it was.
func (r *recorder) planStep(id, text, status string) {
	i := slices.IndexFunc(r.Plan, func(step Step) bool { return step.id == id })
	if i < 0 && text == "" {
		return
	}
	if i < 0 {
		i, r.Plan = len(r.Plan), append(r.Plan, Step{id: id})
	}
	step := &r.Plan[i]
	step.Text, step.At = cmp.Or(text, step.Text), r.now
	if status != "" {
		step.Done = status == "completed"
	}
	if status == "deleted" {
		r.Plan = slices.Delete(r.Plan, i, i+1)
	}
}
