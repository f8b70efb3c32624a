package cli

import "github.com/urfave/cli/v2"

func (s System) decisionCommands() []*cli.Command {
	return []*cli.Command{s.decideCommand(), s.decisionsCommand()}
}
