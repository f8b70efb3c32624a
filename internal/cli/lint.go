package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/report"
	"github.com/agentpack/agentpack/lint"
	"github.com/agentpack/agentpack/rules"
)

func (s System) lintCommand() *cli.Command {
	return &cli.Command{
		Name:      "lint",
		Usage:     "check the pack against the files and the git history",
		ArgsUsage: "[PATH]...",
		Description: "Exits 0 without errors, 1 with errors, and 2 if the check could not run.\n\n" +
			"Examples:\n" +
			"   agentpack lint\n" +
			"   agentpack lint AGENTS.md --format json",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "format", Value: "text", Usage: "`FORMAT`: " + strings.Join(report.FormatNames(), ", ")},
			&cli.BoolFlag{Name: "strict", Usage: "fail on warnings too"},
			&cli.StringFlag{Name: "base", Usage: "judge history against `REV`, not the default branch"},
			&cli.BoolFlag{Name: "run", Usage: "run the test commands, showing each first"},
		},
		Action: s.lint,
	}
}

func (s System) lint(c *cli.Context) error {
	write, err := report.FindFormat(c.String("format"))
	if err != nil {
		return err
	}
	p, err := s.openProject()
	if err != nil {
		return err
	}
	options := lint.Options{Now: s.Now(), Base: c.String("base")}
	if options.Paths, err = projectPaths(p, c.Args().Slice()); err != nil {
		return err
	}
	if c.Bool("run") {
		options.RunOutput = s.Stderr
	}
	result, err := lint.Run(p, rules.All(), options)
	if err != nil {
		return err
	}
	if err := write(s.Stdout, result, report.Options{Palette: s.palette(s.Stdout), Rules: rules.All(), Version: version()}); err != nil {
		return err
	}
	if len(result.Failures) > 0 {
		return errors.Join(result.Failures...)
	}
	if result.Count(lint.Error) > 0 || c.Bool("strict") && len(result.Findings) > 0 {
		return errFindings
	}
	return nil
}

func projectPaths(p *project.Project, args []string) ([]string, error) {
	var paths []string
	for _, arg := range args {
		if _, err := os.Stat(arg); err != nil {
			return nil, fmt.Errorf("%s: %w", arg, errors.Unwrap(err))
		}
		name, err := p.Rel(arg)
		if err != nil {
			return nil, err
		}
		paths = append(paths, name)
	}
	return paths, nil
}
