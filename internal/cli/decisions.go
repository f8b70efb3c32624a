package cli

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/report"
)

func (s System) decisionsCommand() *cli.Command {
	return &cli.Command{
		Name:        "decisions",
		Usage:       "list the decisions in force",
		Description: "Examples:\n   agentpack decisions\n   agentpack decisions --all --format json",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "all", Usage: "list superseded decisions too"},
			textOrJSONFlag(),
		},
		Action: s.decisions,
	}
}

func (s System) decisions(c *cli.Context) error {
	asJSON, err := wantsJSON(c)
	if err = errors.Join(err, atMost(c, 0)); err != nil {
		return err
	}
	p, err := s.openProject()
	if err != nil {
		return err
	}
	catalog, err := pack.LoadDecisions(p)
	if err != nil {
		return err
	}
	if len(catalog.Entries) == 0 && !pack.IsLogFolder(p) {
		if _, err := p.Read(p.DecisionsPath()); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s does not exist; run `agentpack init`", p.DecisionsPath())
		} else if err != nil {
			return err
		}
	}
	summaries := pack.Summarise(catalog, c.Bool("all"))
	if asJSON {
		return report.JSON(s.Stdout, map[string]any{"decisions": summaries})
	}
	return s.print(describeDecisions(summaries, s.packLanguage(p), s.palette(s.Stdout)))
}
