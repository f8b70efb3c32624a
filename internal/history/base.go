package history

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
)

// baseChoice is all that can be known of the base before git is asked.
type baseChoice struct {
	pipeline
	flag     string   // --base
	current  string   // the branch that is checked out; empty if none is
	defaults []string // the names that the default branch may have, the likeliest first
}

func chooseBase(p *project.Project, flag string) baseChoice {
	choice := baseChoice{pipeline: readPipeline(p), flag: flag}
	choice.current = cmp.Or(p.Git.Branch(), choice.branch)
	choice.defaults = withoutEmpty(append([]string{choice.defaultBranch}, p.Git.DefaultBranches()...))
	return choice
}

func withoutEmpty(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// branchRefs are the refs that hold a branch: the remotes' copies, then the local one.
func branchRefs(name string) []string {
	if name == "" {
		return nil
	}
	return []string{"refs/remotes/origin/" + name, "refs/remotes/upstream/" + name, "refs/heads/" + name}
}

// flagRevs lets --base name a branch that, as in most CI checkouts, only a remote has.
func (b baseChoice) flagRevs() []string { return append([]string{b.flag}, branchRefs(b.flag)...) }

// possibleTips lists HEAD and whatever might turn out to be the base, so that the
// listing need not wait until that is settled. What a user or a CI system wrote
// is resolved first, since git would read "a..b" as a range.
func (r *repository) possibleTips(choice baseChoice) []string {
	tips := []string{"HEAD"}
	for _, revision := range slices.Concat(choice.flagRevs(), []string{choice.forkPoint}, choice.targetRevs) {
		tips = append(tips, r.resolve(revision))
	}
	for _, name := range choice.defaults {
		tips = append(tips, branchRefs(name)...)
	}
	return withoutEmpty(tips)
}

// isPlainlyDefault is true if the names alone show that HEAD is on the default branch.
func (b baseChoice) isPlainlyDefault() bool {
	return b.flag == "" && b.target == "" && b.current == b.defaults[0]
}

// base is where HEAD stands.
type base struct {
	// onDefault is also set where no base can be found. Every commit then counts and seals.
	onDefault bool
	mergeBase *commit // HEAD itself when onDefault
	// line is the base's first-parent history, oldest first, and ends at mergeBase.
	line []*commit
}

// findBase returns an *Unavailable if the base was named and is not in this clone.
func (r *repository) findBase(choice baseChoice) (*base, error) {
	name, defaultTips := r.defaultBranch(choice)
	tips, named := defaultTips, cmp.Or(choice.flag, choice.target)
	switch {
	case choice.flag != "":
		if tips = r.commits(choice.flagRevs()...); len(tips) == 0 {
			return nil, &Unavailable{
				Reason: fmt.Sprintf("--base %q names no commit in this clone", choice.flag),
				Help:   "check its spelling, or fetch it; in CI, " + cmp.Or(choice.fullHistory, githubFullHistory),
			}
		}
		tips = tips[:1]
	case choice.target != "":
		if tips = r.commits(choice.targetRevs...); len(tips) == 0 {
			return nil, &Unavailable{Reason: fmt.Sprintf("the pull request's target, %q, is not in this clone", choice.target), Help: choice.shallowHelp()}
		}
		tips = tips[:1] // a fork's own branch may have the target's name
	}

	whole := &base{onDefault: true, mergeBase: r.head, line: r.head.firstParents()}
	holdsHead := func(tip *commit) bool { return slices.Contains(tip.firstParents(), r.head) }
	// The default branch's name means little if HEAD is to be merged elsewhere, as from a fork.
	proposed := choice.target != "" || r.namesOtherBranch(choice.flag, name)
	switch {
	case len(tips) == 0,
		choice.current == name && name != "" && (!proposed || holdsHead(tips[0])),
		choice.current == "" && named == "" && slices.ContainsFunc(defaultTips, holdsHead):
		return whole, nil
	}
	if found := r.baseAt(tips); found != nil {
		return found, nil
	}
	if r.isShallow() {
		return nil, &Unavailable{Reason: "this shallow clone ends before HEAD meets " + cmp.Or(named, name), Help: choice.shallowHelp()}
	}
	return whole, nil // an orphan branch
}

func (r *repository) namesOtherBranch(revision, current string) bool {
	name := strings.TrimPrefix(revision, "origin/")
	return name != current && name != "HEAD" && !strings.ContainsAny(name, "~^@:") && len(r.commits(branchRefs(name)...)) > 0
}

// defaultBranch returns its name, and each copy of it: the local one may be
// behind the remote's, or ahead.
func (r *repository) defaultBranch(choice baseChoice) (string, []*commit) {
	if choice.isPlainlyDefault() {
		return choice.current, nil
	}
	for _, name := range choice.defaults {
		if tips := r.commits(branchRefs(name)...); len(tips) > 0 || name == choice.current {
			return name, tips
		}
	}
	return choice.defaultBranch, r.commits(choice.forkPoint)
}

// baseAt takes the tips at their merge base with HEAD, and returns nil if there is none.
func (r *repository) baseAt(tips []*commit) *base {
	onBase := r.ancestors(tips...)
	mergeBase := r.newest(func(c *commit) bool { return onBase.has(c) && r.reached.has(c) })
	if mergeBase == nil {
		return nil
	}
	tip := tips[slices.IndexFunc(tips, func(tip *commit) bool { return r.ancestors(tip).has(mergeBase) })]
	line := slices.DeleteFunc(tip.firstParents(), func(c *commit) bool { return !r.reached.has(c) })
	// On a branch that was merged, the merge base is off the line, and the drafts
	// that lead to it were never on the base by themselves.
	if !slices.Contains(line, mergeBase) {
		line = append(line, mergeBase)
	}
	return &base{mergeBase: mergeBase, line: line}
}
