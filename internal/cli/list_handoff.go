package cli

import "github.com/urfave/cli/v2"

func (s System) handoffCommands() []*cli.Command {
	return []*cli.Command{s.handoffCommand(), s.resumeCommand()}
}
