package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/hooks"
)

func (s System) hookCommand() *cli.Command {
	return &cli.Command{
		Name:      "hook",
		Usage:     "answer one event from an agent; `hooks install` makes the agent call this",
		ArgsUsage: "AGENT",
		Description: "Reads the event as JSON on stdin and always exits 0.\n" +
			"AGENT is codex, claude, gemini, opencode or copilot. AGENTPACK_HOOKS=off turns it off.\n\n" +
			"Examples:\n" +
			"   echo '{\"hook_event_name\": \"SessionStart\"}' | agentpack hook claude",
		// A usage error would exit 2, which an agent takes for a refusal.
		SkipFlagParsing: true,
		Action:          s.hook,
	}
}

func (s System) hook(c *cli.Context) error {
	args := c.Args().Slice()
	if slices.Contains(args, "--help") || slices.Contains(args, "-h") || isTerminal(s.Stdin) {
		return cli.ShowCommandHelp(c.Lineage()[1], c.Command.Name)
	}
	if err := hooks.Run(args, s.Stdin, s.Stdout, s.Env, s.Now()); err != nil {
		s.notef("agentpack: %s", display.Text(err.Error()))
	}
	return nil
}
