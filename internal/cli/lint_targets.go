package cli

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/lint"
	"github.com/agentpack/agentpack/rules"
)

const checkedFiles = "agentpack checks AGENTS.md, CLAUDE.md and the like, the current card and the log, " +
	"but no card that has been merged and nothing that is ignored or excluded"

// target is one pack, and the arguments that point into it.
type target struct {
	project   *project.Project
	arguments []argument // none means the whole pack
	prefix    string     // goes before its paths when the arguments span repositories
}

type argument struct {
	typed string
	names []string // project paths: the real one, then the one as typed, which may be a symlink
}

// lintTargets checks each pack that the arguments name, and joins the results.
func (s System) lintTargets(c *cli.Context) (*lint.Result, error) {
	targets, err := s.findTargets(c)
	if err != nil {
		return nil, err
	}
	joined := new(lint.Result)
	var unchecked []error
	for _, t := range targets {
		remove, err := s.checkOutRevision(c, t)
		if err != nil {
			return nil, err
		}
		result, err := s.lintTarget(c, t)
		if err = errors.Join(err, remove()); err != nil {
			return nil, err
		}
		joined.Merge(result, t.prefix)
		unchecked = append(unchecked, t.unchecked(result)...)
	}
	// An editor pipes in every Markdown file, so there it is no failure.
	if len(unchecked) > 0 && len(unchecked) == c.NArg() && !c.IsSet("stdin-filename") {
		return nil, fmt.Errorf("%w\n%s; with no PATH it checks them all", errors.Join(unchecked...), checkedFiles)
	}
	for _, err := range unchecked {
		s.notef("%s: %s.", display.Line(err.Error()), checkedFiles)
	}
	return joined, nil
}

func (s System) lintTarget(c *cli.Context, t *target) (*lint.Result, error) {
	options := lint.Options{
		Now: s.Now(), Base: c.String("base"), InProgress: c.Bool("staged") || c.IsSet("stdin-filename"),
	}
	for _, arg := range t.arguments {
		if c.IsSet("write-baseline") && arg.names[0] != t.project.PackDir {
			return nil, fmt.Errorf("--write-baseline cannot be limited to %s: "+
				"the baseline would lose the findings of every other file", arg.typed)
		}
		options.Paths = append(options.Paths, arg.names...)
	}
	if c.Bool("run") {
		options.RunOutput = s.Stderr
	}
	var err error
	switch {
	case c.Bool("diff"):
		err = s.showFixes(t, options)
	case c.Bool("fix"):
		err = s.makeFixes(t, options)
	}
	if err != nil {
		return nil, err
	}
	return lint.Run(t.project, rules.All(), options)
}

// unchecked names the arguments that led to nothing, so that they do not pass in silence.
func (t *target) unchecked(result *lint.Result) []error {
	var errs []error
	for _, arg := range t.arguments {
		name := arg.names[0]
		// A failure says for itself why a file was not read.
		if name != t.project.PackDir && name != t.project.ConfigPath() && !result.Reached(name) && len(result.Failures) == 0 {
			errs = append(errs, fmt.Errorf("nothing was checked in %s", arg.typed))
		}
	}
	return errs
}

func (s System) findTargets(c *cli.Context) ([]*target, error) {
	if c.IsSet("stdin-filename") {
		t, err := s.stdinTarget(c, c.String("stdin-filename"))
		return []*target{t}, err
	}
	if c.NArg() == 0 {
		p, err := s.openView(c, ".")
		return []*target{{project: p}}, err
	}
	var targets []*target
	for _, typed := range c.Args().Slice() {
		// A staged or committed file may be gone from the disk.
		if _, err := os.Stat(typed); err != nil && !c.Bool("staged") && !namesRevision(c) {
			return nil, fmt.Errorf("%s: %w", typed, errors.Unwrap(err))
		}
		t, err := s.targetAt(c, typed)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(targets, t.isSamePack); i >= 0 {
			targets[i].arguments = append(targets[i].arguments, t.arguments...)
		} else {
			targets = append(targets, t)
		}
	}
	return targets, setPrefixes(targets)
}

func (t *target) isSamePack(other *target) bool {
	return t.project.Root == other.project.Root && t.project.PackDir == other.project.PackDir
}

// targetAt opens the pack that a path belongs to, wherever the working directory is.
func (s System) targetAt(c *cli.Context, typed string) (*target, error) {
	dir, base := filepath.Dir(typed), filepath.Base(typed)
	if info, err := os.Stat(typed); err == nil && info.IsDir() {
		dir, base = typed, "."
	}
	p, err := s.openView(c, dir)
	if err != nil {
		return nil, err
	}
	folder, err := p.Rel(dir)
	if err != nil {
		return nil, err
	}
	name := path.Join(folder, base)
	resolved, err := p.Resolve(name)
	return &target{project: p, arguments: []argument{{typed, []string{resolved, name}}}}, err
}

func (s System) stdinTarget(c *cli.Context, typed string) (*target, error) {
	if info, err := os.Stat(typed); err == nil && info.IsDir() {
		return nil, fmt.Errorf("--stdin-filename needs the name of a file, and %s is a folder", typed)
	}
	t, err := s.targetAt(c, typed)
	if err != nil {
		return nil, err
	}
	name := t.arguments[0].names[0]
	if name == t.project.ConfigPath() {
		return nil, errors.New("the config is only checked as it is saved; run `agentpack lint`")
	}
	text, err := safefile.ReadAll(typed, s.Stdin)
	t.project = t.project.WithBuffers(map[string]string{name: text})
	return t, err
}

// openView opens the pack of dir. For the index or a commit, a config that is broken only on the disk does not count.
func (s System) openView(c *cli.Context, dir string) (*project.Project, error) {
	p, err := project.Open(dir, s.Env)
	switch {
	case p != nil && c.Bool("staged"):
		return p.Staged()
	case p != nil && namesRevision(c):
		return p, nil // checkOutRevision opens it anew
	}
	return p, err
}

// setPrefixes makes paths relative to the working directory if they come from
// several repositories, which could each have an AGENTS.md.
func setPrefixes(targets []*target) error {
	if !slices.ContainsFunc(targets, func(t *target) bool { return t.project.Root != targets[0].project.Root }) {
		return nil
	}
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	for _, t := range targets {
		rel, relErr := filepath.Rel(here, t.project.Root)
		if relErr != nil { // on another drive
			rel = t.project.Root
		}
		if rel != "." {
			t.prefix = filepath.ToSlash(rel) + "/"
		}
	}
	return err
}
