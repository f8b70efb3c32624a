package cli

import "github.com/urfave/cli/v2"

func (s System) handoffCommands() []*cli.Command { return nil }
