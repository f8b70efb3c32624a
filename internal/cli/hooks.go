package cli

import (
	"fmt"
	"os/exec"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/hooks"
	"github.com/agentpack/agentpack/internal/hooks/guard"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

func (s System) hooksCommand() *cli.Command {
	subcommand := func(name, usage string, action hooksAction) *cli.Command {
		return &cli.Command{
			Name: name, Usage: usage, Action: s.withAgents(action),
			Description: fmt.Sprintf("Examples:\n   agentpack hooks %s\n   agentpack hooks %[1]s --agent codex", name),
			Flags:       []cli.Flag{&cli.StringSliceFlag{Name: "agent", Usage: "only for `NAME`: claude, codex or gemini (default: all three)"}},
		}
	}
	return &cli.Command{
		Name:  "hooks",
		Usage: "wire the guardrails into an agent",
		Description: "The hooks brief the agent, protect files, cut loops and ask for a handoff.\n" +
			"They guard against accidents and are no sandbox.\n\n" +
			"Examples:\n" +
			"   agentpack hooks install --agent claude\n" +
			"   agentpack hooks status",
		Subcommands: []*cli.Command{
			subcommand("install", "add the hooks to the project's agent settings", s.installHooks),
			subcommand("uninstall", "take them out again", s.uninstallHooks),
			subcommand("status", "show where they are installed, and any failure of theirs", s.hooksStatus),
		},
	}
}

type hooksAction func(*project.Project, []*hooks.Agent) error

// withAgents works with a broken config too, when these commands are needed most.
func (s System) withAgents(action hooksAction) cli.ActionFunc {
	return func(c *cli.Context) error {
		if c.Args().Present() {
			return fmt.Errorf("unexpected argument %q; name an agent with --agent", c.Args().First())
		}
		agents, err := hooks.Select(c.StringSlice("agent"))
		if err != nil {
			return err
		}
		p, configErr := s.openProject()
		if p == nil {
			return configErr
		}
		if err := action(p, agents); err != nil || c.Command.Name == "uninstall" {
			return err
		}
		return s.print(s.hookWarnings(p, configErr))
	}
}

// readSettings fails before any file is written if one of them cannot be edited.
func readSettings(p *project.Project, agents []*hooks.Agent) error {
	for _, a := range agents {
		if _, err := a.Status(p); err != nil {
			return err
		}
	}
	return nil
}

func (s System) installHooks(p *project.Project, agents []*hooks.Agent) error {
	if err := readSettings(p, agents); err != nil {
		return err
	}
	for _, a := range agents {
		added, err := a.Install(p)
		if err != nil {
			return err
		}
		status, err := a.Status(p)
		if err != nil {
			return err
		}
		state := "already installed in"
		if added {
			state = "installed in"
		}
		if err := s.printAgent(p, a, s.palette(s.Stdout).Good(state), s.nextStep(a, status)); err != nil {
			return err
		}
	}
	return nil
}

func (s System) nextStep(a *hooks.Agent, status hooks.Status) string {
	if status.Obstacle != "" {
		return s.palette(s.Stdout).Warn("warning: ") + display.Line(status.Obstacle)
	}
	return s.palette(s.Stdout).Hint("next: ") + a.Approval
}

func (s System) uninstallHooks(p *project.Project, agents []*hooks.Agent) error {
	if err := readSettings(p, agents); err != nil {
		return err
	}
	for _, a := range agents {
		removed, err := a.Uninstall(p)
		if err != nil {
			return err
		}
		state := "not installed in"
		if removed {
			state = "removed from"
		}
		if err := s.printAgent(p, a, state); err != nil {
			return err
		}
	}
	return nil
}

func (s System) hooksStatus(p *project.Project, agents []*hooks.Agent) error {
	for _, a := range agents {
		state, details := s.describeHooks(p, a)
		if err := s.printAgent(p, a, state, details...); err != nil {
			return err
		}
	}
	if p.Git == nil {
		return nil
	}
	var text strings.Builder
	for _, failure := range guard.Failures(p.Git, s.Now()) {
		fmt.Fprintf(&text, "%s %s (%s, last at %s; the agent went on)\n", s.palette(s.Stdout).Bad("hook failure:"),
			display.Line(failure.Message), display.Count(failure.Count, "time"), pack.FormatTime(failure.Last))
	}
	return s.print(text.String())
}

func (s System) describeHooks(p *project.Project, a *hooks.Agent) (state string, details []string) {
	palette := s.palette(s.Stdout)
	status, err := a.Status(p)
	switch {
	case err != nil:
		return palette.Bad("cannot read"), []string{display.Line(err.Error())}
	case !status.Installed:
		return "not installed in", nil
	case len(status.Missing) > 0:
		return palette.Warn("partly installed in"), []string{fmt.Sprintf("no hook for %s; `agentpack hooks install --agent %s` adds what is missing", strings.Join(status.Missing, ", "), a.Name)}
	case p.Git == nil || status.Obstacle != "":
		return palette.Good("installed in"), []string{s.nextStep(a, status)}
	}
	if heard := guard.LastHeard(p.Git, string(a.Name)); !heard.IsZero() {
		return palette.Good("installed in"), []string{"last ran at " + pack.FormatTime(heard)}
	}
	return palette.Good("installed in"), []string{"has not run in this worktree yet", s.nextStep(a, status)}
}

func (s System) printAgent(p *project.Project, a *hooks.Agent, state string, details ...string) error {
	head := fmt.Sprintf("%s %s %s", s.palette(s.Stdout).Bold(fmt.Sprintf("%-7s", a.Name)), state, display.Line(p.FromPack(a.Settings)))
	return s.print(strings.Join(append([]string{head}, details...), "\n        ") + "\n")
}

// hookWarnings says what would keep installed hooks from doing their job.
func (s System) hookWarnings(p *project.Project, configErr error) (text string) {
	warn := func(warning string) { text += s.palette(s.Stdout).Warn("warning: ") + display.Text(warning) + "\n" }
	if configErr != nil {
		warn("the hooks do nothing until the config is mended: " + configErr.Error())
	}
	if hooks.SwitchedOff(s.Env) {
		warn("AGENTPACK_HOOKS=off is set, so the hooks do nothing for an agent started from here")
	}
	if _, err := exec.LookPath("agentpack"); err != nil {
		warn("agentpack is not on PATH, so the hooks do nothing until it is")
	}
	if p.Git == nil {
		warn("this is not a git repository, so the hooks only give the brief and protect files")
	}
	return text
}
