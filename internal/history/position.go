package history

import (
	"github.com/agentpack/agentpack/internal/project"
)

// Position is where HEAD stands among the branches. Its commits are empty before the first one.
type Position struct {
	// Shared is the last commit in common with the base. Every clone has it, even
	// after this branch is squashed and deleted.
	Shared string
	// DiffStart is where the branch's own change begins. On the default branch that is
	// what was last pushed or, if all is pushed, the commit of the card.
	DiffStart string
	// Pushed means that a remote has this branch, as last fetched, with HEAD in it.
	Pushed bool
}

// Locate places HEAD. Where the clone cannot show the base, HEAD stands for it.
func Locate(p *project.Project) (Position, error) {
	h, err := Open(p, "")
	var at Position
	switch {
	case IsAbsent(err):
		return at, nil
	case IsUnreadable(err):
		r := objectReader(p)
		at.Shared = r.Resolve("HEAD")
		at.DiffStart, err = at.Shared, r.Close()
	case err == nil:
		at.Shared, at.DiffStart = h.lastPushedOfBase().ID, h.diffStart().ID
	}
	if err == nil {
		at.Pushed, err = p.Git.IsPushed(chooseBase(p, "").current)
	}
	return at, err
}

func (h *History) lastPushedOfBase() *Commit {
	if c := h.newestInBoth(h.Ancestors(h.Base.MergeBase), h.Ancestors(h.Base.pushed...)); c != nil {
		return c
	}
	return h.Base.MergeBase
}

func (h *History) diffStart() *Commit {
	if !h.Base.OnDefault {
		return h.Base.MergeBase
	}
	c := h.lastPushedOfBase()
	// A team's branch whose base is not here did not start where STATE.md was last written.
	hasOwnCard := h.Project.Config.Team && h.lacksBase(chooseBase(h.Project, "").current)
	if card := h.stateBlob(c); c == h.Head && card != "" && !hasOwnCard {
		for c.FirstParent() != nil && h.stateBlob(c.FirstParent()) == card {
			c = c.FirstParent()
		}
	}
	return c
}
