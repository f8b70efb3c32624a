package cli

import "github.com/urfave/cli/v2"

func (s System) initCommands() []*cli.Command {
	return []*cli.Command{s.initCommand(), s.completionCommand()}
}
