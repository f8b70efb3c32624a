package clients

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/testrepo"
)

// Client is a coding agent, as --agent spells it.
type Client string

// The clients that package.json pins.
const (
	Claude   Client = "claude"
	Codex    Client = "codex"
	Gemini   Client = "gemini"
	OpenCode Client = "opencode"
)

const key = "made-up-key"

// program is a pattern in node_modules. The packages' own launchers need their install scripts, which we do not run.
func (c Client) program() string {
	return map[Client]string{
		Claude:   "@anthropic-ai/claude-code-linux-*/claude",
		Codex:    "@openai/codex-linux-*/vendor/*/bin/codex",
		Gemini:   "@google/gemini-cli/bundle/gemini.js",
		OpenCode: "opencode-linux-*64/bin/opencode",
	}[c]
}

// start returns what makes a client do one prompt without asking for leave.
func (c Client) start(prompt string) (args, env []string) {
	switch c {
	case Claude:
		return []string{"-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools",
				"Bash,Edit,Write,Read,Monitor"},
			[]string{
				"ANTHROPIC_BASE_URL=" + modelURL, "ANTHROPIC_API_KEY=" + key, "CLAUDE_CODE_MAX_RETRIES=0",
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_ENABLE_TODO_TOOLS=1",
			}
	case Codex:
		// The hooks need no approval only because they are the test's own.
		return []string{"exec", "--dangerously-bypass-hook-trust", "--sandbox", "workspace-write", prompt}, nil
	case Gemini:
		return []string{"-p", prompt, "--yolo", "--model", "gemini-2.5-pro"},
			[]string{"GOOGLE_GEMINI_BASE_URL=" + modelURL, "GEMINI_API_KEY=" + key, "GEMINI_CLI_NO_RELAUNCH=true"}
	default:
		return []string{"run", prompt}, []string{
			"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
			"npm_config_offline=true", // or it retries the download of its plugin types for a minute
		}
	}
}

// settings point each client at the scripted model, and turn off its updates and reports.
func settings(trusted string) testrepo.Files {
	return testrepo.Files{
		".codex/config.toml": fmt.Sprintf(`model = "gpt-5.5"
model_provider = "scripted"
model_providers.scripted = { name = "scripted", base_url = "%s/v1", wire_api = "responses" }
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
projects.%q.trust_level = "trusted"
`, modelURL, trusted),
		".gemini/trustedFolders.json": fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, trusted),
		".gemini/settings.json": `{
			"security": {"auth": {"selectedType": "gemini-api-key"}},
			"privacy": {"usageStatisticsEnabled": false},
			"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}}`,
		".config/opencode/opencode.json": fmt.Sprintf(`{
			"autoupdate": false, "share": "disabled", "model": "scripted/model",
			"provider": {"scripted": {"npm": "@ai-sdk/anthropic", "options": {"baseURL": "%s/v1", "apiKey": %q},
				"models": {"model": {"limit": {"context": 200000, "output": 8000}}}}}}`, modelURL, key),
	}
}

// Shell has the client run a command.
func (c Client) Shell(command string) Step {
	if c == Codex {
		return Call("exec_command", object{"cmd": command})
	}
	tool := map[Client]string{Claude: "Bash", Gemini: "run_shell_command", OpenCode: "bash"}[c]
	return Call(tool, object{"command": command, "description": "Run it"})
}

// Write has the client create a file, whose path is absolute.
func (c Client) Write(path, text string) Step {
	switch c {
	case Codex:
		added := strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+")
		return Patch("*** Add File: " + path + "\n+" + added)
	case OpenCode:
		return Call("write", object{"filePath": path, "content": text})
	case Gemini:
		return Call("write_file", object{"file_path": path, "content": text})
	}
	return Call("Write", object{"file_path": path, "content": text})
}

// Patch has Codex apply the body of a patch in its own format.
func Patch(body string) Step {
	return Call("apply_patch", "*** Begin Patch\n"+body+"\n*** End Patch")
}

// OutOfQuota refuses this request and all later ones, as the client's provider does when the quota ends.
func (c Client) OutOfQuota() Step {
	refusal := object{"type": "rate_limit_error", "message": "You have reached your usage limit."}
	switch c {
	case Codex:
		refusal["type"], refusal["resets_at"] = "usage_limit_reached", time.Now().Add(2*time.Hour).Unix()
	case Gemini:
		refusal["code"], refusal["status"] = http.StatusTooManyRequests, "RESOURCE_EXHAUSTED"
		refusal["details"] = []object{{
			"@type":      "type.googleapis.com/google.rpc.QuotaFailure",
			"violations": []object{{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}},
		}}
	}
	return Step{Status: http.StatusTooManyRequests, Body: object{"type": "error", "error": refusal}, Forever: true}
}

// CodexQuota is the Headers that tell Codex how much of its quota is used.
func CodexQuota(percent int, resets time.Time) map[string]string {
	return map[string]string{
		"x-codex-primary-used-percent":   fmt.Sprint(percent),
		"x-codex-primary-window-minutes": "300",
		"x-codex-primary-reset-at":       fmt.Sprint(resets.Unix()),
	}
}
