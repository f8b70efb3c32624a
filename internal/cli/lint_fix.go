package cli

import (
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/report"
	"github.com/agentpack/agentpack/lint"
	"github.com/agentpack/agentpack/rules"
)

// makeFixes writes the safe fixes and reopens the project, so that the report
// speaks of the files as they are saved.
func (s System) makeFixes(t *target, options lint.Options) error {
	changes, err := lint.Fixes(t.project, rules.All(), options)
	if err != nil || len(changes) == 0 {
		return err
	}
	for _, change := range changes {
		if err := change.Apply(t.project); err != nil {
			return err
		}
		for _, title := range change.Titles {
			s.notef("%s %s: %s", s.palette(s.Stderr).Good("Fixed"), display.Line(t.prefix+change.Path), display.Line(title))
		}
	}
	t.project, err = project.OpenAt(t.project.Abs(t.project.PackDir), s.Env)
	return err
}

func (s System) showFixes(t *target, options lint.Options) error {
	changes, err := lint.Fixes(t.project, rules.All(), options)
	if err != nil {
		return err
	}
	for _, change := range changes {
		change.Path = t.prefix + change.Path
		diff := report.Diff(change)
		// A pipe gets the exact bytes, carriage returns included, or the patch would not apply.
		if palette := s.palette(s.Stdout); palette.Enabled || isTerminal(s.Stdout) {
			diff = report.DiffForTerminal(diff, palette)
		}
		if err := s.print(diff); err != nil {
			return err
		}
	}
	return nil
}

// noteUnfixed stands in for the report under --diff, and so explains the exit code.
func (s System) noteUnfixed(result *lint.Result) {
	fixable, note := result.Fixable(), "."
	if fixable < len(result.Findings) {
		note = "; `agentpack lint` says how to clear the rest."
	}
	s.notef("Nothing was written. --fix would fix %d of %s%s",
		fixable, display.Count(len(result.Findings), "finding"), note)
}
