package lint

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/project"
)

// Run checks a project. It returns an error only for a config that names an
// unknown rule; whatever else goes wrong is in Result.Failures.
func Run(p *project.Project, rules []*Rule, options Options) (*Result, error) {
	if err := p.Config.CheckRules(Names(rules)); err != nil {
		return nil, err
	}
	defer history.Hold(p)()
	docs := sync.OnceValue(func() *documents { return discover(p, options.Paths, options.Base) })
	passes := make([]*Pass, len(rules))
	ran := make([]bool, len(rules))
	// Most of a rule's time is spent waiting for git, so all run at once.
	var group sync.WaitGroup
	for i, rule := range rules {
		passes[i] = &Pass{Options: options, Project: p, rule: rule, documents: docs}
		group.Go(func() { ran[i] = passes[i].run() })
	}
	group.Wait()

	result := &Result{Failures: slices.Clone(docs().failures)}
	for _, pass := range passes {
		result.Findings = append(result.Findings, pass.result.Findings...)
		result.Skipped = append(result.Skipped, pass.result.Skipped...)
		result.Failures = append(result.Failures, pass.result.Failures...)
	}
	result.Findings = suppress(result.Findings, docs().all, passes, ran)
	result.Findings = slices.DeleteFunc(result.Findings, func(d Diagnostic) bool {
		return !isSelected(options.Paths, d.File.Path)
	})
	for _, doc := range slices.Concat(docs().all, docs().garbled) {
		if isSelected(options.Paths, doc.Path) {
			result.Files = append(result.Files, doc.Path)
		}
	}
	result.holdBackFixes(rules)
	result.dropFixesOfGeneratedText(docs().all)
	result.sort()
	return result, nil
}

// Names lists the rules' names.
func Names(rules []*Rule) []string {
	names := make([]string, len(rules))
	for i, rule := range rules {
		names[i] = rule.Name
	}
	return names
}

// run reports whether the rule ran to its end. A bug in one rule becomes a
// failure, so that it hides no other rule's findings and ends no editor session.
func (p *Pass) run() (complete bool) {
	defer func() {
		if value := recover(); value != nil {
			p.Fail(fmt.Errorf("rule %s stopped on a bug in agentpack; please report it: %v", p.rule.Name, value))
		}
	}()
	settings := p.Project.Config
	if p.rule.Config != nil {
		settings = p.rule.Config(p)
	}
	if !p.applies(settings) {
		return false
	}
	if p.rule.Check != nil {
		p.rule.Check(p)
	}
	if p.rule.CheckFile != nil {
		for _, doc := range p.Documents() {
			if p.Selected(doc.Path) {
				p.rule.CheckFile(p, doc)
			}
		}
	}
	p.applySeverity(settings)
	return len(p.result.Skipped)+len(p.result.Failures) == 0
}

func (p *Pass) applies(settings *config.Config) bool {
	switch {
	case settings.Rules[p.rule.Name] == "off", p.rule.NeedsRun && p.RunOutput == nil:
		return false
	case p.rule.NeedsHandoff && p.rule.Guarded:
		return settings.Handoff // deleting the pack must not silence it
	case p.rule.NeedsHandoff:
		return p.Project.HasPack()
	}
	return true
}

func (p *Pass) applySeverity(settings *config.Config) {
	for i := range p.result.Findings {
		switch settings.Rules[p.rule.Name] {
		case "warning":
			p.result.Findings[i].Severity = Warning
		case "error":
			p.result.Findings[i].Severity = Error
		}
	}
}

func (r *Result) sort() {
	order := func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Range.Start, b.Range.Start),
			cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	}
	slices.SortStableFunc(r.Findings, order)
	r.Findings = slices.CompactFunc(r.Findings, func(a, b Diagnostic) bool { return order(a, b) == 0 })
	slices.Sort(r.Files)
	slices.SortFunc(r.Failures, func(a, b error) int { return cmp.Compare(a.Error(), b.Error()) })
	r.Failures = slices.CompactFunc(r.Failures, func(a, b error) bool { return a.Error() == b.Error() })
}
