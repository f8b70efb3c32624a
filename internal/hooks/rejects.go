package hooks

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/agentpack/agentpack/internal/source"
)

// Each agent drops a whole settings file for other faults. All here were tried on the real clients.

const notPlainJSON = "it is not plain JSON: it has a comment, a trailing comma or a byte order mark"

// claudeTypes lists, for each type, the settings for which Claude Code takes no other, not even null.
// No rule gives this list: a wrong effortLevel, for one, costs only that setting.
func claudeTypes() [][2]string {
	return [][2]string{
		{"a string", "$schema model outputStyle language agent plansDirectory permissions.defaultMode " +
			"statusLine.command"},
		{"true or false", "disableAllHooks includeCoAuthoredBy includeGitInstructions alwaysThinkingEnabled " +
			"respectGitignore spinnerTipsEnabled autoMemoryEnabled sandbox.enabled"},
		{"a number", "cleanupPeriodDays"},
		{"a list", "claudeMdExcludes availableModels companyAnnouncements permissions.allow permissions.ask " +
			"permissions.deny permissions.additionalDirectories"},
		{"an object", "env permissions sandbox statusLine fileSuggestion enabledPlugins worktree"},
	}
}

func claudeRejects(d *document) string {
	if fault := claudeFault(d); fault != "" {
		return "Claude Code ignores the whole file, since " + fault
	}
	if d.disablesClaudeHooks() {
		return `"disableAllHooks" is true`
	}
	return ""
}

func claudeFault(d *document) string {
	if !json.Valid([]byte(strings.TrimPrefix(d.text, source.BOM))) {
		return notPlainJSON
	}
	for _, row := range claudeTypes() {
		for key := range strings.FieldsSeq(row[1]) {
			if value := d.at(key); value != nil && typeOf(value) != row[0] {
				return fmt.Sprintf("%q must be %s", key, row[0])
			}
		}
	}
	return ""
}

func (d *document) disablesClaudeHooks() bool { return literal(d.at("disableAllHooks")) == "true" }

func typeOf(value *hujson.Value) string {
	return map[hujson.Kind]string{
		'"': "a string", 't': "true or false", 'f': "true or false", '0': "a number", '[': "a list", '{': "an object",
	}[value.Value.Kind()]
}

func codexRejects(d *document) string {
	const ignores = "Codex ignores the whole file, since "
	for _, key := range children(&d.root) {
		if key.name != "hooks" && key.name != "description" {
			return ignores + fmt.Sprintf("it has the key %q", key.name)
		}
	}
	type handler struct {
		Type, Command string
		Timeout       uint64
	}
	var settings struct {
		Hooks map[string][]struct{ Hooks []handler }
	}
	err := json.Unmarshal([]byte(d.text), &settings)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return ignores + fmt.Sprintf("%q cannot be of type %s", strings.ToLower(wrong.Field), wrong.Value)
	}
	if err != nil {
		return ignores + notPlainJSON
	}
	for _, groups := range settings.Hooks {
		for _, group := range groups {
			if slices.ContainsFunc(group.Hooks, func(h handler) bool { return h.Type == "" }) {
				return ignores + `one of its hooks has no "type"`
			}
		}
	}
	return ""
}

func geminiRejects(d *document) string {
	switch {
	case strings.HasPrefix(d.text, source.BOM):
		return "Gemini CLI does not start, since the file begins with a byte order mark"
	case d.hasTrailingComma(&d.root):
		return "Gemini CLI does not start, since the file has a trailing comma"
	case literal(d.at("hooksConfig.enabled")) == "false":
		return `"hooksConfig.enabled" is false`
	}
	return ""
}

func (d *document) hasTrailingComma(container *hujson.Value) bool {
	all := children(container)
	if len(all) > 0 && d.comma(all[len(all)-1].value) >= 0 {
		return true
	}
	return slices.ContainsFunc(all, func(c child) bool { return d.hasTrailingComma(c.value) })
}
