package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/report"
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
			"   agentpack init --team --dry-run\n" +
			"   agentpack init services/api --lang zh --agent gemini --ci github",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "lang", Usage: "write in `LANG`, en or zh", DefaultText: "as the pack, or else the locale"},
			&cli.StringSliceFlag{Name: "agent", Usage: "also set up `NAME`: " + strings.Join(agent.Names(), ", ")},
			&cli.StringFlag{Name: "ci", Usage: "add a lint job for `SYSTEM`: " + strings.Join(scaffold.CINames(), ", ")},
			&cli.BoolFlag{
				Name: "team", Usage: "give each branch a card and decision files of its own, so that branches never conflict",
			},
			&cli.StringFlag{
				Name: "state", TakesFile: true, Usage: "use the card at `PATH`, from the pack's folder",
				DefaultText: "the one that is there",
			},
			&cli.StringFlag{
				Name: "decisions", TakesFile: true, Usage: "use the log or the ADR folder at `PATH`",
				DefaultText: "the one that is there",
			},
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
	if !dryRun {
		if err := os.MkdirAll(p.Abs(p.PackDir), 0o777); err != nil {
			return err
		}
	}
	var diffs, summary strings.Builder
	for _, change := range plan.Changes {
		if dryRun {
			diffs.WriteString(report.DiffForTerminal(report.Diff(change), palette) + "\n")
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
		return s.openEnclosingPack()
	}
	if info, err := os.Stat(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	} else if err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder; name the folder that the pack is for", dir)
	}
	return project.OpenAt(dir, s.Env)
}

// openEnclosingPack is openProject, but outside git a stray AGENTS.md above,
// such as one in the home folder, does not draw init there.
func (s System) openEnclosingPack() (*project.Project, error) {
	p, err := s.openProject()
	if err != nil {
		return nil, err
	}
	_, noFolder := os.Stat(p.Abs(config.HandoffDir))
	_, noConfig := os.Stat(p.Abs(config.FileName))
	if p.Git == nil && noFolder != nil && noConfig != nil {
		return project.OpenAt(".", s.Env)
	}
	if here, err := p.Rel("."); err == nil && here != p.PackDir {
		s.notef("Using the pack in %s; `agentpack init .` would make one for this folder alone.",
			display.Line(p.Abs(p.PackDir)))
	}
	return p, nil
}

func (s System) initOptions(c *cli.Context, p *project.Project) (options scaffold.Options, err error) {
	options = scaffold.Options{Now: s.Now(), Version: pinnableVersion(version()), Language: s.packLanguage(p)}
	options.Team, options.State, options.Decisions = c.Bool("team"), c.String("state"), c.String("decisions")
	if c.IsSet("lang") {
		options.Language, err = pack.ParseLanguage(c.String("lang"))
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
