package history

import (
	"slices"

	"github.com/agentpack/agentpack/internal/git"
)

// commit is a node of the graph.
type commit struct {
	*git.Commit
	parents []*commit
	index   int // its place in graph.order
	// boundary is set where a shallow clone ends: it has parents that are not here.
	boundary bool
	files    files
}

// firstParent returns nil for a root.
func (c *commit) firstParent() *commit {
	if len(c.parents) == 0 {
		return nil
	}
	return c.parents[0]
}

func (c *commit) ownChanges() git.Comparison {
	if parent := c.firstParent(); parent != nil {
		return git.Comparison{Old: parent.ID, New: c.ID}
	}
	return git.Comparison{New: c.ID}
}

func (c *commit) isMerge() bool { return len(c.parents) > 1 }

// firstParents returns the first-parent history that ends at c, oldest first.
func (c *commit) firstParents() []*commit {
	var chain []*commit
	for ; c != nil; c = c.firstParent() {
		chain = append(chain, c)
	}
	slices.Reverse(chain)
	return chain
}

// graph is the history of HEAD and of the possible bases. No answer about
// ancestry rests on dates, which clocks and rebases make unreliable.
type graph struct {
	order []*commit // parents before their children
	byID  map[string]*commit
}

func newGraph(listed []git.Commit) *graph {
	g := &graph{order: make([]*commit, 0, len(listed)), byID: make(map[string]*commit, len(listed))}
	nodes := make([]commit, len(listed))
	for i := range listed {
		nodes[i] = commit{Commit: &listed[i], index: -1}
		g.byID[listed[i].ID] = &nodes[i]
	}
	for i := range slices.Backward(nodes) {
		for stack := []*commit{&nodes[i]}; len(stack) > 0; {
			c := stack[len(stack)-1]
			if len(c.parents) < len(c.Parents) {
				parent := g.byID[c.Parents[len(c.parents)]]
				c.parents, stack = append(c.parents, parent), append(stack, parent)
				continue
			}
			if stack = stack[:len(stack)-1]; c.index < 0 {
				c.index, g.order = len(g.order), append(g.order, c)
			}
		}
	}
	return g
}

// commitSet holds, with each commit, all of its ancestors.
type commitSet []bool

// ancestors returns the set of the tips and all that they reach.
func (g *graph) ancestors(tips ...*commit) commitSet {
	set := make(commitSet, len(g.order))
	set.add(tips...)
	return set
}

func (s commitSet) has(c *commit) bool { return s[c.index] }

func (s commitSet) add(tips ...*commit) {
	for stack := slices.Clone(tips); len(stack) > 0; {
		c := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !s[c.index] {
			s[c.index], stack = true, append(stack, c.parents...)
		}
	}
}

// newest returns a commit that passes the test and has no descendant that does, or nil.
func (g *graph) newest(test func(*commit) bool) *commit {
	for _, c := range slices.Backward(g.order) {
		if test(c) {
			return c
		}
	}
	return nil
}

func (g *graph) isShallow() bool {
	return g.newest(func(c *commit) bool { return c.boundary }) != nil
}
