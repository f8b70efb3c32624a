package cli

import "github.com/urfave/cli/v2"

func (s System) guardCommands() []*cli.Command {
	return []*cli.Command{s.hooksCommand(), s.hookCommand(), s.watchCommand()}
}
