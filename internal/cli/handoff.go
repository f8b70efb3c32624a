package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/task"
)

func (s System) handoffCommand() *cli.Command {
	return &cli.Command{
		Name:  "handoff",
		Usage: "run the tests and write where the work stands into the card",
		Description: "It writes the stamp, Workspace, the files of Current diff and Last passing test. The rest\n" +
			"changes only by flag. If the tests do not pass, it still writes the card, and exits 1.\n\n" +
			"Examples:\n" +
			"   agentpack handoff --goal \"export to CSV\" --done \"quoting works\" --next \"escape newlines\"\n" +
			"   agentpack handoff --blocker \"the date test is flaky\" --set \"Ruled out=the time zone\"\n" +
			"   agentpack handoff --test \"go test ./store/...\" --timeout 2m",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "goal", Usage: "set what is being done to `TEXT`"},
			nextFlag(), doneFlag(),
			&cli.StringSliceFlag{Name: "blocker", Usage: "set the blocker to `TEXT`, or clear it with \"none\""},
			setFlag(), byFlag(),
			&cli.BoolFlag{Name: "recover", Usage: "take the goal, steps and blocker from a run that was cut off"},
		}, testFlags()...),
		Action: s.handoff,
	}
}

func (s System) handoff(c *cli.Context) error {
	if err := atMost(c, 0); err != nil {
		return err
	}
	return s.writeCard(c, task.Handoff)
}

// writeCard is the body of `start`, `handoff` and `finish`. A flag that a command lacks reads as unset.
func (s System) writeCard(c *cli.Context, action task.Action, settings ...edit.Setting) error {
	options, err := s.taskOptions(c, action)
	if err != nil {
		return err
	}
	p, err := s.openProject()
	if err != nil {
		return err
	}
	options.Settings, options.Language = append(settings, options.Settings...), s.packLanguage(p)
	outcome, err := task.Run(p, options)
	if err != nil {
		return err
	}
	// The summary has standard output to itself, so that it can be piped into a pull request.
	if action == task.Finish || action == task.Abandon {
		s.notef("%s", strings.TrimSuffix(describeCard(outcome, options, s.palette(s.Stderr)), "\n"))
		if outcome.Status.Ended() {
			err = s.print(display.Text(outcome.Summary()))
		}
	} else {
		err = s.print(describeCard(outcome, options, s.palette(s.Stdout)))
	}
	a := &advice{language: outcome.Language, palette: s.palette(s.Stderr)}
	a.onTests(outcome, action)
	a.onCard(outcome, p.Config.Team)
	s.printAdvice(a)
	if err == nil && outcome.TestsFailed() {
		return errFindings
	}
	return err
}
