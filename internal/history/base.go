package history

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
)

// Base is the branch that HEAD's work is measured against: the one that --base
// names, else a pull request's target, else the default branch.
type Base struct {
	// OnDefault is set on the default branch, and where no base can be found. Every commit then counts and seals.
	OnDefault bool
	Name      string
	// IsPullRequest is set if CI or --base says that HEAD is to be merged into the base.
	IsPullRequest bool
	// Tips are the copies of the base, local and remote. They may be ahead of MergeBase.
	Tips []*Commit
	// MergeBase is the last commit shared with the base, counting a merge that is under way. It is HEAD when OnDefault.
	MergeBase *Commit
	// Line is the base's first-parent history, oldest first, and ends at MergeBase.
	Line []*Commit
	// Dropped are commits that the default branch has published and that HEAD no longer holds, as after
	// an amend or a rebase. Others' commits that were only not pulled yet are not among them.
	Dropped []*Commit

	defaultName string
	pushed      []*Commit // the remotes' copies of the default branch
}

// findBase returns an *Unavailable if the base was named and is not in this clone.
func (r *Reader) findBase(choice baseChoice) (*Base, error) {
	defaultName, defaultTips := r.defaultBranch(choice)
	named := cmp.Or(choice.flag, choice.target)
	base := &Base{Name: cmp.Or(named, defaultName), Tips: defaultTips, defaultName: defaultName}
	base.pushed = r.Commits(remoteRefs(r.Project.Git, defaultName)...)
	if named != "" {
		tip, err := r.namedTip(choice)
		if err != nil {
			return nil, err
		}
		base.Tips = []*Commit{tip}
	}

	holdsHead := func(tip *Commit) bool { return tip.leadsFrom(r.Head) }
	// The default branch's name means little if HEAD is to be merged elsewhere, as from a fork.
	hasOtherTarget := choice.target != "" || r.namesOtherBranch(choice.flag, defaultName)
	goesElsewhere := hasOtherTarget && !holdsHead(base.Tips[0])
	isDefaultBranch := choice.current != "" && choice.current == defaultName && !goesElsewhere
	isDetachedOnDefault := choice.current == "" && named == "" && slices.ContainsFunc(defaultTips, holdsHead)
	isElsewhere := !isDefaultBranch && !isDetachedOnDefault
	switch {
	case isElsewhere && len(base.Tips) > 0 && r.findMergeBase(base):
		base.IsPullRequest = named != ""
	case isElsewhere && r.IsShallow() && len(base.Tips) == 0:
		return nil, &Unavailable{
			Reason: "this shallow clone lacks the default branch",
			Help:   "if it has one branch only, first run `git remote set-branches origin '*'`; " + r.ShallowHelp,
		}
	case isElsewhere && r.IsShallow():
		return nil, r.endsBefore("HEAD meets " + base.Name)
	default:
		base.OnDefault, base.MergeBase, base.Line = true, r.Head, r.Head.FirstParents()
	}
	// Whatever starts from the local copy of the default branch has all that was done to it.
	startsFromLocal := named == "" && slices.Contains(r.Commits("refs/heads/"+defaultName), base.MergeBase)
	if isDefaultBranch || startsFromLocal {
		base.Dropped = r.dropped(choice, base)
	}
	return base, nil
}

// namedTip returns the commit of --base or of the pull request's target. It takes
// only the first match, because a fork's own branch may have the target's name.
func (r *Reader) namedTip(choice baseChoice) (*Commit, error) {
	revisions, missing := choice.targetRevs, &Unavailable{
		Reason: fmt.Sprintf("the pull request's target, %q, is not in this clone", choice.target),
		Help:   r.ShallowHelp,
	}
	if choice.flag != "" {
		revisions, missing = choice.flagRevs(r.Project.Git), &Unavailable{
			Reason: fmt.Sprintf("--base %q names no commit in this clone", choice.flag),
			Help:   "check its spelling, or fetch it; in CI, " + cmp.Or(choice.fullHistory, GitHubFullHistory),
		}
	}
	if tips := r.Commits(revisions...); len(tips) > 0 {
		return tips[0], nil
	}
	return nil, missing
}

func (r *Reader) namesOtherBranch(revision, current string) bool {
	name := strings.TrimPrefix(revision, "origin/")
	isPlainName := name != "HEAD" && !strings.ContainsAny(name, "~^@:")
	return name != current && isPlainName && len(r.Commits(branchRefs(r.Project.Git, name)...)) > 0
}

// defaultBranch returns its name, and each copy of it: the local one may be behind the remote's, or ahead.
func (r *Reader) defaultBranch(choice baseChoice) (string, []*Commit) {
	for _, name := range choice.defaults {
		tips := r.Commits(branchRefs(r.Project.Git, name)...)
		if len(tips) == 0 && name != choice.current {
			continue
		}
		if choice.defaultBranch == "" && r.wasRenamedToMain(name) {
			return "main", r.Commits(branchRefs(r.Project.Git, "main")...)
		}
		return name, tips
	}
	return choice.defaultBranch, r.Commits(choice.forkPoint)
}

// wasRenamedToMain spots an origin/HEAD that is out of date: main goes on from where that branch stopped. A main
// that only receives releases has the other branch as the second parent of its merges, or is no further.
func (r *Reader) wasRenamedToMain(name string) bool {
	if name == "main" {
		return false
	}
	repo := r.Project.Git
	old, main := r.Commits(remoteRefs(repo, name)...), r.Commits(remoteRefs(repo, "main")...)
	if len(old) == 0 || len(main) == 0 || !main[0].leadsFrom(old[0]) {
		return false
	}
	return main[0] != old[0] || git.IsUsualDefault(name)
}

// findMergeBase sets MergeBase and Line, and reports false if HEAD shares nothing with the base.
func (r *Reader) findMergeBase(base *Base) bool {
	here := r.Ancestors(append(r.Commits("MERGE_HEAD"), r.Head)...)
	if base.MergeBase = r.newestInBoth(here, r.Ancestors(base.Tips...)); base.MergeBase == nil {
		return false
	}
	holdsMergeBase := func(tip *Commit) bool { return r.Ancestors(tip).Has(base.MergeBase) }
	tip := base.Tips[slices.IndexFunc(base.Tips, holdsMergeBase)]
	base.Line = slices.DeleteFunc(tip.FirstParents(), func(c *Commit) bool { return !here.Has(c) })
	// On a branch that was merged, the merge base is off the line, and the drafts
	// that lead to it were never on the base by themselves.
	if !slices.Contains(base.Line, base.MergeBase) {
		base.Line = append(base.Line, base.MergeBase)
	}
	return true
}

// dropped finds Base.Dropped. Of a remote's commits, only the reflog tells those that were once here from those
// that were never pulled. A commit that --base names is taken at the user's word, as after a force-push.
func (r *Reader) dropped(choice baseChoice, base *Base) []*Commit {
	if _, rebasing := r.Project.Git.Rebasing(); rebasing {
		return nil
	}
	hasDiverged := func(tip *Commit) bool { return !r.Reached.Has(tip) && !r.Ancestors(tip).Has(base.MergeBase) }
	var dropped []*Commit
	namesCommit := choice.flag != "" && !r.namesOtherBranch(choice.flag, base.defaultName)
	if namesCommit && !r.Reached.Has(base.Tips[0]) && !r.Ancestors(base.pushed...).Has(base.Tips[0]) {
		dropped = append(dropped, base.Tips[0])
	}
	diverged := slices.DeleteFunc(slices.Clone(base.pushed), func(tip *Commit) bool { return !hasDiverged(tip) })
	if len(diverged) == 0 {
		return dropped
	}
	entries, err := r.Project.Git.BranchReflog(base.defaultName)
	r.fail(err)
	onceHere := r.Ancestors()
	for _, entry := range entries {
		if c := r.ByID[entry.Commit]; c != nil {
			onceHere.Add(c)
		}
	}
	for _, tip := range diverged {
		c := r.newestInBoth(onceHere, r.Ancestors(tip))
		if c != nil && !r.Reached.Has(c) && !slices.Contains(dropped, c) {
			dropped = append(dropped, c)
		}
	}
	return dropped
}
