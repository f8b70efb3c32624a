package rules

import (
	"fmt"
	"slices"

	"github.com/agentpack/agentpack/internal/history/seal"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/lint"
)

// mostUnclearLinks bounds the findings, since each searches the whole log for a near name.
const mostUnclearLinks = 100

func decisionConflict() *lint.Rule {
	return &lint.Rule{
		Name:         "decision-conflict",
		Summary:      "Supersedes or Amends names no entry or several, or two entries supersede one",
		Severity:     lint.Error,
		NeedsHandoff: true,
		Check: func(pass *lint.Pass) {
			catalog := decisionsUnderCheck(pass)
			if catalog == nil {
				return
			}
			checkLinks(pass, catalog)
			checkRivals(pass, catalog)
		},
	}
}

func checkLinks(pass *lint.Pass, catalog *pack.Catalog) {
	reported := 0
	for _, entry := range catalog.Entries {
		// Other formats name entries in ways of their own.
		if !entry.UsesOurLabels() || entry.IsBlank() {
			continue
		}
		for _, link := range entry.Links() {
			if reported == mostUnclearLinks {
				return
			}
			_, unclear := catalog.Resolve(link, entry, nil)
			if unclear != nil { // only now is the history worth reading
				_, unclear = catalog.Resolve(link, entry, sealedDecisions(pass))
			}
			if unclear != nil {
				reported++
				pass.Report(unclearLink(pass, entry, link, unclear))
			}
		}
	}
}

func unclearLink(pass *lint.Pass, entry *pack.Entry, link pack.Link, unclear *pack.UnclearName) lint.Diagnostic {
	finding := lint.Diagnostic{File: entry.Doc.File, Range: link.Range, Message: unclear.Message, Help: unclear.Help}
	if isSealed(pass, entry) {
		finding.Help += " (this entry is sealed, so also record the edit with `agentpack decide --amends`)"
	}
	if len(unclear.Fits) > 0 {
		finding.Severity = clashSeverity(pass, append(unclear.Fits, entry)...)
	}
	return finding
}

// clashSeverity is a warning once a team's entries have all landed. Each may have passed
// in a pull request of its own, and neither the default branch nor a later one is at fault.
func clashSeverity(pass *lint.Pass, entries ...*pack.Entry) lint.Severity {
	if !pass.Project.Config.Team {
		return lint.Error
	}
	log, err := seal.Open(pass.Project, pass.Base)
	isBranchOwn := func(entry *pack.Entry) bool { return !log.Base.OnDefault && !log.IsSealed(entry) }
	if err != nil || slices.ContainsFunc(entries, isBranchOwn) { // the history rules report err
		return lint.Error
	}
	return lint.Warning
}

// checkRivals finds what parallel branches cause: each replaced the same
// decision, and after the merge both answers are in force.
func checkRivals(pass *lint.Pass, catalog *pack.Catalog) {
	var inForce map[*pack.Entry]bool
	for old, successors := range catalog.Successors() {
		if len(successors) < 2 {
			continue
		}
		if inForce == nil {
			inForce = map[*pack.Entry]bool{}
			for _, entry := range catalog.InForce() {
				inForce[entry] = true
			}
		}
		rivals := slices.DeleteFunc(successors, func(e *pack.Entry) bool { return !inForce[e] })
		for i := 1; i < len(rivals); i++ {
			pass.Report(lint.Diagnostic{
				File: rivals[i].Doc.File, Range: rivals[i].Head, Severity: clashSeverity(pass, rivals[0], rivals[i]),
				Message: fmt.Sprintf("this entry and %q both supersede %q, and both are in force",
					rivals[0].Name(), old.Name()),
				Help: "settle it with `agentpack decide --supersedes`, naming the one that loses",
			})
		}
	}
}
