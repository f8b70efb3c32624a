package scaffold

import (
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/history/seal"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
)

// since forgives what was done to a log before anyone promised to only append
// to it. It must not become a way to excuse a later rewrite.
func (p *planner) since() error {
	log := p.project.DecisionsPath()
	if p.project.Git == nil || p.project.Config.Decisions.Since != "" || p.project.Kind(log) == project.Missing {
		return nil
	}
	if adopted, err := p.isAdopted(); adopted || err != nil {
		return err
	}
	commit, err := seal.AdoptionPoint(p.project)
	if commit == "" {
		return err
	}
	if err := p.set("decisions.since", commit); err != nil {
		p.notef("old entries of %s were changed; set decisions.since to %q in %s before you commit the pack",
			"%s 的旧条目被改动过；提交交接包之前，请把 decisions.since 设为 %q（在 %s 中）", log, commit, p.project.ConfigPath())
	} else {
		p.notef("old entries of %s were changed in the past, so it counts as append-only from commit %s on",
			"%s 的旧条目过去被改动过，因此从提交 %s 起才要求只追加", log, git.ShortID(commit))
	}
	return nil
}

// isAdopted reports whether the committed pack speaks of agentpack, as every
// file that init writes does.
func (p *planner) isAdopted() (bool, error) {
	objects, err := p.project.Git.OpenObjects(safefile.MaxSize)
	if err != nil {
		return false, err
	}
	defer objects.Close()
	for _, name := range []string{p.project.AgentsPath(), p.project.StatePath(), p.project.DecisionsPath()} {
		resolved, err := p.project.Resolve(name)
		if err != nil {
			continue // reported when the file is opened
		}
		if object, err := objects.Read("HEAD:" + resolved); err != nil || strings.Contains(object.Content, "agentpack") {
			return err == nil, err
		}
	}
	return false, nil
}
