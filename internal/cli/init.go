package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/handoff"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/report"
	"github.com/agentpack/agentpack/lint"
	"github.com/agentpack/agentpack/scaffold"
)

func (s System) initCommand() *cli.Command {
	return &cli.Command{
		Name:      "init",
		Usage:     "write the pack, or complete what is there",
		ArgsUsage: "[DIR]",
		Description: "It only adds: every line and symlink stays, and a second run changes nothing.\n" +
			"Without DIR it works on the pack that the present folder belongs to.\n\n" +
			"Examples:\n" +
			"   agentpack init\n" +
			"   agentpack init --dry-run\n" +
			"   agentpack init services/api --lang zh --agent gemini --ci github",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "lang", Usage: "write in `LANG`, en or zh", DefaultText: "as the pack, or else the locale"},
			&cli.StringSliceFlag{Name: "agent", Usage: "also set up `NAME`: " + strings.Join(agent.Names(), ", ")},
			&cli.StringFlag{Name: "ci", Usage: "add a lint job for `SYSTEM`: " + strings.Join(scaffold.CINames(), ", ")},
			&cli.BoolFlag{Name: "dry-run", Usage: "show the changes and write nothing"},
		},
		Action: s.initPack,
	}
}

func (s System) initPack(c *cli.Context) error {
	if err := atMost(c, 1); err != nil {
		return err
	}
	p, err := s.openForInit(c.Args().First())
	if err != nil {
		return err
	}
	options, err := s.initOptions(c, p)
	if err != nil {
		return err
	}
	plan, err := scaffold.New(p, options)
	if err != nil {
		return err
	}
	dryRun, palette := c.Bool("dry-run"), s.palette(s.Stdout)
	var diffs, summary strings.Builder
	for _, change := range plan.Changes {
		if dryRun {
			diff := report.Diff(lint.Change{Path: change.Path, Old: change.Old, New: change.New, Created: change.Created})
			diffs.WriteString(report.DiffForTerminal(diff, palette) + "\n")
		} else if err := change.Apply(p); err != nil {
			return errors.Join(s.print(summary.String()), err)
		}
		summary.WriteString(changeLine(change, plan, dryRun, palette))
	}
	err = s.print(diffs.String() + summary.String() + initEnding(p, plan, dryRun, palette))
	return errors.Join(append(plan.Problems, err)...)
}

func (s System) openForInit(dir string) (*project.Project, error) {
	if dir == "" {
		return s.openProject()
	}
	if info, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("%s: %w; name a folder that exists", dir, errors.Unwrap(err))
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder; name the folder that the pack is for", dir)
	}
	return project.OpenAt(dir, s.Env)
}

func (s System) initOptions(c *cli.Context, p *project.Project) (options scaffold.Options, err error) {
	options = scaffold.Options{Now: s.Now(), Version: pinnableVersion(version()), Language: handoff.LocaleLanguage(s.getenv)}
	if c.IsSet("lang") {
		options.Language, err = handoff.ParseLanguage(c.String("lang"))
	} else if language, ok := scaffold.PackLanguage(p); ok {
		options.Language = language
	}
	if err == nil && c.IsSet("ci") {
		options.CI, err = scaffold.ParseCI(c.String("ci"))
	}
	for _, text := range c.StringSlice("agent") {
		name, nameErr := agent.Parse(text)
		options.Agents, err = append(options.Agents, name), errors.Join(err, nameErr)
	}
	return options, err
}

// pinnableVersion turns a module version into a tag or a commit, or "".
func pinnableVersion(version string) string {
	version = semver.Canonical(version) // drops "+dirty", and is "" for "(devel)"
	if commit, err := module.PseudoVersionRev(version); err == nil {
		return commit
	}
	return version
}

func changeLine(change scaffold.Change, plan *scaffold.Plan, dryRun bool, palette report.Palette) string {
	verb := "update"
	if change.Created {
		verb = "create"
	}
	if dryRun {
		verb = "would " + verb
	} else {
		verb += "d"
	}
	width := 0
	for _, other := range plan.Changes {
		width = max(width, display.Width(display.Line(other.Path)))
	}
	name := display.Line(change.Path)
	padding := strings.Repeat(" ", width-display.Width(name))
	return fmt.Sprintf("%s %s%s  %s\n", palette.Good(verb), name, padding, palette.Dim(display.Line(change.Summary)))
}

// initEnding gives the notes, and what to do next.
func initEnding(p *project.Project, plan *scaffold.Plan, dryRun bool, palette report.Palette) string {
	var out strings.Builder
	if len(plan.Changes)+len(plan.Problems) == 0 {
		out.WriteString("Nothing to write.\n")
	}
	if len(plan.Notes) > 0 {
		out.WriteString("\n")
	}
	for _, note := range plan.Notes {
		fmt.Fprintf(&out, "%s %s\n", palette.Warn("note:"), display.Line(note))
	}
	var steps []string
	switch {
	case len(plan.Problems) > 0:
		return out.String()
	case len(plan.Changes) == 0:
		steps = []string{"Run `agentpack lint` to check the pack."}
	case dryRun:
		steps = []string{"Nothing was written. Run the command without --dry-run to write this."}
	default:
		steps = []string{"Read the new text, and add what only you know.", "Run `agentpack lint`, then commit the files."}
		if p.Config.Handoff {
			steps = append(steps, "Before you or an agent stop work, run `agentpack handoff --goal \"...\" --next \"...\"`.")
		}
	}
	out.WriteString("\n" + palette.Bold("Next:") + "\n")
	for _, step := range steps {
		out.WriteString("  " + step + "\n")
	}
	return out.String()
}
