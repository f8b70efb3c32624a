//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const rumdlName = "rumdl check"

func (b *bench) jobs(dir string, files []string) []job {
	agents, _ := os.ReadFile(filepath.Join(dir, "AGENTS.md")) // a repository with no pack may have none
	ours := func(line string) job {
		return job{name: line, args: append([]string{b.agentpack}, strings.Fields(line)...)}
	}
	git := func(line string) job { return job{name: line, args: strings.Fields(line)} }
	restore := []string{"git", "checkout", "--quiet", "--", "."}

	stdin := ours("lint --stdin-filename AGENTS.md")
	stdin.stdin = func(int) string { return string(agents) }
	cold := ours("lint")
	cold.name, cold.before = "lint with no cache", []string{"rm", "-rf", ".git/agentpack/cache"}
	// start follows finish, since it refuses while a task is open.
	start := ours("start again")
	start.name, start.after = "start", restore
	// resume follows handoff, so that it has a fingerprint to verify.
	resume := ours("resume")
	resume.after = restore
	decide := ours("decide T --choice a --rejected b --reason c --revisit d")
	decide.name, decide.after = "decide", restore

	return []job{
		cold, ours("lint"),
		{name: rumdlName, args: append([]string{b.rumdl, "check", "--no-cache", "--no-config"}, files...)},
		{name: "claudelint", args: []string{b.claudelint, "check-all", "--no-cache"}},
		stdin, ours("lint --staged"), ours("init --dry-run"), ours("context"),
		ours("handoff --no-test"), resume, ours("finish --no-test"), start, ours("tasks"),
		decide, ours("decisions"), ours("checkpoint save"),
		b.hook(dir, "SessionStart"), b.hook(dir, "PreToolUse"), b.hook(dir, "PostToolUse"), b.hook(dir, "Stop"),
		ours("--version"), git("git status --porcelain"), git("git ls-files -co --exclude-standard"),
	}
}

// hook sends an ordinary event of Claude Code's. Each round is a session of its
// own, so that no guard takes the benchmark for a loop.
func (b *bench) hook(dir, event string) job {
	return job{name: "hook " + event, args: []string{b.agentpack, "hook", "claude"}, stdin: func(round int) string {
		payload, _ := json.Marshal(map[string]any{ // strings and maps always encode
			"hook_event_name": event, "session_id": fmt.Sprint(os.Getpid(), "-", round), "cwd": dir, "source": "startup",
			"tool_name": "Bash", "tool_input": map[string]string{"command": "ls pkg"},
			"tool_response": map[string]string{"stdout": "s1"},
		})
		return string(payload)
	}}
}
