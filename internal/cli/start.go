package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/task"
)

func (s System) startCommand() *cli.Command {
	return &cli.Command{
		Name:      "start",
		Usage:     "open a task on a clean card",
		ArgsUsage: "GOAL",
		Description: "It runs no test, and keeps only what outlives a task. While this branch has an open task\n" +
			"it changes nothing, and exits 2.\n\n" +
			"Examples:\n" +
			"   agentpack start \"export to CSV\" --next \"quote the fields\"\n" +
			"   agentpack start \"speed up the parser\" --set \"Task rules=keep the API\"",
		Flags:  []cli.Flag{nextFlag(), setFlag(), byFlag()},
		Action: s.start,
	}
}

func (s System) start(c *cli.Context) error {
	if err := atMost(c, 1); err != nil {
		return err
	}
	goal := c.Args().First()
	if pack.SaysNothing(goal) {
		return errors.New("a task needs a goal, as in `agentpack start \"export to CSV\"`")
	}
	if err := checkText("the goal", goal); err != nil {
		return err
	}
	return s.writeCard(c, task.Start, edit.ForField(pack.Doing, goal))
}
