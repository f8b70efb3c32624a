package history

import (
	"cmp"
	"slices"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
)

// baseChoice is all that can be known of the base before git is asked.
type baseChoice struct {
	pipeline
	flag     string   // --base
	current  string   // the branch that is checked out or being rebased; empty if none is
	defaults []string // the names that the default branch may have, the likeliest first
}

type baseChoiceKey string

func chooseBase(p *project.Project, flag string) baseChoice {
	choice, _ := project.MemoSaved(p, baseChoiceKey(flag), func() (baseChoice, error) {
		choice := baseChoice{pipeline: readPipeline(p), flag: flag}
		rebased, _ := p.Git.Rebasing()
		choice.current = cmp.Or(p.Git.Branch(), rebased, choice.branch)
		names := p.Git.DefaultBranches()
		// Git never updates origin/HEAD, so after a rename it still names master.
		if choice.current == "main" && git.IsUsualDefault(names[0]) {
			names = []string{"main"}
		}
		choice.defaults = withoutEmpty(append([]string{choice.defaultBranch}, names...))
		return choice, nil
	})
	return choice
}

// isPlainlyDefault is true if the names alone show that HEAD is on the default branch.
func (b baseChoice) isPlainlyDefault() bool {
	return b.flag == "" && b.target == "" && b.current == b.defaults[0]
}

func withoutEmpty(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func remoteRefs(repo *git.Repo, name string) (refs []string) {
	for _, remote := range repo.Remotes() {
		refs = append(refs, "refs/remotes/"+remote+"/"+name)
	}
	return refs
}

// branchRefs are the refs that hold a branch: the remotes' copies, then the local one.
func branchRefs(repo *git.Repo, name string) []string {
	if name == "" {
		return nil
	}
	return append(remoteRefs(repo, name), "refs/heads/"+name)
}

// flagRevs lets --base name a branch that, as in most CI checkouts, only a remote has.
func (b baseChoice) flagRevs(repo *git.Repo) []string {
	return append([]string{b.flag}, branchRefs(repo, b.flag)...)
}

// possibleTips lists HEAD and whatever might turn out to be the base, so that the
// listing need not wait until that is settled. What a user or a CI system wrote
// is resolved first, since git would read "a..b" as a range.
func (r *Reader) possibleTips(choice baseChoice) []string {
	tips := []string{"HEAD", "MERGE_HEAD"}
	repo := r.Project.Git
	for _, revision := range slices.Concat(choice.flagRevs(repo), []string{choice.forkPoint}, choice.targetRevs) {
		tips = append(tips, r.Resolve(revision))
	}
	for _, name := range choice.defaults {
		tips = append(tips, branchRefs(repo, name)...)
	}
	return withoutEmpty(tips)
}
