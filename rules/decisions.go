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
