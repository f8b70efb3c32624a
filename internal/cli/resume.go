package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/report"
	"github.com/agentpack/agentpack/internal/task/brief"
	"github.com/agentpack/agentpack/internal/task/testrun"
)

func (s System) resumeCommand() *cli.Command {
	return &cli.Command{
		Name:  "resume",
		Usage: "verify STATE.md against the files, and print the next agent's opening brief",
		Description: "It writes nothing. Exits 0 if the card is true of the files, and 1 on drift or a failed test.\n\n" +
			"Examples:\n" +
			"   agentpack resume\n" +
			"   agentpack resume --run\n" +
			"   agentpack resume --format json",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "run", Usage: "run the card's test again, showing it first, and tell a known failure from a new one"},
			&cli.BoolFlag{Name: "short", Usage: "print four lines: doing, stopped at, next, do not redo"},
			textOrJSONFlag(),
			timeoutFlag(),
		},
		Action: s.resume,
	}
}

func (s System) resume(c *cli.Context) error {
	asJSON, formatErr := wantsJSON(c)
	timeout, timeoutErr := timeoutOf(c)
	if err := errors.Join(atMost(c, 0), formatErr, timeoutErr); err != nil {
		return err
	}
	p, err := s.openProject()
	if err != nil {
		return err
	}
	found, err := brief.Verify(p)
	if errors.Is(err, brief.ErrNoCard) {
		s.notef("%s %s", s.palette(s.Stderr).Bad("agentpack:"), display.Text(err.Error()))
		if asJSON {
			return errors.Join(report.JSON(s.Stdout, brief.NoCardSummary(err)), errFindings)
		}
		return errFindings
	}
	if err == nil && c.Bool("run") {
		err = found.Run(s.Stderr, timeout)
	}
	switch {
	case err != nil:
	case asJSON:
		err = report.JSON(s.Stdout, found.Summary())
	case c.Bool("short"):
		err = s.print(found.Short())
	default:
		err = s.print(found.Brief(brief.ForChat))
	}
	if err == nil && (!found.Verified() || found.Rerun != nil && found.Rerun.Outcome != testrun.Passed) {
		return errFindings
	}
	return err
}
