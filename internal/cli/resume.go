package cli

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/agent/transcript"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/report"
	"github.com/agentpack/agentpack/internal/task/brief"
	"github.com/agentpack/agentpack/internal/task/testrun"
)

func (s System) resumeCommand() *cli.Command {
	return &cli.Command{
		Name:  "resume",
		Usage: "verify STATE.md against the files, and print the next agent's opening brief",
		Description: "It writes nothing. Exits 0 if the card is true of the files or no task is open, and 1\n" +
			"on drift or a failed test. If a run of Claude Code, Codex or Gemini CLI here was cut off, the\n" +
			"brief quotes its request, plan and failing command from its transcript.\n\n" +
			"Examples:\n" +
			"   agentpack resume\n" +
			"   agentpack resume --run\n" +
			"   claude -p \"$task\" || codex exec \"$(agentpack resume --unattended)\"",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "run", Usage: "show and run the card's test, and tell a known failure from a new one"},
			&cli.BoolFlag{Name: "short", Usage: "print four lines: doing, stopped at, next, do not redo"},
			&cli.BoolFlag{Name: "unattended", Usage: "have the agent carry on, with no wait for a go-ahead"},
			&cli.BoolFlag{Name: "no-transcript", Usage: "read no transcript, as with AGENTPACK_TRANSCRIPTS=off"},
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
	if c.Bool("no-transcript") {
		s.Env = append(slices.Clip(s.Env), transcript.Switch+"=off")
	}
	p, err := s.openProject()
	if err != nil {
		return err
	}
	found, err := brief.Read(p, "")
	if err == nil && c.Bool("run") {
		err = found.Run(s.Stderr, timeout)
	}
	if err != nil {
		return err
	}
	if problem := found.Problem(); problem != "" {
		s.notef("%s %s", s.palette(s.Stderr).Bad("agentpack:"), display.Text(problem))
	}
	switch {
	case asJSON:
		err = report.JSON(s.Stdout, found.Summary())
	case c.Bool("short"):
		err = s.print(found.Short())
	case c.Bool("unattended"):
		err = s.print(found.Brief(brief.Unattended))
	default:
		err = s.print(found.Brief(brief.ForChat))
	}
	if err == nil && (!found.Verified() || found.Rerun != nil && found.Rerun.Outcome != testrun.Passed) {
		return errFindings
	}
	return err
}
