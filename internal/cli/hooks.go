package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/config"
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
			Flags: []cli.Flag{&cli.StringSliceFlag{
				Name: "agent", Usage: "only for `NAME`: claude, codex, gemini or opencode (default: all)",
			}},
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
			subcommand("install", "add the hooks and a handoff skill to the project's agent settings", s.installHooks),
			subcommand("uninstall", "take them out again", s.uninstallHooks),
			subcommand("status", "show where they are installed, and any failure of theirs", s.hooksStatus),
		},
	}
}

// hooksAction returns what it has to say, also when it fails half way.
type hooksAction func(*project.Project, []*hooks.Agent) (string, error)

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
		p.Config = cmp.Or(p.Config, config.Default())
		text, err := action(p, agents)
		if c.Command.Name != "uninstall" && text != "" {
			text += s.hookWarnings(p, configErr)
		}
		return cmp.Or(s.print(text), err)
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

// installHooks gives errFindings if an agent will not run its hooks.
func (s System) installHooks(p *project.Project, agents []*hooks.Agent) (text string, result error) {
	if err := readSettings(p, agents); err != nil {
		return "", err
	}
	palette := s.palette(s.Stdout)
	for _, a := range agents {
		written, err := a.Install(p)
		if errors.Is(err, hooks.ErrNoPointer) {
			text, result = text+s.agentLines(p, a, palette.Bad("left out of"), display.Line(err.Error())), errFindings
			continue
		}
		status, statusErr := a.Status(p)
		if err := cmp.Or(err, statusErr); err != nil {
			return text, err
		}
		state, details := palette.Good("already installed in"), s.beforeTheyRun(p, a)
		switch {
		case status.Obstacle != "":
			state, details, result = palette.Bad(obstructed), []string{display.Line(status.Obstacle)}, errFindings
		case len(written) > 0:
			state = palette.Good("installed in")
		}
		text += s.agentLines(p, a, state, append(otherFiles(p, a, "wrote", written), details...)...)
	}
	return text, result
}

const obstructed = "will run no hook from"

// otherFiles names the changed files that are not the agent's settings.
func otherFiles(p *project.Project, a *hooks.Agent, verb string, names []string) []string {
	names = slices.DeleteFunc(names, func(name string) bool { return name == p.FromPack(a.Settings) })
	if len(names) == 0 {
		return nil
	}
	return []string{"also " + verb + " " + display.Line(strings.Join(names, " and "))}
}

// beforeTheyRun says what is left for the user to do.
func (s System) beforeTheyRun(p *project.Project, a *hooks.Agent) []string {
	if a.Approval == "" {
		return whereToStart(p, a)
	}
	return append(whereToStart(p, a), s.palette(s.Stdout).Hint("next: ")+a.Approval)
}

func whereToStart(p *project.Project, a *hooks.Agent) []string {
	if !a.RootOnly {
		return nil
	}
	folder := "the repository's root"
	if p.PackDir != "." {
		folder = display.Line(p.PackDir)
	}
	return []string{"start it in " + folder + ": in a subfolder it runs no hook"}
}

func (s System) uninstallHooks(p *project.Project, agents []*hooks.Agent) (text string, err error) {
	if err := readSettings(p, agents); err != nil {
		return "", err
	}
	for _, a := range agents {
		changed, err := a.Uninstall(p)
		if err != nil {
			return text, err
		}
		state := "not installed in"
		if status, _ := a.Status(p); status.Present {
			state = "left alone, since it has been edited:"
		} else if slices.Contains(changed, p.FromPack(a.Settings)) {
			state = "removed from"
		}
		text += s.agentLines(p, a, state, otherFiles(p, a, "took back", changed)...)
	}
	return text, nil
}

func (s System) hooksStatus(p *project.Project, agents []*hooks.Agent) (text string, err error) {
	for _, a := range agents {
		state, details := s.describeHooks(p, a)
		text += s.agentLines(p, a, state, details...)
	}
	if p.Git == nil {
		return text, nil
	}
	for _, fault := range guard.Faults(p.Git, s.Now()) {
		text += fmt.Sprintf("%s %s (%s, last at %s; the agent went on)\n", s.palette(s.Stdout).Bad("hook failure:"),
			display.Line(fault.Message), display.Count(fault.Count, "time"), pack.FormatTime(fault.Last))
	}
	return text, nil
}

func (s System) describeHooks(p *project.Project, a *hooks.Agent) (state string, details []string) {
	palette := s.palette(s.Stdout)
	status, err := a.Status(p)
	switch {
	case err != nil:
		return palette.Bad("cannot read"), []string{display.Line(err.Error())}
	case !status.Present:
		return "not installed in", nil
	case status.Obstacle != "":
		return palette.Bad(obstructed), []string{display.Line(status.Obstacle)}
	case len(status.Lacks) > 0:
		remedy := fmt.Sprintf("`agentpack hooks install --agent %s` adds what is missing", a.Name)
		return palette.Warn("partly installed in"), slices.Concat(status.Lacks, []string{remedy}, whereToStart(p, a))
	case p.Git == nil:
		return palette.Good("installed in"), s.beforeTheyRun(p, a)
	}
	if heard := guard.LastHeard(p.Git, string(a.Name)); !heard.IsZero() {
		return palette.Good("installed in"), append(whereToStart(p, a), "last ran at "+pack.FormatTime(heard))
	}
	return palette.Good("installed in"), append([]string{"has not run in this worktree yet"}, s.beforeTheyRun(p, a)...)
}

func (s System) agentLines(p *project.Project, a *hooks.Agent, state string, details ...string) string {
	name := s.palette(s.Stdout).Bold(fmt.Sprintf("%-8s", a.Name))
	head := name + " " + state + " " + display.Line(p.FromPack(a.Settings))
	return strings.Join(append([]string{head}, details...), "\n         ") + "\n"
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
