package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/task"
)

func (s System) finishCommand() *cli.Command {
	return &cli.Command{
		Name:  "finish",
		Usage: "run the tests, close the task, and print its summary for a pull request",
		Description: "If the tests do not pass, the task stays open, and it exits 1.\n\n" +
			"Examples:\n" +
			"   agentpack finish --done \"fields are quoted\"\n" +
			"   agentpack finish --abandon",
		Flags: append([]cli.Flag{
			doneFlag(), &cli.BoolFlag{Name: "abandon", Usage: "close a task that was given up, with no test"}, byFlag(),
		}, testFlags()...),
		Action: s.finish,
	}
}

func (s System) finish(c *cli.Context) error {
	if err := atMost(c, 0); err != nil {
		return err
	}
	if !c.Bool("abandon") {
		return s.writeCard(c, task.Finish)
	}
	if c.IsSet("test") {
		return errors.New("--abandon runs no test; give it or --test, not both")
	}
	return s.writeCard(c, task.Abandon)
}
