package hooks

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/agentpack/agentpack/internal/source"
)

// command is what the agent runs. It is silent and exits 0 where agentpack is
// absent, and it has no `||`, which Windows PowerShell cannot parse: Copilot
// denies every tool call if a hook fails. Agents approve a hook by its text, so
// a change here makes every user approve it again.
func (a *Agent) command() string { return "agentpack hook " + string(a.Name) + " 2>/dev/null; exit 0" }

// isOurs also accepts a handler whose path or redirection the user has changed.
func (a *Agent) isOurs(handler *hujson.Value) bool {
	words := strings.Fields(literal(member(handler, "command")))
	return len(words) >= 3 && strings.TrimSuffix(path.Base(words[0]), ".exe") == "agentpack" &&
		words[1] == "hook" && strings.TrimSuffix(words[2], ";") == string(a.Name)
}

// trail leads to a value: each step is a container and the index of a child.
type trail []step

type step struct {
	container *hujson.Value
	index     int
}

// ourHandlers returns the way to a handler of ours for each event that has one.
func (a *Agent) ourHandlers(d *document) map[string]trail {
	found := map[string]trail{}
	hooks := member(&d.root, "hooks")
	to := func(container, value *hujson.Value) step {
		return step{container, slices.IndexFunc(children(container), func(c child) bool { return c.value == value })}
	}
	for e, event := range children(hooks) {
		for g, group := range children(event.value) {
			handlers := member(group.value, "hooks")
			for h, handler := range children(handlers) {
				if a.isOurs(handler.value) {
					found[event.name] = trail{to(&d.root, hooks), {hooks, e}, {event.value, g}, to(group.value, handlers), {handlers, h}}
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

// withHooks adds a handler for each event that lacks one. It goes last, because
// Codex knows an approved handler by its position.
func (a *Agent) withHooks(text string) (string, error) {
	if isBlank(text) {
		text += "{}\n"
	}
	for {
		d, err := parseDocument(text)
		if err != nil {
			return "", err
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
	group := fmt.Sprintf(`{"hooks":[{"type":"command","command":%q,"timeout":%d}]}`, a.command(), a.timeout)
	hooks := member(&d.root, "hooks")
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
		var next trail
		for _, way := range a.ourHandlers(d) {
			if next == nil || way[1].index > next[1].index {
				next = way
			}
		}
		if next == nil {
			break
		}
		text = d.prune(next)
	}
	return text, nil
}

// prune removes the outermost value on the way that holds only the way's end.
func (d *document) prune(way trail) string {
	for _, at := range slices.Backward(way) {
		if !d.holdsOnly(at) {
			return d.remove(at.container, at.index)
		}
	}
	if isBlank(d.text[:d.root.StartOffset] + d.text[d.root.EndOffset:]) {
		return ""
	}
	return d.remove(&d.root, 0)
}

// holdsOnly reports whether the container has no comment and no other child.
func (d *document) holdsOnly(at step) bool {
	only := children(at.container)[at.index]
	around := d.text[at.container.StartOffset+1:only.start] + d.text[only.value.EndOffset:at.container.EndOffset-1]
	return strings.Trim(around, jsonSpace+",") == ""
}

func isBlank(text string) bool {
	return strings.Trim(strings.TrimPrefix(text, source.BOM), jsonSpace) == ""
}

// obstacle says why the agent would not run the hooks in these settings, or "".
func (a *Agent) obstacle(d *document) string {
	if literal(member(&d.root, "disableAllHooks")) == "true" {
		return `"disableAllHooks" is true, so no hook runs`
	}
	if literal(member(member(&d.root, "hooksConfig"), "enabled")) == "false" {
		return `"hooksConfig.enabled" is false, so no hook runs`
	}
	if !a.strictSettings {
		return ""
	}
	for _, key := range children(&d.root) {
		if key.name != "hooks" && key.name != "description" {
			return fmt.Sprintf("%s ignores the whole file because of its key %q", a.Name.Title(), key.name)
		}
	}
	if !json.Valid([]byte(d.text)) {
		return a.Name.Title() + " reads only plain JSON, with no comment, trailing comma or byte order mark"
	}
	return ""
}
