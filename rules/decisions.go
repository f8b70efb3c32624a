package rules

import (
	"slices"

	"github.com/agentpack/agentpack/internal/history/seal"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/lint"
)

// isAboutLog reports whether the run would show a finding in any file of the log.
func isAboutLog(pass *lint.Pass) bool {
	p := pass.Project
	isLogFile := func(name string) bool { return pack.IsLogFile(p, name) }
	return isReported(pass, p.DecisionsPath()) || pass.Selected(p.DecisionsDir()) ||
		slices.ContainsFunc(pass.Paths, isLogFile)
}

// decisionsUnderCheck returns nil if the rule has nothing to say, or cannot run.
func decisionsUnderCheck(pass *lint.Pass) *pack.Catalog {
	if !isAboutLog(pass) {
		return nil
	}
	catalog, err := pack.LoadDecisions(pass.Project)
	if err != nil {
		pass.Skip(err.Error()) // reported as not-utf8, or as a file that cannot be read
	}
	return catalog
}

// sealedDecisions is empty when there is no history to ask; the history rules say why.
func sealedDecisions(pass *lint.Pass) *pack.Catalog {
	catalog, _ := seal.Sealed(pass.Project, pass.Base)
	return catalog
}

func isSealed(pass *lint.Pass, entry *pack.Entry) bool {
	hasItsName := func(sealed *pack.Entry) bool { return sealed.Name() == entry.Name() }
	return slices.ContainsFunc(sealedDecisions(pass).Find(entry.Name(), nil), hasItsName)
}

// firstOfLog returns a file in which to report on the log as a whole, or nil.
func firstOfLog(pass *lint.Pass) *lint.Document {
	if doc := pass.Decisions(); doc != nil && isReported(pass, pass.Project.DecisionsPath()) {
		return doc
	}
	names, _ := pack.LogFiles(pass.Project) // the runner reports a failure
	for _, name := range names {
		if !isReported(pass, name) {
			continue
		}
		if doc, err := pass.Project.Markdown(name); err == nil {
			return &lint.Document{Document: doc, Role: lint.Decisions, Names: []string{name}}
		}
	}
	return nil
}
