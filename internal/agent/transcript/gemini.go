package transcript

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// listGemini looks in tmp/NAME/chats/, where projects.json gives each folder its NAME.
// Subagents' transcripts lie one folder further down.
func listGemini(env []string, root string, after time.Time) []file {
	home := filepath.Join(homeFolder(env, "GEMINI_CLI_HOME", "."), ".gemini")
	registry, _ := os.ReadFile(filepath.Join(home, "projects.json"))
	var files []file
	for dir, name := range gjson.GetBytes(registry, "projects").Map() {
		below, err := filepath.Rel(root, dir)
		if err != nil || !filepath.IsLocal(below) || !filepath.IsLocal(name.Str) {
			continue
		}
		for _, f := range transcriptsIn(filepath.Join(home, "tmp", name.Str, "chats"), 0, after) {
			f.dir = dir
			files = append(files, f)
		}
	}
	return files
}

func mayMatterToGemini(row []byte) bool {
	isPrompt := holds(rowStart(row), `"user"`) && !holds(rowStart(row), "functionResponse")
	return isPrompt || holds(rowStart(row), "$patch") || holds(row, "write_todos") // which follows the thoughts
}

// readGemini takes each message several times: it is written again as its calls are made and return.
func readGemini(r *recorder, row gjson.Result) {
	kind := row.Get("type").Str
	if !slices.Contains([]string{"user", "gemini", "info", "error"}, kind) {
		r.understood = r.understood || row.Get("projectHash").Exists()
		if row.Get("$patch").Exists() {
			r.copiesUntil = time.Time{}
		}
		return
	}
	r.at(row.Get("timestamp"))
	content := row.Get("content")
	text := textOf(content)
	switch {
	case kind == "user" && strings.Contains(text, "</state_snapshot>"):
		// A compaction writes its summary, then at once a copy of each message that stays, then a $patch.
		r.copiesUntil = r.now.Add(time.Second)
	case r.now.Before(r.copiesUntil):
	case kind == "gemini" && content.IsArray(): // the client's filler, not the agent's words
	case kind == "user":
		r.injected(text)
		r.asked(cmp.Or(textOf(row.Get("displayContent")), text)) // the latter has the files that @ named
	case kind == "gemini":
		if r.said(text); text != "" {
			r.answered()
		}
		for _, tool := range row.Get("toolCalls").Array() {
			readGeminiCall(r, tool)
		}
	case kind == "error" && r.midTurn && strings.Contains(strings.ToLower(text), "quota"):
		r.ended(Quota, text)
	case kind == "error" && r.midTurn:
		r.ended(Error, text)
	case text == "Request cancelled.":
		r.ended(Interrupted, "")
	}
}

func readGeminiCall(r *recorder, tool gjson.Result) {
	var c call
	switch arguments := tool.Get("args"); tool.Get("name").Str {
	case "run_shell_command":
		c.command = arguments.Get("command").Str
	case "write_file", "replace":
		c.file = arguments.Get("file_path").Str
	case "write_todos":
		r.planned(arguments.Get("todos"), "description")
	}
	id := tool.Get("id").Str
	if _, waiting := r.calls[id]; !waiting {
		r.called(id, c)
	}
	if isGeminiWaiting(tool) {
		return
	}
	r.at(tool.Get("timestamp"))
	// A command that failed still has the status "success". Its exit code follows its output, unless that is 0.
	ran := tool.Get("status").Str == "success"
	result := outcome{refused: !ran, exited: ran}
	told := tool.Get("result.0.functionResponse.response.output").Str
	if i := strings.LastIndex(told, "\nExit Code: "); i >= 0 {
		result.code, result.exited = numberAfter(told[i:], "Exit Code: ")
		_, result.output, _ = strings.Cut(told[:i], "Output: ")
		result.output = strings.TrimPrefix(result.output, "(empty)")
	}
	r.returned(id, result)
}

func isGeminiWaiting(tool gjson.Result) bool {
	return !slices.Contains([]string{"success", "error", "cancelled"}, tool.Get("status").Str)
}

// GeminiLastCompaction is the offset in a transcript at which Gemini last dropped messages,
// or 0 if it has not of late. Its PreCompress event says nothing, as it comes before every request.
func GeminiLastCompaction(path string) (offset int64) {
	for end, row := range lastRowsWith(path, nearBytes, "removeIds") {
		if row.Get("$patch.removeIds.0").Exists() {
			offset = end
		}
	}
	return offset
}

// GeminiInSubagent reports whether the main agent is waiting for a subagent, whose calls reach hooks as its own.
func GeminiInSubagent(path string) (waiting bool) {
	for _, message := range lastRowsWith(path, headBytes, `"gemini"`) {
		waiting = slices.ContainsFunc(message.Get("toolCalls").Array(), func(tool gjson.Result) bool {
			return tool.Get("name").Str == "invoke_agent" && isGeminiWaiting(tool)
		})
	}
	return waiting
}
