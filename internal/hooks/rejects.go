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

func claudeRejects(d *document) string {
	// Its schema is far longer. These are the settings that people type by hand.
	var settings struct {
		Model       string
		Env         map[string]any
		Permissions struct{ Allow, Ask, Deny, AdditionalDirectories []any }

		DisableAllHooks bool
	}
	if fault := decode(strings.TrimPrefix(d.text, source.BOM), &settings); fault != "" {
		return "Claude Code ignores the whole file, since " + fault
	}
	if settings.DisableAllHooks {
		return `"disableAllHooks" is true`
	}
	return ""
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
	if fault := decode(d.text, &settings); fault != "" {
		return ignores + fault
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
	case literal(member(member(&d.root, "hooksConfig"), "enabled")) == "false":
		return `"hooksConfig.enabled" is false`
	}
	return ""
}

// decode reads plain JSON, and says what is wrong with it, or "".
func decode(text string, into any) string {
	err := json.Unmarshal([]byte(text), into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Sprintf("%q cannot be of type %s", strings.ToLower(wrong.Field), wrong.Value)
	}
	if err != nil {
		return "it is not plain JSON: it has a comment, a trailing comma or a byte order mark"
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
