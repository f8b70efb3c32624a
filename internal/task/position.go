package task

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
)

// position is where HEAD stands among the branches.
type position struct {
	pushed bool
	// shared is the last commit in common with the default branch. Every clone has
	// it, even after this branch is squashed and deleted.
	shared string
	// start is where Current diff begins: at shared or, on the default branch,
	// where the card was last committed.
	start string
}

func locate(p *project.Project, status *git.WorkStatus, cardPath string) (position, error) {
	at := position{shared: status.Head, start: status.Head}
	if status.Head == "" {
		return at, nil
	}
	var trunkRefs []string
	for _, name := range p.Git.DefaultBranches() {
		trunkRefs = append(trunkRefs, "refs/remotes/origin/"+name, "refs/heads/"+name)
	}
	tips, err := p.Git.Tips(append(trunkRefs, "refs/remotes")...)
	if err != nil {
		return at, err
	}
	if i := slices.IndexFunc(trunkRefs, func(ref string) bool { return tips[ref] != "" }); i >= 0 && tips[trunkRefs[i]] != status.Head {
		fork, err := p.Git.ForkPoint(tips[trunkRefs[i]])
		if err != nil {
			return at, err
		}
		at.shared = cmp.Or(fork, status.Head)
	}

	maps.DeleteFunc(tips, func(name, _ string) bool { return !strings.HasPrefix(name, "refs/remotes/") })
	if at.pushed = slices.Contains(slices.Collect(maps.Values(tips)), status.Head); !at.pushed && len(tips) > 0 {
		if at.pushed, err = p.Git.OnRemote(); err != nil {
			return at, err
		}
	}

	at.start = at.shared
	if at.shared == status.Head {
		var last string
		last, err = p.Git.LastChange(cardPath)
		at.start = cmp.Or(last, status.Head)
	}
	return at, err
}
