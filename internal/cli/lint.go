package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/display"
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
			"   agentpack lint --fix\n" +
			"   agentpack lint AGENTS.md --format json\n" +
			"   agentpack lint --write-baseline " + lint.BaselineName + "\n" +
			"   agentpack lint --baseline " + lint.BaselineName + " --format github",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "format", Value: "text", Usage: "`FORMAT`: " + strings.Join(report.FormatNames(), ", ")},
			&cli.BoolFlag{Name: "strict", Usage: "fail on warnings too"},
			&cli.StringFlag{Name: "base", Usage: "judge history against `REV`, not the default branch"},
			&cli.BoolFlag{Name: "fix", Usage: "make the safe fixes, then report what is left"},
			&cli.BoolFlag{Name: "diff", Usage: "show the safe fixes as a diff, and write nothing"},
			&cli.BoolFlag{Name: "run", Usage: "run the test commands, showing each first"},
			&cli.BoolFlag{Name: "staged", Usage: "check what the next commit would hold"},
			&cli.StringFlag{Name: "rev", Usage: "check the commit or branch `REV`, whatever is checked out"},
			&cli.BoolFlag{Name: "pushed", Usage: "in pre-commit's pre-push hook, check what is being pushed"},
			&cli.StringFlag{
				Name: "stdin-filename", TakesFile: true, Usage: "check standard input as if it were saved at `PATH`",
			},
			&cli.StringFlag{Name: "baseline", TakesFile: true, Usage: "report only findings that `FILE` does not hold"},
			&cli.StringFlag{
				Name: "write-baseline", TakesFile: true, Usage: "accept the present findings by recording them in `FILE`",
			},
		},
		Action: s.lint,
	}
}

func (s System) lint(c *cli.Context) error {
	write, err := report.FindFormat(c.String("format"))
	if err != nil {
		return err
	}
	if err := checkLintFlags(c); err != nil {
		return err
	}
	var accepted *lint.Baseline
	if c.IsSet("baseline") { // read first, so that a bad one stops the run before any fix
		if accepted, err = lint.ReadBaseline(c.String("baseline")); err != nil {
			return err
		}
	}
	result, err := s.lintTargets(c)
	if err != nil {
		return err
	}
	if err := s.useBaseline(c, accepted, result); err != nil {
		return err
	}
	if c.Bool("diff") {
		s.noteUnfixed(result)
	} else if err := write(s.Stdout, result, report.Options{
		Palette: s.palette(s.Stdout), Rules: rules.All(), Page: rules.Page, Version: version(), Notes: s.Stderr,
	}); err != nil {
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

// checkLintFlags refuses what cannot be meant, before anything is read or written.
func checkLintFlags(c *cli.Context) error {
	for _, name := range []string{"stdin-filename", "baseline", "write-baseline"} {
		if value := c.String(name); c.IsSet(name) && (value == "" || strings.HasPrefix(value, "--")) {
			return fmt.Errorf("--%s needs the name of a file", name)
		}
	}
	if c.IsSet("rev") && c.String("rev") == "" { // an unset variable in a script must not check something else
		return errors.New("--rev needs a commit or a branch")
	}
	given := map[string]bool{
		"--fix": c.Bool("fix") && !c.Bool("diff"), "--diff": c.Bool("diff"),
		"--run": c.Bool("run"), "--staged": c.Bool("staged"),
		"--stdin-filename": c.IsSet("stdin-filename"),
		"--baseline":       c.IsSet("baseline"), "--write-baseline": c.IsSet("write-baseline"),
		"--rev or --pushed": namesRevision(c),
		"--format":          !strings.EqualFold(c.String("format"), "text"),
		"a PATH":            slices.ContainsFunc(c.Args().Slice(), func(arg string) bool { return arg != "-" }),
	}
	for _, clash := range []struct{ one, other, reason string }{
		{"--fix", "--staged", "fixes are written to the working tree, not to the index; fix first, then stage the result"},
		{"--fix", "--stdin-filename", "there is no file to write; --diff shows the fixes"},
		{"--diff", "--format", "the diff is the only output"},
		{"--diff", "--run", "no fix depends on a test run"},
		{"--diff", "--write-baseline", "--diff writes nothing"},
		{"--run", "--staged", "tests run on the working tree, which may differ from the index"},
		{"--run", "--stdin-filename", "tests run on saved files"},
		{"--stdin-filename", "--staged", "each names another text to check"},
		{"--rev or --pushed", "--staged", "each names another text to check"},
		{"--rev or --pushed", "--stdin-filename", "each names another text to check"},
		{"--rev or --pushed", "--fix", "fixes are written to the working tree, not to a commit"},
		{"--stdin-filename", "a PATH", "each names another text to check"},
		{"--write-baseline", "--baseline", "a new baseline holds every present finding, so the old one has no effect"},
		{"--write-baseline", "--stdin-filename", "the baseline would lose the findings of every other file"},
	} {
		if given[clash.one] && given[clash.other] {
			return fmt.Errorf("%s cannot be used with %s: %s", clash.one, clash.other, clash.reason)
		}
	}
	if slices.Contains(c.Args().Slice(), "-") && !given["--stdin-filename"] {
		return errors.New("to check standard input, say which file it is with --stdin-filename")
	}
	return nil
}

// useBaseline takes the accepted findings out of the result, after recording them if asked to.
func (s System) useBaseline(c *cli.Context, accepted *lint.Baseline, result *lint.Result) error {
	if accepted != nil {
		name := display.Line(c.String("baseline"))
		hidden, gone := accepted.Hide(result, rules.All())
		if hidden > 0 {
			s.notef("%s hides %s.", name, display.Count(hidden, "finding"))
		}
		if whole := c.NArg() == 0 && !c.IsSet("stdin-filename"); gone > 0 && whole && len(result.Failures) == 0 {
			s.notef("%s holds %s that this run did not find; --write-baseline brings it up to date.",
				name, display.Count(gone, "finding"))
		}
	}
	name := c.String("write-baseline")
	if name == "" {
		return nil
	}
	if len(result.Failures) > 0 {
		return fmt.Errorf("no baseline was written, because the check is incomplete: %w", errors.Join(result.Failures...))
	}
	accepted = lint.NewBaseline(result.Findings, rules.All())
	if err := accepted.Write(name); err != nil {
		return err
	}
	hidden, _ := accepted.Hide(result, rules.All())
	s.notef("Recorded %s in %s. Commit it, and lint with --baseline %[2]s.",
		display.Count(hidden, "finding"), display.Line(name))
	if len(result.Findings) > 0 {
		s.notef("A baseline cannot hold findings about history, so these remain.")
	}
	return nil
}
