package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/secret"
	"github.com/agentpack/agentpack/internal/task"
	"github.com/agentpack/agentpack/internal/task/testrun"
)

func (s System) handoffCommand() *cli.Command {
	return &cli.Command{
		Name:  "handoff",
		Usage: "run the tests and write where the work stands into STATE.md",
		Description: "It writes the stamp, Workspace, the files of Current diff and Last passing test. The rest\n" +
			"changes only by flag. If the tests do not pass, it still writes the card, and exits 1.\n\n" +
			"Examples:\n" +
			"   agentpack handoff --goal \"export to CSV\" --done \"quoting works\" --next \"escape newlines\"\n" +
			"   agentpack handoff --blocker \"the date test is flaky\" --set \"Ruled out=the time zone\"\n" +
			"   agentpack handoff --test \"go test ./store/...\" --timeout 2m",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "goal", Usage: "set what is being done to `TEXT`"},
			&cli.StringSliceFlag{Name: "next", Usage: "replace Next steps, one `TEXT` a step"},
			&cli.StringSliceFlag{Name: "done", Usage: "add `TEXT` to Do not redo"},
			&cli.StringSliceFlag{Name: "blocker", Usage: "set the blocker's symptom to `TEXT`, or clear it with \"none\""},
			&cli.StringSliceFlag{Name: "set", Usage: "set any other section or field, as `SECTION=TEXT`"},
			&cli.StringFlag{Name: "by", Usage: "sign the card as `NAME`", DefaultText: "the running agent, or git's user"},
			&cli.StringFlag{Name: "test", Usage: "run `COMMAND` from the pack's folder", DefaultText: "the Test command of AGENTS.md"},
			&cli.BoolFlag{Name: "no-test", Usage: "run no test, and keep the last result"},
			timeoutFlag(),
		},
		Action: s.handoff,
	}
}

func timeoutFlag() cli.Flag {
	return &cli.StringFlag{Name: "timeout", Usage: "end the tests after `DURATION`", DefaultText: fmt.Sprintf("%.0fm", testrun.DefaultTimeout.Minutes())}
}

func timeoutOf(c *cli.Context) (time.Duration, error) {
	if !c.IsSet("timeout") {
		return testrun.DefaultTimeout, nil
	}
	timeout, err := config.ParseDuration(c.String("timeout"))
	if err != nil {
		return 0, fmt.Errorf("--timeout: %w", err)
	}
	return timeout, nil
}

func (s System) handoff(c *cli.Context) error {
	options, err := s.handoffOptions(c)
	if err != nil {
		return err
	}
	p, err := s.openProject()
	if err != nil {
		return err
	}
	options.Language = s.packLanguage(p)
	outcome, err := task.Run(p, options)
	if err != nil {
		return err
	}
	if err := s.print(describeHandoff(outcome, s.palette(s.Stdout))); err != nil {
		return err
	}
	for _, advice := range handoffAdvice(outcome, s.palette(s.Stderr)) {
		s.notef("%s", advice)
	}
	if outcome.Run != nil && !outcome.Run.Passed {
		return errFindings
	}
	return nil
}

func (s System) handoffOptions(c *cli.Context) (task.Options, error) {
	options := task.Options{By: c.String("by"), Test: strings.TrimSpace(c.String("test")), NoTest: c.Bool("no-test"), Output: s.Stderr, Now: s.Now}
	if c.IsSet("test") && options.NoTest {
		return options, errors.New("--test and --no-test exclude each other; give one")
	}
	if err := atMost(c, 0); err != nil {
		return options, err
	}
	var err error
	if options.Settings, err = settingsOf(c); err != nil {
		return options, err
	}
	options.Timeout, err = timeoutOf(c)
	return options, err
}

func settingsOf(c *cli.Context) ([]edit.Setting, error) {
	var settings []edit.Setting
	for _, flag := range []string{"by", "test", "set", "goal", "next", "done", "blocker"} {
		texts := c.StringSlice(flag)
		if texts == nil && c.IsSet(flag) {
			texts = []string{c.String(flag)}
		}
		for _, text := range texts {
			if err := checkFlagText(flag, text); err != nil {
				return nil, err
			}
			switch flag {
			case "goal":
				settings = append(settings, edit.ForField(pack.Doing, text))
			case "next":
				settings = append(settings, edit.ForSection(pack.NextSteps, text))
			case "done":
				settings = append(settings, edit.Adding(pack.DoNotRedo, text))
			case "blocker":
				settings = append(settings, edit.ForField(pack.Symptom, text))
			case "set":
				setting, err := edit.ParseSetting(text)
				if err != nil {
					return nil, fmt.Errorf("--set: %w", err)
				}
				settings = append(settings, setting)
			}
		}
	}
	return settings, nil
}

// maxFlagText is twice what a whole card should take.
const maxFlagText = 16 << 10

func checkFlagText(flag, text string) error {
	// An empty value is usually a shell variable that was not set, and would erase what the card says.
	switch found := secret.Find(text); {
	case strings.TrimSpace(text) == "":
		return fmt.Errorf("--%s is empty, so nothing was written; to say that there is nothing, give \"none\"", flag)
	case len(found) > 0:
		return fmt.Errorf("--%s holds a credential (%s), so nothing was written; name the variable that holds this secret instead", flag, found[0].Kind)
	case len(text) > maxFlagText:
		return fmt.Errorf("--%s is longer than %d KiB, so nothing was written; keep the detail in a file, and name that", flag, maxFlagText>>10)
	}
	return nil
}
