package lint

import (
	"cmp"
	"slices"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// PackFiles lists the pack's own files: AGENTS.md and, unless the config turns the
// handoff off, the card and the log.
func PackFiles(p *project.Project) []string {
	if !p.Config.Handoff {
		return []string{p.AgentsPath()}
	}
	return []string{p.AgentsPath(), p.StatePath(), p.DecisionsPath()}
}

// ownFiles lists the files that a run checks, beyond the instruction files, with their
// roles. Of a team's cards only this branch's is among them: the others were checked
// on their own branches. STATE.md always is, since a merge must not break the default branch.
func ownFiles(p *project.Project, base string) ([]string, map[string]Role, error) {
	names, roles := PackFiles(p), map[string]Role{p.AgentsPath(): RootAgents}
	if !p.Config.Handoff {
		return names, roles, nil
	}
	roles[p.StatePath()], roles[p.DecisionsPath()] = State, Decisions
	add := func(name string, role Role) {
		if _, isListed := roles[name]; !isListed && name != "" {
			names, roles[name] = append(names, name), role
		}
	}
	card, cardErr := history.FindCard(p, base)
	add(card.Path, State)
	logFiles, logErr := pack.LogFiles(p)
	for _, name := range logFiles {
		add(name, Decisions)
	}
	return names, roles, cmp.Or(cardErr, logErr)
}

// Covers reports whether a real project path is one of the pack's documents,
// under its own name or as the target of a symlink. It need not exist yet.
func Covers(p *project.Project, name string) bool {
	names, _, _ := ownFiles(p, "") // a run reports what could not be listed
	if p.IsInstruction(name) || slices.Contains(names, name) {
		return true
	}
	instructions, _ := p.Instructions() // a run reports a tree that cannot be listed
	return slices.ContainsFunc(append(names, instructions...), func(link string) bool {
		target, err := p.Resolve(link)
		return err == nil && target == name
	})
}

// Reached reports whether the run checked, or found a fault in, a file or
// anything in a folder.
func (r *Result) Reached(name string) bool {
	within := func(file string) bool { return isSelected([]string{name}, file) }
	return slices.ContainsFunc(r.Files, within) ||
		slices.ContainsFunc(r.Findings, func(d Diagnostic) bool { return within(d.File.Path) })
}

// Merge adds another pack's result. Its paths get the prefix, which tells
// repositories apart.
func (r *Result) Merge(other *Result, prefix string) {
	renamed := map[*source.File]*source.File{}
	for _, d := range other.Findings {
		if renamed[d.File] == nil {
			renamed[d.File] = source.New(prefix+d.File.Path, d.File.Text)
		}
		d.File = renamed[d.File]
		r.Findings = append(r.Findings, d)
	}
	for _, name := range other.Files {
		r.Files = append(r.Files, prefix+name)
	}
	for _, skip := range other.Skipped {
		if !slices.Contains(r.Skipped, skip) {
			r.Skipped = append(r.Skipped, skip)
		}
	}
	r.Failures = append(r.Failures, other.Failures...)
	r.sort()
	r.Files = slices.Compact(r.Files)
}
