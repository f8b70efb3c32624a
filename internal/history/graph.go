package history

import (
	"slices"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/git"
)

// Commit is a node of the graph. Its Changes are those to the pack's own files.
type Commit struct {
	*git.Commit
	Parents []*Commit
	Index   int // its place in Graph.Order
	// Boundary is set where a shallow clone ends: it has parents that are not here.
	Boundary bool

	files    files
	settings *config.Config // nil if it has no config that this version can read
}

// FirstParent returns nil for a root.
func (c *Commit) FirstParent() *Commit {
	if len(c.Parents) == 0 {
		return nil
	}
	return c.Parents[0]
}

// IsMerge reports whether c has several parents.
func (c *Commit) IsMerge() bool { return len(c.Parents) > 1 }

// FirstParents returns the first-parent history that ends at c, oldest first.
func (c *Commit) FirstParents() []*Commit {
	var chain []*Commit
	for ; c != nil; c = c.FirstParent() {
		chain = append(chain, c)
	}
	slices.Reverse(chain)
	return chain
}

// leadsFrom reports whether other is c or lies on its first-parent history.
func (c *Commit) leadsFrom(other *Commit) bool { return slices.Contains(c.FirstParents(), other) }

func (c *Commit) ownChanges() git.Comparison {
	if parent := c.FirstParent(); parent != nil {
		return git.Comparison{Old: parent.ID, New: c.ID}
	}
	return git.Comparison{New: c.ID}
}

// Graph is the history of HEAD and of the possible bases. No answer about
// ancestry rests on dates, which clocks and rebases make unreliable.
type Graph struct {
	Order []*Commit // parents before their children
	ByID  map[string]*Commit
}

func newGraph(listed []git.Commit) *Graph {
	g := &Graph{Order: make([]*Commit, 0, len(listed)), ByID: make(map[string]*Commit, len(listed))}
	nodes := make([]Commit, len(listed))
	for i := range listed {
		nodes[i] = Commit{Commit: &listed[i], Index: -1}
		g.ByID[listed[i].ID] = &nodes[i]
	}
	for i := range slices.Backward(nodes) {
		for stack := []*Commit{&nodes[i]}; len(stack) > 0; {
			c := stack[len(stack)-1]
			if unlinked := c.Commit.Parents[len(c.Parents):]; len(unlinked) > 0 {
				parent := g.ByID[unlinked[0]]
				c.Parents, stack = append(c.Parents, parent), append(stack, parent)
				continue
			}
			if stack = stack[:len(stack)-1]; c.Index < 0 {
				c.Index, g.Order = len(g.Order), append(g.Order, c)
			}
		}
	}
	return g
}

// CommitSet holds, with each commit, all of its ancestors.
type CommitSet []bool

// Ancestors returns the set of the tips and all that they reach.
func (g *Graph) Ancestors(tips ...*Commit) CommitSet {
	set := make(CommitSet, len(g.Order))
	set.Add(tips...)
	return set
}

// Has reports whether c is in the set.
func (s CommitSet) Has(c *Commit) bool { return s[c.Index] }

// Add puts the tips and their ancestors in the set.
func (s CommitSet) Add(tips ...*Commit) {
	for stack := slices.Clone(tips); len(stack) > 0; {
		c := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !s[c.Index] {
			s[c.Index], stack = true, append(stack, c.Parents...)
		}
	}
}

// newestInBoth returns the merge base of two sets, or nil if they share nothing.
func (g *Graph) newestInBoth(a, b CommitSet) *Commit {
	for _, c := range slices.Backward(g.Order) {
		if a.Has(c) && b.Has(c) {
			return c
		}
	}
	return nil
}

// MergeBase returns the last commit that two have in common, or nil.
func (g *Graph) MergeBase(a, b *Commit) *Commit {
	return g.newestInBoth(g.Ancestors(a), g.Ancestors(b))
}

// IsShallow reports whether the clone ends before the history does.
func (g *Graph) IsShallow() bool {
	return slices.ContainsFunc(g.Order, func(c *Commit) bool { return c.Boundary })
}
