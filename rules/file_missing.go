package rules

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/lint"
)

func fileMissing() *lint.Rule {
	return &lint.Rule{
		Name:     "file-missing",
		Summary:  "AGENTS.md, STATE.md or DECISIONS.md would not be in a fresh clone",
		Severity: lint.Error,
		Check:    checkFilesPresent,
	}
}

func checkFilesPresent(pass *lint.Pass) {
	p := pass.Project
	tree, err := p.Tree()
	if err != nil {
		pass.Fail(err)
		return
	}
	// Without a pack any instruction file will do, but checking nothing is no pass.
	if !p.Config.Handoff && len(pass.Documents())+len(pass.Garbled()) > 0 {
		return
	}
	names := lint.PackFiles(p)
	if p.IsFirstSight() {
		names = []string{p.StatePath()} // one finding stands for the whole pack
	}
	for _, name := range names {
		if !pass.Selected(name) || name == p.DecisionsPath() && pack.IsLogFolder(p) {
			continue
		}
		// Git still lists a tracked file that a folder has replaced.
		if _, err := p.Read(name); project.IsAbsent(err) || p.Kind(name) != project.File {
			message, help := whyMissing(p, tree, name)
			pass.Report(lint.Diagnostic{File: source.New(name, ""), Message: message, Help: help})
		}
	}
}

func whyMissing(p *project.Project, tree *project.Tree, name string) (message, help string) {
	target, err := p.Resolve(name)
	if err != nil {
		return err.Error(), "point the link at a file inside the repository"
	}
	otherCase := slices.IndexFunc(tree.Files, func(f git.ListedFile) bool {
		return f.Path != target && strings.EqualFold(f.Path, target)
	})
	if otherCase >= 0 {
		return fmt.Sprintf("%s is spelt %s, which agents on Linux will not find", name, tree.Files[otherCase].Path),
			"rename it to " + target + " with `git mv`"
	}
	_, err = p.Read(name)
	switch {
	case errors.Is(err, safefile.ErrNotFile):
		return name + " is a folder or a device, not a file", "move it, then run `agentpack init`"
	case err == nil && isIgnored(p, target):
		return target + " is git-ignored and untracked, so no clone has it",
			"take it out of .gitignore, or track it anyway with `git add -f`"
	case err == nil:
		return target + " is excluded from git here or lies in a submodule, so no clone of this repository has it",
			"track it with `git add -f`; `git check-ignore -v` shows what excludes it"
	case p.IsStaged():
		return name + " is not staged", "run `git add` on it, or `agentpack init` if it does not exist"
	case target != name && errors.Is(err, fs.ErrNotExist):
		return fmt.Sprintf("%s is a link to %s, which does not exist", name, target), "run `agentpack init` to write it"
	case p.IsFirstSight():
		return name + " does not exist", "there is no handoff pack yet: run `agentpack init` to write one, " +
			"or set `handoff = false` in .agentpack.toml to check instruction files alone"
	}
	return name + " does not exist", "run `agentpack init`"
}

// isIgnored is false without an answer, since the plainer message is true anyway.
func isIgnored(p *project.Project, name string) bool {
	ignored, _ := p.Ignored(name)
	return ignored[name]
}
