package hooks

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
)

// Status is how far an agent is wired to agentpack.
type Status struct {
	Present  bool     // its settings call agentpack, for at least one event
	Lacks    []string // what Install would add or upgrade
	Obstacle string   // why the agent would run no hook all the same, or ""
}

// Status reads the agent's settings. Its error is the one that Install and
// Uninstall would give, so that a caller can check every file before writing one.
func (a *Agent) Status(p *project.Project) (Status, error) {
	text, _, err := read(p, p.FromPack(a.Settings))
	if err != nil || isBlank(text) {
		return Status{}, err
	}
	if a.Name == agent.OpenCode {
		return a.pluginFile(p).pluginStatus(text), nil
	}
	d, err := parseDocument(text)
	if err == nil {
		_, err = a.withHooks(text)
	}
	if err != nil {
		return Status{}, a.refusal(p, err)
	}
	status := Status{Present: len(a.ourHandlers(d)) > 0, Obstacle: a.rejects(d)}
	if missing := a.missingEvents(d); len(missing) > 0 {
		status.Lacks = append(status.Lacks, "no hook for "+strings.Join(missing, ", "))
	}
	if a.oldLine(d) != nil {
		status.Lacks = append(status.Lacks, "an old hook line, which PowerShell skips")
	}
	if a.lacksPointer(p) {
		status.Lacks = append(status.Lacks, "nothing has Gemini CLI load AGENTS.md")
	}
	if a.Name == agent.Claude && disablesHooksLocally(p) {
		status.Obstacle = `"disableAllHooks" is true in ` + claudeLocalSettings
	}
	return status, nil
}

func (g generated) pluginStatus(text string) Status {
	switch {
	case g.isOurs(text) && !g.isCurrent(text):
		return Status{Present: true, Lacks: []string{"another version wrote the plugin"}}
	case strings.Contains(text, checksumLabel):
		return Status{Present: true}
	}
	return Status{Obstacle: "the file is not agentpack's plugin; rename it and install again"}
}

func disablesHooksLocally(p *project.Project) bool {
	text, _, _ := read(p, p.FromPack(claudeLocalSettings))
	local, err := parseDocument(text)
	return err == nil && claudeFault(local) == "" && local.disablesClaudeHooks()
}

// lacksPointer reports whether the agent is Gemini CLI and would start without
// AGENTS.md. Its hooks would then hold it to rules that it has never read.
func (a *Agent) lacksPointer(p *project.Project) bool {
	return a.Name == agent.Gemini && !agent.GeminiLoadsAgents(p)
}

// read goes to the disk each time, where a Project would remember the old text.
func read(p *project.Project, name string) (text string, exists bool, err error) {
	text, err = safefile.Read(p.Root, name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	}
	return text, err == nil, err
}

func (a *Agent) refusal(p *project.Project, err error) error {
	return fmt.Errorf("%s: %w; the file was left as it is, so mend it and try again", p.FromPack(a.Settings), err)
}
