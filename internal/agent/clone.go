package agent

import (
	"os"
	"path"
	"slices"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// Lint must say the same on every machine, so these go by the files that a clone has.
// Load, like the agents, also sees the ones that git ignores.

// isShared reports whether a clone would have a file of this name. One that
// is tracked and has been deleted does not count; a dangling symlink does.
func isShared(p *project.Project, name string) bool {
	tree, _ := p.Tree() // an empty tree on failure, which the caller's own listing reports
	_, listed := tree.File(name)
	if listed && !p.IsStaged() && p.Kind(name) != project.File {
		_, err := os.Lstat(p.Abs(name))
		listed = err == nil
	}
	return listed || p.IsBuffer(name)
}

// Chain is what Codex loads in dir of a clone. It has no Text.
func Chain(p *project.Project, dir string) *Context {
	chain, _ := project.Memo(p, chainKey(dir), func() (*Context, error) {
		chain := &Context{Agent: Codex, Dir: dir, Budget: Budget}
		if dir != "." {
			chain.Files = slices.Clip(Chain(p, path.Dir(dir)).Files)
		}
		for _, name := range codexNames(dir) {
			if !isShared(p, name) {
				continue
			}
			if file, err := p.Read(name); err == nil {
				chain.charge(name, file)
				break
			}
		}
		return chain, nil
	})
	return chain
}

type chainKey string

// Chains returns the chain of each folder in the pack that adds a wanted file to
// one. That file is the chain's last.
func Chains(p *project.Project, wanted func(target string) bool) []*Context {
	names, _ := p.Instructions() // the linter reports a failure to list them
	var chains []*Context
	for _, name := range names {
		if base := path.Base(name); base != project.AgentsFile && base != project.OverrideFile {
			continue
		}
		if target, err := p.Resolve(name); err != nil || !wanted(target) || IsInSkill(p, name) {
			continue
		}
		if chain := Chain(p, path.Dir(name)); len(chain.Files) > 0 && chain.Last().Name == name {
			chains = append(chains, chain)
		}
	}
	return chains
}

// IsInSkill reports whether a nested file lies beside a SKILL.md. It is then
// part of a skill that is shipped or installed here, and no agent starts there.
func IsInSkill(p *project.Project, name string) bool {
	return path.Dir(name) != p.PackDir && isShared(p, path.Join(path.Dir(name), "SKILL.md"))
}

// BlankOverride returns the folder's override if a clone has one that says nothing.
func BlankOverride(p *project.Project, dir string) (*source.File, bool) {
	name := path.Join(dir, project.OverrideFile)
	if !isShared(p, name) {
		return nil, false
	}
	file, err := p.Read(name)
	return file, err == nil && file.IsBlank()
}

// SharedClaudeFiles lists the CLAUDE.md files that a clone has for dir: its own,
// and those together with the ones above it, nearest first.
func SharedClaudeFiles(p *project.Project, dir string) (own, all []string) {
	own = slices.DeleteFunc(ClaudeFiles(dir), func(name string) bool { return !isShared(p, name) })
	if dir == "." {
		return own, own
	}
	above, _ := project.Memo(p, claudeFilesKey(path.Dir(dir)), func() ([]string, error) {
		_, above := SharedClaudeFiles(p, path.Dir(dir))
		return above, nil
	})
	return own, slices.Concat(own, above)
}

type claudeFilesKey string
