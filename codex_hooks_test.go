package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

// TestCodexObeysTheHooks runs the real Codex client, whose binary
// AGENTPACK_TEST_CODEX names, against a scripted model. The test starts itself
// again in a network namespace of its own, where only its loopback can be reached.
func TestCodexObeysTheHooks(t *testing.T) {
	codex := os.Getenv("AGENTPACK_TEST_CODEX")
	if codex == "" {
		t.Skip("set AGENTPACK_TEST_CODEX to the Codex binary; needs Linux, unshare and ip")
	}
	if os.Getenv("AGENTPACK_TEST_OFFLINE") == "" {
		cmd := exec.Command("unshare", "--map-root-user", "--net", "sh", "-c", `ip link set lo up && exec "$@"`, "sh", os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), "AGENTPACK_TEST_OFFLINE=1")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}

	r := testrepo.Pack(t, "en")
	r.Write(testrepo.Files{".agentpack.toml": "[guard]\nprotect = [\"migrations/**\"]\n", "fail.sh": "echo 'error: no luck'; exit 1\n"})
	if _, err := r.Try("agentpack", "hooks", "install", "--agent", "codex"); err != nil {
		t.Fatal(err)
	}
	r.Commit("Add the hooks")
	const brief = "five lines"
	model := &scriptedModel{t: t, script: []modelTurn{
		{hears: brief, does: patchCall("*** Add File: migrations/1.sql\n+drop table")},
		{hears: "protected by guard.protect", does: shellCall("sed -i s/Choice/Pick/ " + testrepo.Decisions)},
		{hears: "is append-only", does: patchCall("*** Update File: go.mod\n@@\n+// reviewed")},
		{hears: "within the goal?", does: patchCall("*** Update File: go.mod\n@@\n+// reviewed")},
		{hears: "Success", does: shellCall("sh fail.sh")},
		{hears: "no luck", does: shellCall("sh fail.sh")},
		{hears: "no luck", does: shellCall("sh fail.sh")},
		{hears: "failed in the same way 3 times", does: shellCall("sh fail.sh")},
		{hears: "this call is denied", does: shellCall("touch a.go b.go c.go d.go"), fillsContext: true},
		{does: message("a summary")},
		{hears: brief, does: shellCall("ls")},
		{hears: "next good moment", does: message("finished")},
		{hears: "you have changed 5 files", does: message("finished, with no handoff")},
	}}
	server := httptest.NewServer(model)
	defer server.Close()

	home := testrepo.Plain(t, testrepo.Files{".codex/config.toml": fmt.Sprintf(codexHooksConfig, server.URL, r.Dir)})
	// Approval is skipped only because this tree and its hooks are the test's own.
	cmd := exec.CommandContext(t.Context(), codex, "exec", "--dangerously-bypass-hook-trust", "--sandbox", "workspace-write", "go on")
	cmd.Dir, cmd.Env = r.Dir, []string{"HOME=" + home.Dir, "PATH=" + os.Getenv("PATH")}
	out, err := cmd.CombinedOutput()
	if err != nil || model.requests != len(model.script) || t.Failed() {
		t.Errorf("%d of %d turns, %v\n%s", model.requests, len(model.script), err, out)
	}
	if got, want := r.Git("status", "--porcelain"), "M go.mod\n?? a.go\n?? b.go\n?? c.go\n?? d.go"; got != want {
		t.Errorf("the tree has\n%s\nwant\n%s", got, want)
	}
	if status, err := r.Try("agentpack", "hooks", "status"); err != nil || !strings.Contains(status, "last ran") || strings.Contains(status, "failure") {
		t.Errorf("hooks status: %v\n%s", err, status)
	}
}

const codexHooksConfig = `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
model_providers.scripted = { name = "scripted", base_url = "%s/v1", wire_api = "responses" }
projects.%q.trust_level = "trusted"
`

// modelTurn is one request: what must be new in it, and the item to answer with.
type modelTurn struct {
	hears        string
	does         map[string]any
	fillsContext bool // so that Codex compacts
}

func shellCall(command string) map[string]any {
	return map[string]any{"type": "function_call", "name": "exec_command", "arguments": fmt.Sprintf(`{"cmd": %q}`, command)}
}

func patchCall(body string) map[string]any {
	return map[string]any{"type": "custom_tool_call", "name": "apply_patch", "input": "*** Begin Patch\n" + body + "\n*** End Patch"}
}

func message(text string) map[string]any {
	return map[string]any{"type": "message", "role": "assistant", "content": []any{map[string]any{"type": "output_text", "text": text}}}
}

// scriptedModel speaks just enough of the Responses API.
type scriptedModel struct {
	t      *testing.T
	script []modelTurn

	mutex    sync.Mutex
	requests int
	previous string
}

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !strings.HasSuffix(r.URL.Path, "/responses") {
		http.NotFound(w, r)
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	data, err := io.ReadAll(r.Body)
	if m.requests++; err != nil || m.requests > len(m.script) {
		http.Error(w, "the script has ended", http.StatusBadRequest)
		return
	}
	turn, body := m.script[m.requests-1], string(data)
	if turn.hears != "" && strings.Count(body, turn.hears) <= strings.Count(m.previous, turn.hears) {
		m.t.Errorf("request %d does not bring %q", m.requests, turn.hears)
	}
	if m.previous = body; turn.hears == "" {
		m.previous = "" // a compaction starts the history afresh
	}

	tokens := 1
	if turn.fillsContext {
		tokens = 10_000_000
	}
	turn.does["call_id"] = fmt.Sprint("call", m.requests)
	item, _ := json.Marshal(turn.does)
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, `data: {"type":"response.output_item.done","item":%s}

data: {"type":"response.completed","response":{"id":"r","usage":{"input_tokens":%d,"output_tokens":0,"total_tokens":%[2]d}}}

`, item, tokens)
}
