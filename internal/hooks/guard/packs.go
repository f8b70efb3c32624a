package guard

import (
	"path"
	"path/filepath"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

// IsAdopted reports whether someone has set agentpack up in the project's folder.
func IsAdopted(p *project.Project) bool {
	return exists(p.Abs(p.ConfigPath())) || exists(p.Abs(p.FromPack(config.HandoffDir)))
}

// packsOf lists the packs whose rules apply to a file: the session's own, and the
// nearest above the file, which may be in another repository.
func (g *guard) packsOf(file string) []*project.Project {
	dir := filepath.Dir(file)
	if g.packs[dir] == nil {
		g.packs[dir] = []*project.Project{g.project}
		nearest, err := g.project.Nearest(dir) // a pack that cannot be opened has no rules to apply
		if err == nil && nearest != g.project && IsAdopted(nearest) {
			g.packs[dir] = append(g.packs[dir], nearest)
		}
	}
	return g.packs[dir]
}

// isCard reports whether the file is STATE.md or any branch's card. Which of them is current, only git can tell.
func isCard(p *project.Project, name string) bool {
	target, _ := p.Resolve(p.StatePath()) // "" if it leads nowhere
	inTasks := p.Config.Team && path.Dir(name) == p.TasksDir()
	return name != "" && (name == p.StatePath() || name == target || inTasks)
}

func isLog(p *project.Project, name string) bool {
	return name != "" && p.Config.Handoff && pack.IsLogFile(p, name)
}

func isHandoff(p *project.Project, name string) bool { return isCard(p, name) || isLog(p, name) }

// currentCard is this branch's card, or nil if it has none.
func currentCard(p *project.Project) (*pack.Card, error) {
	file, err := history.FindCard(p, "")
	if err != nil || file.Path == "" {
		return nil, err
	}
	card, err := pack.LoadCard(p, file.Path)
	if project.IsAbsent(err) {
		return nil, nil
	}
	return card, err
}

// card is nil if there is none to read.
func (g *guard) card() *pack.Card {
	card, err := currentCard(g.project)
	if g.failed(err) {
		return nil
	}
	return card
}
