package hooks

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/scaffold"
)

// ErrNoPointer is wrapped by the error with which Install leaves Gemini CLI out.
var ErrNoPointer = errors.New("its hooks come only with a pointer to AGENTS.md")

// editor changes a project's files, and keeps their names.
type editor struct {
	project *project.Project
	changed []string
}

// Install adds or upgrades the agent's hooks, its handoff skill, and Gemini's
// pointer to AGENTS.md. It returns the files that it wrote.
func (a *Agent) Install(p *project.Project) ([]string, error) {
	e := &editor{project: p}
	for _, step := range []func(*Agent) error{e.addPointer, e.addHooks, e.addSkill} {
		if err := step(a); err != nil {
			return e.changed, err
		}
	}
	return e.changed, nil
}

// Uninstall undoes Install, and returns the files that it changed or removed.
func (a *Agent) Uninstall(p *project.Project) ([]string, error) {
	e := &editor{project: p}
	for _, step := range []func(*Agent) error{e.removeHooks, e.removeSkill, e.removePointer} {
		if err := step(a); err != nil {
			return e.changed, err
		}
	}
	return e.changed, nil
}

func (e *editor) addHooks(a *Agent) error {
	p, name := e.project, e.project.FromPack(a.Settings)
	if a.Name == agent.OpenCode {
		return e.addGenerated(a.pluginFile(p))
	}
	old, exists, err := read(p, name)
	if err != nil {
		return err
	}
	text, err := a.withHooks(old)
	if err != nil {
		return a.refusal(p, err)
	}
	if without, _ := a.withoutHooks(old); without != old {
		return e.write(name, old, text) // an upgrade; the receipt of the first install stands
	}
	takeReceipt(p, name, "") // of an install that was undone by hand
	// A receipt is needed where taking the hooks out would not give the original back.
	if pruned, _ := a.withoutHooks(text); exists && (pruned != old || old == "") {
		if err := keepReceipt(p, name, pruned, old); err != nil {
			return err
		}
	}
	return e.write(name, old, text)
}

// removeHooks also removes a file that Install made and that holds nothing else.
func (e *editor) removeHooks(a *Agent) error {
	p, name := e.project, e.project.FromPack(a.Settings)
	if a.Name == agent.OpenCode {
		return e.removeGenerated(a.pluginFile(p))
	}
	old, _, err := read(p, name)
	if err != nil {
		return err
	}
	text, err := a.withoutHooks(old)
	if err != nil {
		return a.refusal(p, err)
	}
	if text == old {
		return nil
	}
	if original, ok := takeReceipt(p, name, text); ok {
		return e.write(name, old, original)
	}
	if text != "" {
		return e.write(name, old, text)
	}
	if target, err := p.Resolve(name); err != nil || target != name {
		return e.write(name, old, "{}\n") // a link must not be left dangling
	}
	return e.remove(name)
}

func (e *editor) addPointer(a *Agent) error {
	p := e.project
	if !a.lacksPointer(p) {
		return nil
	}
	if _, err := p.Read(p.AgentsPath()); project.IsAbsent(err) {
		return fmt.Errorf("%w, and there is no such file; run `agentpack init` first", ErrNoPointer)
	}
	change, err := scaffold.PointGemini(p)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoPointer, err)
	}
	if err := keepReceipt(p, change.Path, change.New, change.Old); err != nil {
		return err
	}
	return e.write(change.Path, change.Old, change.New)
}

// removePointer leaves one that this clone's Install did not write, or that has been edited since.
func (e *editor) removePointer(a *Agent) error {
	if a.Name != agent.Gemini {
		return nil
	}
	name, _ := e.project.Resolve(e.project.FromPack(project.GeminiFile))
	text, exists, _ := read(e.project, name)
	if !exists {
		return nil
	}
	switch original, ok := takeReceipt(e.project, name, text); {
	case !ok:
		return nil
	case original == "":
		return e.remove(name)
	default:
		return e.write(name, text, original)
	}
}

func (e *editor) addSkill(a *Agent) error {
	// In Claude Code a skill would hide the user's own command of that name.
	_, hasCommand, _ := read(e.project, e.project.FromPack(".claude/commands/handoff.md"))
	if hasCommand && a.Name == agent.Claude {
		return nil
	}
	return e.addGenerated(a.skillFile(e.project))
}

// removeSkill leaves the skill while an agent that shares it still has its hooks.
func (e *editor) removeSkill(a *Agent) error {
	p := e.project
	skill, _ := p.Resolve(p.FromPack(a.skill))
	inUse := slices.ContainsFunc(installable(), func(other *Agent) bool {
		theirs, _ := p.Resolve(p.FromPack(other.skill))
		status, _ := other.Status(p)
		return theirs == skill && status.Present
	})
	if inUse {
		return nil
	}
	return e.removeGenerated(a.skillFile(p))
}

// addGenerated leaves alone whatever a user has put there, a link out of the repository included.
func (e *editor) addGenerated(g generated) error {
	old, exists, err := read(e.project, g.name)
	if project.IsAbsent(err) || exists && !g.isOurs(old) || g.isCurrent(old) {
		return nil
	}
	return e.write(g.name, old, g.sign(g.body))
}

func (e *editor) removeGenerated(g generated) error {
	if text, _, _ := read(e.project, g.name); !g.isOurs(text) {
		return nil
	}
	target, err := e.project.Resolve(g.name)
	if err != nil {
		return err
	}
	return e.remove(target)
}

func (e *editor) write(name, old, text string) error {
	if text == old {
		return nil
	}
	e.changed = append(e.changed, name)
	return safefile.Replace(e.project.Root, name, old, text)
}

// remove also removes the folders that it leaves empty.
func (e *editor) remove(name string) error {
	if err := os.Remove(e.project.Abs(name)); err != nil {
		return err
	}
	e.changed = append(e.changed, name)
	for dir := path.Dir(name); dir != "." && dir != e.project.PackDir; dir = path.Dir(dir) {
		if info, _ := os.Lstat(e.project.Abs(dir)); info != nil && info.IsDir() { // and no link to a folder
			_ = os.Remove(e.project.Abs(dir)) // fails unless it is empty
		}
	}
	return nil
}
