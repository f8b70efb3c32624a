package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/agentpack/agentpack/internal/task/checkpoint"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/clients"
)

const briefTitle = "# Handoff brief"

// hookedMachine has a pack with every hook installed, and a repository nested in it.
func hookedMachine(t *testing.T) *clients.Machine {
	t.Helper()
	t.Parallel()
	r := testrepo.Pack(t, "en")
	m := clients.New(t, r)
	r.Write(testrepo.Files{
		".agentpack.toml": "[guard]\nprotect = [\"migrations/**\"]\n", "migrations/0.sql": "select 1;\n",
		"fail.sh": "echo 'no luck'; exit 3\n", ".git/info/exclude": "third/\n",
	})
	r.Append("AGENTS.md", "\nNever hard-reset.\n")
	r.Git("init", "-q", "third/lib")
	if installed := m.Exec("", "agentpack", "hooks", "install"); installed.ExitCode != 0 {
		t.Fatal(installed.Output)
	}
	r.Commit("Add the hooks")
	return m
}

// exchange is one request: what must be new in it, and the model's answer.
type exchange struct {
	hears string
	does  clients.Step
}

// converse runs a client, and fails if the model hears the brief anywhere but where it is expected.
func converse(t *testing.T, m *clients.Machine, client clients.Client, exchanges ...exchange) clients.Result {
	t.Helper()
	run := clients.Run{Client: client}
	for _, e := range exchanges {
		run.Script = append(run.Script, e.does)
	}
	result := m.Run(run)
	if len(result.Requests) < len(exchanges) {
		t.Fatalf("%d of %d requests\n%s", len(result.Requests), len(exchanges), result.Output)
	}
	for i, e := range exchanges {
		got := result.Requests[i].New
		if !strings.Contains(got, e.hears) || strings.Contains(got, briefTitle) != (e.hears == briefTitle) {
			t.Errorf("request %d should bring %q, and brings:\n%s", i+1, e.hears, got[max(len(got)-1500, 0):])
		}
	}
	status := m.Exec("", "agentpack", "hooks", "status", "--agent", string(client)).Output
	if !strings.Contains(status, "last ran") || strings.Contains(status, "failure") {
		t.Errorf("hooks status:\n%s", status)
	}
	return result
}

func wantCheckpoint(t *testing.T, m *clients.Machine, note string) {
	t.Helper()
	if list := m.Exec("", "agentpack", "checkpoint", "list").Output; !strings.Contains(list, note) {
		t.Errorf("no checkpoint says %q:\n%s", note, list)
	}
}

func TestEachClientObeysTheHooks(t *testing.T) {
	t.Parallel()
	for _, client := range []clients.Client{clients.Claude, clients.Codex, clients.Gemini, clients.OpenCode} {
		t.Run(string(client), func(t *testing.T) {
			m := hookedMachine(t)
			exchanges := []exchange{
				{briefTitle, client.Write(m.Repo.Path("migrations/1.sql"), "drop table")},
				{"protected by guard.protect", client.Shell("sed -i s/Choice/Pick/ " + testrepo.Decisions)},
				{"is append-only", client.Shell("git reset --hard")},
				{"Never hard-reset.", client.Shell("sh fail.sh")},
				{"no luck", client.Shell("sh fail.sh")},
				{"no luck", client.Shell("sh fail.sh")},
				{"failed in the same way 3 times", client.Shell("sh fail.sh")},
				{"this call is denied", client.Shell("touch a.go b.go c.go d.go e.go")},
				{"", clients.Say("Finished.")},
				{"you have changed 5 files", clients.Say("Finished, with no handoff.")},
			}
			if client == clients.OpenCode { // `opencode run` exits at its first stop
				exchanges = exchanges[:len(exchanges)-1]
			}
			result := converse(t, m, client, exchanges...)
			first := result.Requests[0].Body
			if !strings.Contains(first, "Never hard-reset.") {
				t.Error("the first request lacks AGENTS.md")
			}
			if !strings.Contains(first, "Record where the work stands") &&
				!strings.Contains(first, "handoff/SKILL.md") {
				t.Error("the first request does not offer the skill")
			}
			if got := m.Repo.Git("status", "--porcelain"); got != "?? a.go\n?? b.go\n?? c.go\n?? d.go\n?? e.go" {
				t.Errorf("the tree has\n%s", got)
			}
			wantCheckpoint(t, m, "ended with no handoff")
		})
	}
}

func TestClaudeClientIsGuardedWhereverItGoes(t *testing.T) {
	m, claude := hookedMachine(t), clients.Claude
	converse(t, m, claude,
		exchange{briefTitle, claude.Shell("cd third/lib")},
		exchange{"", claude.Shell("touch ../../migrations/1.sql")},
		exchange{"guard.protect", clients.Call("ToolSearch", map[string]any{"query": "select:Monitor"})},
		exchange{"", clients.Call("Monitor", map[string]any{
			"command": "touch " + m.Repo.Path("migrations/2.sql"), "description": "d", "timeout_ms": 3000,
			"persistent": false,
		})},
		exchange{"guard.protect", claude.Shell("touch " + m.Repo.Path("a.go"))},
		exchange{"", claude.OutOfQuota()},
	)
	wantCheckpoint(t, m, "Claude Code was cut off")
}

func TestStatusSaysWhetherTheClaudeClientTakesItsSettings(t *testing.T) {
	m := hookedMachine(t)
	installed := m.Repo.Read(".claude/settings.json")
	for _, setting := range []string{
		`"model": null`, `"Model": 3`, `"cleanupPeriodDays": "30"`, `"cleanupPeriodDays": 30`, `"effortLevel": 3`,
		`"includeCoAuthoredBy": "false"`, `"statusLine": "date"`, `"enabledPlugins": ["a"]`, `"env": {"A": 1}`,
		`"permissions": {"deny": "Bash"}`, `"statusLine": {"type": "command", "command": 3}`,
	} {
		m.Repo.Write(testrepo.Files{".claude/settings.json": strings.Replace(installed, "{", "{"+setting+",", 1)})
		result := m.Run(clients.Run{Client: clients.Claude, Script: []clients.Step{clients.Say("Done.")}})
		ran := len(result.Requests) > 0 && strings.Contains(result.Requests[0].Body, briefTitle)
		status := m.Exec("", "agentpack", "hooks", "status", "--agent", "claude").Output
		if ran == strings.Contains(status, "will run no hook") {
			t.Errorf("with %s the hooks ran: %v, but status says:\n%s", setting, ran, status)
		}
	}
}

func TestCodexClientIsWarnedAndSavedAtItsQuota(t *testing.T) {
	m, codex := hookedMachine(t), clients.Codex
	fillsContext, spendsQuota := codex.Shell("ls"), codex.Shell("touch a.go")
	fillsContext.Tokens, spendsQuota.Headers = 10_000_000, clients.CodexQuota(93, time.Now().Add(time.Hour))
	converse(t, m, codex,
		exchange{briefTitle, fillsContext},
		exchange{briefTitle, spendsQuota},
		exchange{"next good moment", codex.Shell("pwd")},
		exchange{"93% of your quota", codex.OutOfQuota()},
	)
	wantCheckpoint(t, m, "Codex was cut off")
}

// Codex gives the last hook three seconds. A git that sleeps stands in for a large tree.
func TestCodexClientDoesNotCutASlowCheckpointShort(t *testing.T) {
	m, codex := hookedMachine(t), clients.Codex
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	m.Home.Remove("bin/git")
	m.Home.Write(testrepo.Files{"bin/git": `#!/bin/sh
case "$*" in *status*) [ -e slow ] && sleep 5 ;; esac
exec '` + git + `' "$@"`})
	if err := os.Chmod(m.Home.Path("bin/git"), 0o755); err != nil {
		t.Fatal(err)
	}
	m.Run(clients.Run{Client: codex, Script: []clients.Step{codex.Shell("touch a.go slow"), codex.OutOfQuota()}})
	for range 30 {
		if saved, _ := checkpoint.Latest(m.Repo.Project()); saved != nil {
			return
		}
		time.Sleep(time.Second)
	}
	t.Error("no checkpoint was saved")
}

func TestOpenCodeClientGuardsASubagentAndDoesNotBriefIt(t *testing.T) {
	m, opencode := hookedMachine(t), clients.OpenCode
	delegate := map[string]any{"description": "Look", "prompt": "Look.", "subagent_type": "general"}
	converse(t, m, opencode,
		exchange{briefTitle, clients.Call("task", delegate)},
		exchange{"", opencode.Shell("touch migrations/1.sql")},
		exchange{"guard.protect", clients.Say("Looked.")},
		exchange{briefTitle, clients.Say("Done.")},
	)
}

func TestGeminiClientIsBriefedAfterACompactionAndNotInASubagent(t *testing.T) {
	m, gemini := hookedMachine(t), clients.Gemini
	// It compacts only at a prompt, and the reason for a blocked stop is one.
	long := clients.Say("Finished.")
	long.Tokens = 900_000
	result := converse(t, m, gemini,
		exchange{briefTitle, gemini.Shell("seq 3000; touch a.go b.go c.go d.go e.go")},
		exchange{"", long},
		exchange{"you have changed 5 files", clients.Call("invoke_agent",
			map[string]any{"agent_name": "generalist", "prompt": "Look."})},
		exchange{"", gemini.Shell("ls")},
		exchange{"", clients.Call("complete_task", map[string]any{"result": map[string]any{"response": "Looked."}})},
		exchange{briefTitle, gemini.Shell("pwd")},
		exchange{"", clients.Say("Done.")},
	)
	if result.Summaries == 0 {
		t.Error("there was no compaction")
	}
}
