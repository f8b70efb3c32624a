// Package lint defines what a rule is and runs a list of rules over a project.
// It never imports the rules. The command line is agentpack's stable interface;
// this package is not.
package lint

import (
	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/source"
)

// Severity says whether a finding fails the run.
type Severity int

// The zero Severity in a Diagnostic means the rule's own.
const (
	Warning Severity = iota + 1
	Error
)

func (s Severity) String() string {
	if s == Error {
		return "error"
	}
	return "warning"
}

// Rule is one check. It keeps no state and prints nothing. Rules run at the same
// time, so they share work through project.Memo.
type Rule struct {
	Name     string // the fault, in words
	Summary  string // one line that says when it fires
	Severity Severity

	Fixable      bool // some of its findings carry a safe fix
	NeedsHandoff bool // left out where there is no pack
	NeedsRun     bool // left out without --run
	Guarded      bool // no suppression comment or baseline silences it

	// Config, if set, picks the config that decides whether the rule runs and how
	// severe it is, in place of the project's own.
	Config func(*Pass) *config.Config

	// Check runs once, and CheckFile once for each selected document. Set either.
	Check     func(*Pass)
	CheckFile func(*Pass, *Document)
}

// Diagnostic is one finding.
type Diagnostic struct {
	Rule     string // set by Report
	Severity Severity
	File     *source.File // for an absent file, source.New(path, "")
	Range    source.Range
	Message  string   // what is wrong, on one line
	Help     string   // what to do about it, on one line
	Details  []string // evidence, a line each: commits, old and new text
	Fixes    []Fix
}

// Fix is a set of edits to one file, which need not be the finding's.
type Fix struct {
	Title string
	Safe  bool         // --fix may apply it; otherwise a person picks it in the editor
	File  *source.File // as it was read; empty text for a file to create
	Edits []source.Edit
}

// SafeFix returns the fix that --fix would apply.
func (d Diagnostic) SafeFix() (Fix, bool) {
	for _, fix := range d.Fixes {
		if fix.Safe {
			return fix, true
		}
	}
	return Fix{}, false
}

// Skip is a check that could not run, and why.
type Skip struct{ Rule, Reason string }

// Result is the outcome of a run. Every list is in a stable order.
type Result struct {
	Findings []Diagnostic
	Skipped  []Skip
	Files    []string
	Failures []error // files that could not be read, git calls that failed: the run proves nothing
}

// Count returns the number of findings of one severity.
func (r *Result) Count(severity Severity) int {
	count := 0
	for _, finding := range r.Findings {
		if finding.Severity == severity {
			count++
		}
	}
	return count
}
