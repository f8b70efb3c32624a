package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/task/brief"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/clients"
)

const (
	recoveryPassword = "k3Qm9vTz"
	recoveryPrompt   = "Add the parser; the database is postgres://app:" + recoveryPassword + "@db.example.net/app"
)

// cutOff has a client plan, write a file, see a command fail and run out of quota.
func cutOff(m *clients.Machine, client clients.Client) {
	type object = map[string]any
	steps := func(key string) []object {
		return []object{{key: "Write it", "status": "completed"}, {key: "Test it", "status": "in_progress"}}
	}
	plan := map[clients.Client][]clients.Step{
		clients.Claude: {
			clients.Call("ToolSearch", object{"query": "select:TaskCreate,TaskUpdate"}),
			clients.Call("TaskCreate", object{"subject": "Write it", "description": "the parser"}),
			clients.Call("TaskCreate", object{"subject": "Test it", "description": "the parser"}),
			clients.Call("TaskUpdate", object{"taskId": "1", "status": "completed"}),
		},
		clients.Codex:  {clients.Call("update_plan", object{"plan": steps("step")})},
		clients.Gemini: {clients.Call("write_todos", object{"todos": steps("description")})},
	}[client]
	m.Repo.Write(testrepo.Files{"check.sh": "echo 'error: no luck'; exit 3\n"})
	m.Run(clients.Run{
		Client: client, Prompt: recoveryPrompt, Env: []string{"CLAUDE_CODE_ENABLE_TODO_TOOLS=1"},
		Script: append(plan, client.Write(m.Repo.Path("parser.go"), "package "+string(client)+"\n"),
			client.Shell("sh check.sh"), client.Shell("ls"), client.OutOfQuota()),
	})
}

func holdsTheCutOffRun(t *testing.T, text string) {
	t.Helper()
	for _, want := range []string{
		"Add the parser", "[x] Write it", "[ ] Test it", "`sh check.sh`, exit code 3", "error: no luck", "parser.go",
	} {
		if !strings.Contains(text, want) || strings.Contains(text, recoveryPassword) {
			t.Fatalf("want %q and no password in:\n%s", want, text)
		}
	}
}

func TestResumeAfterAClientIsCutOff(t *testing.T) {
	t.Parallel()
	for client, cause := range map[clients.Client]string{
		clients.Claude: "quota", clients.Codex: "quota", clients.Gemini: "unknown",
	} {
		t.Run(string(client), func(t *testing.T) {
			t.Parallel()
			repo := testrepo.New(t, testrepo.Files{"README.md": "# Tides\n"})
			repo.Commit("Start")
			m := clients.New(t, repo)
			m.Exec("", "agentpack", "init")
			repo.Commit("Add the pack")
			cutOff(m, client)

			holdsTheCutOffRun(t, m.Exec("", "agentpack", "resume").Output)
			var summary brief.Summary
			output := m.Exec("", "agentpack", "resume", "--format", "json").Output
			if err := json.Unmarshal([]byte(output), &summary); err != nil || summary.LastRun == nil {
				t.Fatal(err, output)
			}
			run := summary.LastRun
			got := fmt.Sprintln(run.Agent, run.Ended, len(run.Requests), run.Plan, run.LastFailure)
			const state = "1 [{Write it true} {Test it false}] &{sh check.sh 3 error: no luck}"
			if got != fmt.Sprintln(client, cause, state) {
				t.Errorf("got %s", got)
			}

			other := filepath.Join("trees", "other")
			repo.Git("worktree", "add", "--quiet", other)
			if text := m.Exec(other, "agentpack", "resume").Output; strings.Contains(text, "parser") {
				t.Errorf("another worktree got:\n%s", text)
			}

			if client == clients.Codex && strings.HasPrefix(m.Home.Dir, "/dev/") {
				t.Log("Codex was not made to ask: its sandbox hides a temporary folder under /dev")
				return
			}
			// The same client comes back and asks. Its own run is the newest, and in mid-turn.
			again := m.Run(clients.Run{Client: client, Prompt: "Where were we?", Script: []clients.Step{
				client.Shell(m.Home.Path("bin/agentpack") + " resume"), clients.Say("Done."),
			}})
			holdsTheCutOffRun(t, again.Requests[1].New)
		})
	}
}

func TestOneClientTakesOverFromAnother(t *testing.T) {
	t.Parallel()
	for first, second := range map[clients.Client]clients.Client{
		clients.Claude: clients.Codex, clients.Codex: clients.Claude,
	} {
		t.Run(string(first), func(t *testing.T) {
			t.Parallel()
			repo := testrepo.Pack(t, "en")
			m := clients.New(t, repo)
			m.Exec("", "agentpack", "hooks", "install", "--agent", "claude", "--agent", "codex")
			repo.Commit("Add the hooks")
			cutOff(m, first)

			told := m.Run(clients.Run{Client: second, Script: []clients.Step{clients.Say("Done.")}}).Requests[0].Text
			holdsTheCutOffRun(t, told)
			if !strings.Contains(told, "ran out of quota") {
				t.Errorf("no cause in:\n%s", told)
			}
			repo.Remove("parser.go")
			restored := m.Exec("", "agentpack", "checkpoint", "restore", "latest")
			if restored.ExitCode != 0 || repo.Read("parser.go") != "package "+string(first)+"\n" {
				t.Errorf("no checkpoint holds the last tree:\n%s", restored.Output)
			}
		})
	}
}
