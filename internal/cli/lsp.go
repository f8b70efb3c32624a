package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/lsp"
	"github.com/agentpack/agentpack/rules"
)

func (s System) lspCommand() *cli.Command {
	return &cli.Command{
		Name:  "lsp",
		Usage: "serve findings and fixes to an editor",
		Description: "Speaks the Language Server Protocol on standard input and output. " +
			"Have your editor start it for Markdown files.\n\n" +
			"Examples:\n   agentpack lsp",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "stdio", Usage: "has no effect; many clients pass it"}},
		Action: s.lsp,
	}
}

func (s System) lsp(c *cli.Context) error {
	if err := atMost(c, 0); err != nil {
		return err
	}
	if isTerminal(s.Stdin) {
		s.notef("Waiting for an editor on standard input. To check files here, press Ctrl-C and run `agentpack lint`.")
	}
	err := lsp.Serve(s.Stdin, s.Stdout, lsp.Options{
		Rules: rules.All(), Page: rules.Page, Version: version(), Env: s.Env, Now: s.Now,
	})
	if errors.Is(err, lsp.ErrNoShutdown) {
		s.notef("agentpack: %v", err)
		return errFindings
	}
	return err
}
