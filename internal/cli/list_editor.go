package cli

import "github.com/urfave/cli/v2"

func (s System) editorCommands() []*cli.Command { return []*cli.Command{s.lspCommand()} }
