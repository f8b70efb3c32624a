package fingerprint

import (
	"slices"

	"github.com/agentpack/agentpack/internal/git"
)

// Alters reports whether work that an earlier snapshot saw has changed. A new
// untracked file, such as a test's report, alters nothing.
func (s *Snapshot) Alters(earlier *Snapshot) bool {
	return s.Tracked != earlier.Tracked || slices.ContainsFunc(earlier.Status.Files, func(file git.DirtyFile) bool {
		isWork := file.Untracked && s.project.IsWork(s.project.Config, file.Path)
		return isWork && s.content(file.Path) != earlier.content(file.Path)
	})
}
