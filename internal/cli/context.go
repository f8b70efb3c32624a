package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/secret"
)

func (s System) contextCommand() *cli.Command {
	return &cli.Command{
		Name:      "context",
		Usage:     "show what an agent started in a folder loads, and where it is cut",
		ArgsUsage: "[DIR]",
		Description: "Without --agent it shows every agent, and --print gives Codex's text.\n\n" +
			"Examples:\n" +
			"   agentpack context\n" +
			"   agentpack context packages/api --agent codex\n" +
			"   agentpack context --agent claude --print | less",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "agent", Usage: "`NAME`: " + strings.Join(agent.Names(), ", ")},
			&cli.BoolFlag{Name: "print", Usage: "write the text that the agent gets, and nothing else"},
		},
		Action: s.showContext,
	}
}

func (s System) showContext(c *cli.Context) error {
	if err := atMost(c, 1); err != nil {
		return err
	}
	p, dir, err := s.openFolder(cmp.Or(c.Args().First(), "."))
	if err != nil {
		return err
	}
	names := agent.Names()
	if c.IsSet("agent") {
		names = []string{c.String("agent")}
	}
	var drawings []string
	for _, text := range names {
		name, err := agent.Parse(text)
		if err != nil {
			return err
		}
		loaded, err := agent.Load(p, name, dir)
		if err != nil {
			return err
		}
		if c.Bool("print") {
			return s.printContext(loaded)
		}
		drawings = append(drawings, describeContext(p, loaded, s.palette(s.Stdout)))
	}
	return s.print(strings.Join(drawings, "\n"))
}

// printContext is exact to the byte, but for credentials and, on a terminal, escapes.
func (s System) printContext(loaded *agent.Context) error {
	for _, file := range loaded.Unknown {
		s.notef("%s %s", display.Line(file.Name), file.Text)
	}
	text := secret.Redact(loaded.Text)
	if text != loaded.Text {
		s.notef("A credential is hidden here, though %s gets it whole; `agentpack lint` shows where it is.",
			loaded.Agent.Title())
	}
	if isTerminal(s.Stdout) {
		text = display.Text(text)
	}
	return s.print(text)
}

// openFolder opens the project that holds a folder, and returns its path there.
func (s System) openFolder(typed string) (p *project.Project, dir string, err error) {
	if info, err := os.Stat(typed); err != nil {
		return nil, "", fmt.Errorf("%s: %w", typed, errors.Unwrap(err))
	} else if !info.IsDir() {
		return nil, "", fmt.Errorf("%s is not a folder; give the one that the agent starts in", typed)
	}
	if p, err = agent.Open(typed, s.Env); err != nil {
		return nil, "", err
	}
	dir, err = p.Rel(typed)
	return p, dir, err
}
