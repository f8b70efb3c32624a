// Package hooks speaks each coding agent's hook protocol, and edits the settings
// that make an agent call agentpack. The guardrails themselves are in guard.
package hooks

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/hooks/guard"
)

// Agent is one agent's side of the protocol.
type Agent struct {
	Name agent.Name
	// Settings is the file that names its hooks, from the pack's folder.
	Settings string
	// Approval is what its user must still do before the hooks run, or "".
	Approval string
	// RootOnly means that it runs no hook when it is started in a subfolder.
	RootOnly bool

	skill  string // where it looks for the handoff skill
	events []eventName
	// rejects says why the agent would run no hook from these settings, or "".
	rejects func(*document) string
	// result reads what a call gave, and answer words a verdict.
	result func(payload) guard.Result
	answer func(event string, kind guard.Kind, v guard.Verdict) reply
}

type eventName struct {
	name string
	kind guard.Kind
}

const (
	claudeLocalSettings = ".claude/settings.local.json"
	sharedSkill         = ".agents/skills/handoff/SKILL.md"
)

func claude() *Agent {
	return &Agent{
		Name: agent.Claude, Settings: ".claude/settings.json", RootOnly: true,
		Approval: "trust this folder when Claude Code asks; /hooks shows what it has loaded",
		skill:    ".claude/skills/handoff/SKILL.md",
		events: append(commonEvents(),
			eventName{"PostToolUseFailure", guard.AfterCall}, eventName{"StopFailure", guard.Failure}),
		rejects: claudeRejects, result: claudeResult, answer: claudeAnswer,
	}
}

func codex() *Agent {
	return &Agent{
		Name: agent.Codex, Settings: ".codex/hooks.json", skill: sharedSkill,
		Approval: "trust this project, then approve each hook under /hooks; Codex skips the others in silence",
		events:   commonEvents(),
		rejects:  codexRejects, result: codexResult, answer: claudeAnswer,
	}
}

func gemini() *Agent {
	return &Agent{
		Name: agent.Gemini, Settings: ".gemini/settings.json", RootOnly: true, skill: sharedSkill,
		Approval: "trust this folder in Gemini CLI, and accept its notice about the project's new hooks",
		events: []eventName{
			{"SessionStart", guard.Start}, {"BeforeAgent", guard.Prompt}, {"BeforeTool", guard.BeforeCall},
			{"AfterTool", guard.AfterCall}, {"PreCompress", guard.Compact}, {"AfterAgent", guard.Stop},
			{"SessionEnd", guard.End},
		},
		rejects: geminiRejects, result: geminiResult, answer: geminiAnswer,
	}
}

// opencode has no hooks to set. Its Settings is our plugin, which sends Claude Code's events.
func opencode() *Agent {
	return &Agent{
		Name: agent.OpenCode, Settings: ".opencode/plugins/agentpack.js", skill: sharedSkill,
		events: claude().events, result: opencodeResult, answer: geminiAnswer,
	}
}

// copilot has no settings of its own here: it runs the hooks of Claude Code.
func copilot() *Agent {
	return &Agent{Name: agent.Copilot, events: claude().events, result: copilotResult, answer: copilotAnswer}
}

func commonEvents() []eventName {
	return []eventName{
		{"SessionStart", guard.Start}, {"UserPromptSubmit", guard.Prompt}, {"PreToolUse", guard.BeforeCall},
		{"PostToolUse", guard.AfterCall}, {"PreCompact", guard.Compact}, {"Stop", guard.Stop},
		{"SessionEnd", guard.End},
	}
}

func installable() []*Agent { return []*Agent{claude(), codex(), gemini(), opencode()} }

// settingsFiles are the files through which an agent could switch its hooks off.
func settingsFiles() []string {
	files := []string{claudeLocalSettings, ".codex/config.toml"}
	for _, a := range installable() {
		files = append(files, a.Settings)
	}
	return files
}

func find(text string) (*Agent, error) {
	name, err := agent.Parse(text)
	for _, a := range append(installable(), copilot()) {
		if a.Name == name {
			return a, nil
		}
	}
	return nil, cmp.Or(err, fmt.Errorf("there are no hooks for %s", text))
}

// Select returns the named agents, or with no names all whose hooks can be installed.
func Select(names []string) ([]*Agent, error) {
	if len(names) == 0 {
		return installable(), nil
	}
	var agents []*Agent
	for _, name := range names {
		a, err := find(name)
		switch {
		case err != nil:
			return nil, err
		case a.Settings == "":
			return nil, errors.New("the hooks that Copilot CLI runs are Claude Code's; use --agent claude")
		case !slices.ContainsFunc(agents, func(other *Agent) bool { return other.Name == a.Name }):
			agents = append(agents, a)
		}
	}
	return agents, nil
}
