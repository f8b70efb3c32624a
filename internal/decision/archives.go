package decision

import "github.com/agentpack/agentpack/internal/project"

// Archives returns the paths of the DECISIONS-*.md files beside the log.
func Archives(p *project.Project) ([]string, error) {
	return project.MemoSaved(p, archivesKey{}, func() ([]string, error) { return findArchives(p) })
}
