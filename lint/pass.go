package lint

import (
	"cmp"
	"io"
	"time"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/project"
)

// Options are the choices of one run.
type Options struct {
	Now   time.Time
	Paths []string // project paths of the files and folders to report on; empty means all
	Base  string   // --base
	// InProgress is set in the editor and under --staged, where work is expected
	// to be ahead of the card.
	InProgress bool
	// RunOutput receives the output of test commands. They run only if it is set.
	RunOutput io.Writer
}

// Pass is one rule's view of a run.
type Pass struct {
	Options
	Project *project.Project

	rule      *Rule
	documents func() *documents
	result    Result
}

// Report records a finding.
func (p *Pass) Report(d Diagnostic) {
	d.Rule = p.rule.Name
	if d.Severity == 0 {
		d.Severity = p.rule.Severity
	}
	p.result.Findings = append(p.result.Findings, d)
}

// Skip records that the rule does not apply here, such as outside git.
func (p *Pass) Skip(reason string) {
	p.result.Skipped = append(p.result.Skipped, Skip{p.rule.Name, reason})
}

// Fail records that the rule should have run and could not. The run exits 2.
func (p *Pass) Fail(err error) { p.result.Failures = append(p.result.Failures, err) }

// Documents returns the readable documents of the pack that are selected under any of their names.
func (p *Pass) Documents() []*Document { return p.documents().all }

// Agents returns the pack's root AGENTS.md. Like State and Decisions, it is nil
// if the file is absent or unreadable, which is reported elsewhere.
func (p *Pass) Agents() *Document { return p.packDocument(p.Project.AgentsPath(), RootAgents) }

// State returns this branch's card, or STATE.md on a team's branch that has none. It may be nil.
func (p *Pass) State() *Document {
	card, _ := history.FindCard(p.Project, p.Base) // the run reports that it cannot be found
	return p.packDocument(cmp.Or(card.Path, p.Project.StatePath()), State)
}

// Decisions returns DECISIONS.md, or nil.
func (p *Pass) Decisions() *Document { return p.packDocument(p.Project.DecisionsPath(), Decisions) }

// packDocument does not wait for the tree to be listed, so that the history
// rules can start git at once.
func (p *Pass) packDocument(name string, role Role) *Document {
	doc, err := load(p.Project, name, role)
	if err != nil || doc.Garbled() {
		return nil
	}
	return doc
}

// Selected reports whether findings in a file would be shown. A rule may use it
// to skip costly work.
func (p *Pass) Selected(name string) bool { return isSelected(p.Paths, name) }
