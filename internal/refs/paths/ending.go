package paths

import (
	"slices"

	"github.com/agentpack/agentpack/internal/project"
)

// EndingIn lists the files and folders whose last names are those of tail.
func EndingIn(p *project.Project, tail string) []string {
	tree, _ := p.Tree() // a failure leaves it empty, and lint reports that once
	return slices.Collect(indexOf(p, tree).endingIn(tail))
}
