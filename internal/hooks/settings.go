package hooks

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/source"
)

// lineEnding makes a hook's line silent and successful where agentpack is absent,
// both in sh and in PowerShell. That matters: Copilot denies every call if a hook fails.
//
//   - `${null-/dev/null}` is /dev/null to sh. To PowerShell it is a variable that
//     is not set, and a redirection there discards.
//   - sh never gets past `exit 0`. PowerShell sets a trap before it runs the line,
//     and this one swallows "command not found".
//
// Agents approve a hook by its text, so a change here makes every user approve it again.
const lineEnding = " 2>${null-/dev/null}; exit 0; trap {continue}"

// oldLineEnding still works in sh, but PowerShell on Windows skips its command.
const oldLineEnding = " 2>/dev/null; exit 0"

// command is what the agent runs for each event.
func (a *Agent) command() string { return "agentpack hook " + string(a.Name) + lineEnding }

// timeout is far more than reading a large tree takes, and far less than the ten
// minutes for which an agent would otherwise wait on a stuck hook.
func (a *Agent) timeout(event string) int {
	switch {
	case a.Name == agent.Gemini:
		return 30_000 // milliseconds
	case a.Name == agent.Codex && event == "SessionEnd":
		return 3 // the most that it allows; its default is 1
	}
	return 30
}

// isOurs also accepts a handler whose path or redirection the user has changed.
func (a *Agent) isOurs(handler *hujson.Value) bool {
	words := strings.Fields(literal(member(handler, "command")))
	return len(words) >= 3 && strings.TrimSuffix(path.Base(words[0]), ".exe") == "agentpack" &&
		words[1] == "hook" && strings.TrimSuffix(words[2], ";") == string(a.Name)
}

// ourHandlers returns the way to a handler of ours for each event that has one.
func (a *Agent) ourHandlers(d *document) map[string]trail {
	found := map[string]trail{}
	hooks := d.at("hooks")
	to := func(container, value *hujson.Value) step {
		return step{container, slices.IndexFunc(children(container), func(c child) bool { return c.value == value })}
	}
	for e, event := range children(hooks) {
		for g, group := range children(event.value) {
			handlers := member(group.value, "hooks")
			for h, handler := range children(handlers) {
				if a.isOurs(handler.value) {
					found[event.name] = trail{
						to(&d.root, hooks), {hooks, e}, {event.value, g}, to(group.value, handlers), {handlers, h},
					}
				}
			}
		}
	}
	return found
}

// missingEvents lists the events for which the settings have no handler of ours.
func (a *Agent) missingEvents(d *document) []string {
	var missing []string
	present := a.ourHandlers(d)
	for _, event := range a.events {
		if present[event.name] == nil {
			missing = append(missing, event.name)
		}
	}
	return missing
}

// oldLine returns the command of a handler of ours that has the old ending, or nil.
func (a *Agent) oldLine(d *document) *hujson.Value {
	for _, way := range a.ourHandlers(d) {
		command := member(way[len(way)-1].child().value, "command")
		if strings.HasSuffix(literal(command), oldLineEnding) {
			return command
		}
	}
	return nil
}

// withHooks upgrades old lines, and adds a handler for each event that lacks one.
// That goes last, because Codex knows an approved handler by its position.
func (a *Agent) withHooks(text string) (string, error) {
	if isBlank(text) {
		text += "{}\n"
	}
	for {
		d, err := parseDocument(text)
		if err != nil {
			return "", err
		}
		if old := a.oldLine(d); old != nil {
			line := strings.TrimSuffix(literal(old), oldLineEnding) + lineEnding
			text = text[:old.StartOffset] + string(hujson.String(line)) + text[old.EndOffset:]
			continue
		}
		missing := a.missingEvents(d)
		if len(missing) == 0 {
			return text, nil
		}
		if text, err = a.addHandler(d, missing[0]); err != nil {
			return "", err
		}
	}
}

func (a *Agent) addHandler(d *document, event string) (string, error) {
	group := fmt.Sprintf(`{"hooks":[{"type":"command","command":%q,"timeout":%d}]}`, a.command(), a.timeout(event))
	hooks := d.at("hooks")
	groups := member(hooks, event)
	switch {
	case hooks == nil:
		return d.add(&d.root, "hooks", fmt.Sprintf("{%q:[%s]}", event, group))
	case hooks.Value.Kind() != '{':
		return "", errors.New(`its "hooks" is not an object`)
	case groups == nil:
		return d.add(hooks, event, "["+group+"]")
	case groups.Value.Kind() != '[':
		return "", fmt.Errorf(`its "hooks.%s" is not a list`, event)
	}
	return d.add(groups, "", group)
}

// withoutHooks takes out our handlers, and whatever held nothing but them. It
// returns "" if that is the whole file.
func (a *Agent) withoutHooks(text string) (string, error) {
	for !isBlank(text) {
		d, err := parseDocument(text)
		if err != nil {
			return "", err
		}
		ways := slices.Collect(maps.Values(a.ourHandlers(d)))
		if len(ways) == 0 {
			break
		}
		// The last event goes first, which undoes withHooks step by step.
		text = d.prune(slices.MaxFunc(ways, func(a, b trail) int { return a[1].index - b[1].index }))
	}
	return text, nil
}

func isBlank(text string) bool {
	return strings.Trim(strings.TrimPrefix(text, source.BOM), jsonSpace) == ""
}
