// Package cli is the command line. It is the only importer of urfave/cli, and
// each command only turns flags into a call and a result into output.
package cli

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/display"
)

// The exit codes of every command but `hook`.
const (
	exitOK       = 0
	exitFindings = 1 // errors, drift or a failed test
	exitFailure  = 2 // bad usage, or the tool could not run
)

// errFindings ends a command that has already printed what it found.
var errFindings = errors.New("findings were reported")

// Run executes a command line and returns its exit code.
func Run(args []string, system System) int {
	app := system.newApp()
	err := app.Run(flagsFirst(app.Commands, args))
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFindings):
		return exitFindings
	}
	system.notef("%s %s", system.palette(system.Stderr).Bad("agentpack:"), display.Text(err.Error()))
	return exitFailure
}

func (s System) commands() []*cli.Command {
	return []*cli.Command{
		s.initCommand(), s.lintCommand(), s.startCommand(), s.handoffCommand(), s.resumeCommand(), s.finishCommand(),
		s.tasksCommand(), s.decideCommand(), s.decisionsCommand(),
		s.contextCommand(), s.checkpointCommand(), s.hooksCommand(), s.hookCommand(), s.watchCommand(),
		s.lspCommand(), s.explainCommand(), s.completionCommand(),
	}
}

func (s System) newApp() *cli.App {
	app := &cli.App{
		Name:    "agentpack",
		Usage:   "write a handoff pack for coding agents, and prove that it is still true",
		Version: version(),
		Description: "Examples:\n" +
			"   agentpack init                        write the pack\n" +
			"   agentpack lint                        check it, here or in CI\n" +
			"   agentpack start \"export to CSV\"       open a task\n" +
			"   agentpack handoff --next \"add tests\"  run the tests and record where the work stands\n" +
			"   agentpack resume                      verify that record and brief the next agent\n" +
			"   agentpack finish                      run the tests and close the task",
		Commands: s.commands(),
		Reader:   s.Stdin, Writer: s.Stdout, ErrWriter: s.Stderr,
		// A comma in a sentence must not split it into two values.
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {}, // Run picks the exit code
		OnUsageError:              usageError,
	}
	app.Action = chooseFrom(app.Commands, cli.ShowAppHelp)
	prepare(app.Commands)
	return app
}

// prepare gives every command the same short errors in place of a page of help.
func prepare(commands []*cli.Command) {
	for _, command := range commands {
		command.HideHelpCommand = true // or "help" could not be an argument
		if command.OnUsageError == nil {
			command.OnUsageError = usageError
		}
		if command.Action == nil {
			command.Action = chooseFrom(command.Subcommands, cli.ShowSubcommandHelp)
		}
		prepare(command.Subcommands)
	}
}

func chooseFrom(commands []*cli.Command, showHelp cli.ActionFunc) cli.ActionFunc {
	return func(c *cli.Context) error {
		if !c.Args().Present() {
			return showHelp(c)
		}
		var names []string
		for _, command := range commands {
			names = append(names, command.Name)
		}
		return fmt.Errorf("unknown command %q; %s", c.Args().First(), display.OneOf(c.Args().First(), names))
	}
}
