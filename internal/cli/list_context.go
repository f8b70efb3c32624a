package cli

import "github.com/urfave/cli/v2"

func (s System) contextCommands() []*cli.Command {
	return []*cli.Command{s.contextCommand(), s.checkpointCommand()}
}
