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

func nextFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "next", Usage: "replace Next steps, one `TEXT` a step"}
}

func doneFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "done", Usage: "add `TEXT` to Do not redo"}
}

func setFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "set", Usage: "set any other section or field, as `SECTION=TEXT`"}
}

func byFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "by", Usage: "sign the card as `NAME`", DefaultText: "the running agent, or git's user",
	}
}

func testFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{
			Name: "test", Usage: "run `COMMAND` from the pack's folder", DefaultText: "the Test field of AGENTS.md",
		},
		&cli.BoolFlag{Name: "no-test", Usage: "run no test, and keep the last result"},
		timeoutFlag(),
	}
}

func timeoutFlag() cli.Flag {
	usual := fmt.Sprintf("%.0fm", testrun.DefaultTimeout.Minutes())
	return &cli.StringFlag{Name: "timeout", Usage: "end the tests after `DURATION`", DefaultText: usual}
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

func (s System) taskOptions(c *cli.Context, action task.Action) (options task.Options, err error) {
	options = task.Options{
		Action: action, By: c.String("by"), Test: strings.TrimSpace(c.String("test")), Recover: c.Bool("recover"),
		NoTest: c.Bool("no-test") || action == task.Start || action == task.Abandon, Output: s.Stderr, Now: s.Now,
	}
	if c.IsSet("test") && options.NoTest {
		return options, errors.New("--test and --no-test exclude each other; give one")
	}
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
			if err := checkText("--"+flag, text); err != nil {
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

func checkText(name, text string) error {
	refuse := func(fault, help string) error {
		return fmt.Errorf("%s %s, so nothing was written; %s", name, fault, help)
	}
	isCommand := name == "--test" // it runs as it is given, and the card shows it with its credentials hidden
	switch refusal := secret.Refusal(text); {
	case strings.TrimSpace(text) == "": // usually a shell variable that was not set; it would erase what the card says
		return refuse("is empty", `to say that there is nothing, give "none"`)
	case refusal != "" && (!isCommand || len(secret.Find(text)) > 0):
		return refuse(refusal, "name the variable that holds this secret instead, or reword it if it is none")
	case len(text) > maxFlagText:
		return refuse(fmt.Sprintf("is longer than %d KiB", maxFlagText>>10), "keep the detail in a file, and name that")
	}
	return nil
}
