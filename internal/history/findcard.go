package history

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

// CardFile says where the current card is.
type CardFile struct {
	// Path is STATE.md, or the card of a team's branch. It is empty on such a branch that has none yet.
	Path string
	// OnBranch is set in a team pack, anywhere but on the default branch. A new card or
	// decision then gets a file of its own, even where a detached HEAD still reads STATE.md.
	OnBranch bool
	// Branch is known in the middle of a rebase and in CI too. It is empty on any other detached HEAD.
	Branch string
}

type cardFileKey string

// FindCard finds the current card. Without a team it starts no process.
//
// A team's branch owns the card that it added since the base. A stacked branch also
// holds the cards of those below it, which it tells by the branch that each names.
// A task that is older than its branch, or than the team, is in STATE.md until `handoff` moves it.
func FindCard(p *project.Project, base string) (CardFile, error) {
	if p.Git == nil {
		return CardFile{Path: p.StatePath()}, nil
	}
	choice := chooseBase(p, base)
	found := CardFile{Path: p.StatePath(), Branch: cmp.Or(choice.source, choice.current)}
	if !p.Config.Team || choice.isPlainlyDefault() {
		return found, nil
	}
	return project.MemoSaved(p, cardFileKey(base), func() (CardFile, error) {
		defer Hold(p)()
		cards := make(chan []string, 1)
		go func() { cards <- cardsHere(p) }() // there may be thousands to list while history is read
		h, err := Open(p, base)
		switch {
		case IsAbsent(err):
			return found, nil
		case IsUnreadable(err), err == nil && h.lacksBase(found.Branch):
			found.OnBranch = true
			found.Path, err = findCardByName(p, found.Branch)
			return found, err
		case err != nil, h.Base.OnDefault && found.Branch != "":
			return found, err
		}
		r := h.Reader()
		own, err := onlyCard(p, r.ownCards(p, <-cards, found.Branch))
		keepsState := own == "" && (h.Base.OnDefault || r.ownsStateTask(p, found.Branch))
		if found.OnBranch = true; !keepsState {
			found.Path = own
		}
		return found, cmp.Or(r.Close(), err)
	})
}

// lacksBase reports whether this clone has only a branch that is not the default one. A clone
// of the default branch alone has origin/HEAD, or a CI system that names it.
func (h *History) lacksBase(branch string) bool {
	if len(h.Base.Tips) > 0 || branch == h.Base.defaultName {
		return false
	}
	return h.Base.defaultName != "" || h.Project.Git.FetchesOneBranch()
}

// findCardByName serves a clone that cannot show its base.
func findCardByName(p *project.Project, branch string) (string, error) {
	own := keep(keep(cardsHere(p), isNamedFor(branch)), func(card string) bool {
		return branch != "" && writtenOn(p, card) == branch
	})
	if len(own) == 0 && holdsTaskOf(p, branch) {
		return p.StatePath(), nil
	}
	if open := keep(own, func(card string) bool { return isOpen(p, card) }); len(open) > 0 || len(own) == 0 {
		return onlyCard(p, open)
	}
	return own[len(own)-1], nil // a name begins with the date
}

// ownCards returns the cards that may be this branch's. Of several, the open ones or the last added stay.
func (r *Reader) ownCards(p *project.Project, cards []string, branch string) []string {
	var folders []map[string]git.FolderEntry
	for _, c := range slices.Compact(append([]*Commit{r.Base.MergeBase}, r.Base.Tips...)) {
		folders = append(folders, byName(r.treeAt(c.ID, p.TasksDir()).Entries()))
	}
	added := keep(cards, func(card string) bool {
		isIn := func(folder map[string]git.FolderEntry) bool { return folder[path.Base(card)].Mode != "" }
		return !slices.ContainsFunc(folders, isIn)
	})
	pruned := r.prunedCards(p, added)
	isLive := func(card string) bool { return !slices.Contains(pruned, card) }
	cards, added = keep(cards, isLive), keep(added, isLive)
	names := r.namesOfHead(branch, len(added) > 0)
	namesThisBranch := func(card string) bool { return slices.Contains(names, writtenOn(p, card)) }

	if own := keep(added, namesThisBranch); len(own) > 0 {
		if open := keep(own, func(card string) bool { return isOpen(p, card) }); len(open) > 0 {
			return open
		}
		last := r.lastAdded(own)
		return last[len(last)-1:] // all have ended, so little hangs on the choice
	}
	unclaimed := keep(added, func(card string) bool { return !r.belongsToOther(card, writtenOn(p, card), names) })
	if len(unclaimed) > 0 || len(names) == 0 {
		return r.lastAdded(unclaimed)
	}
	// A branch that was merged may go on with its card. Anyone else's edit leaves a finished card finished.
	return keep(r.changedCards(p, cards, names[0]), namesThisBranch)
}

func keep(names []string, test func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !test(name) })
}

// namesOfHead returns the branch or, for a detached HEAD, those that point at it or that it test-merges.
func (r *Reader) namesOfHead(branch string, needed bool) []string {
	if branch != "" || !needed {
		return withoutEmpty([]string{branch})
	}
	commits := []string{r.Head.ID}
	if r.Head.IsMerge() && r.Ancestors(r.Base.Tips...).Has(r.Head.Parents[0]) {
		commits = append(commits, r.Head.Parents[1].ID)
	}
	names, err := r.Project.Git.BranchesAt(commits)
	r.fail(err)
	return names
}

// belongsToOther reports whether the branch that a card names still exists and holds it,
// and is no old name of this one.
func (r *Reader) belongsToOther(card, cardBranch string, names []string) bool {
	holdsCard := func(ref string) bool { return r.Object(ref+":"+card).ID != "" }
	if len(names) == 0 || !slices.ContainsFunc(branchRefs(r.Project.Git, cardBranch), holdsCard) {
		return false
	}
	entries, err := r.Project.Git.BranchReflog(names[0])
	r.fail(err)
	for _, entry := range entries {
		if entry.RenamedFrom == cardBranch {
			return false
		}
	}
	return true
}

// lastAdded drops each card that was there before another one came.
func (r *Reader) lastAdded(cards []string) []string {
	if len(cards) < 2 {
		return cards
	}
	inCommit := func(c *Commit) func(string) bool {
		return func(card string) bool { return r.Object(c.ID+":"+card).ID != "" }
	}
	for c := r.Head; c != nil; {
		has := inCommit(c)
		if later := keep(cards, func(card string) bool { return !has(card) }); len(later) > 0 {
			return later
		}
		// A test merge has them all from one side. After a merge that joins them, none is the later.
		hasAll := func(parent *Commit) bool { return len(keep(cards, inCommit(parent))) == len(cards) }
		i := slices.IndexFunc(c.Parents, hasAll)
		switch {
		case i >= 0:
			c = c.Parents[i]
		case c.IsMerge():
			return cards
		default:
			c = c.FirstParent()
		}
	}
	return cards
}

// changedCards lists the base's cards that this branch has changed, committed or not. Of
// thousands, it reads only those that a commit changed or that are named for the branch.
func (r *Reader) changedCards(p *project.Project, cards []string, branch string) []string {
	committed := fileSet{}
	for _, change := range r.treeChanges(r.Base.MergeBase.ID, r.Head.ID, p.TasksDir()) {
		committed[change.Path] = true
	}
	mayBeOwn := isNamedFor(branch)
	return keep(cards, func(card string) bool {
		return (committed[card] || mayBeOwn(card)) && r.differsFromBase(p, card)
	})
}

// differsFromBase reports whether a file of the work tree is as none of the base's commits has it.
func (r *Reader) differsFromBase(p *project.Project, name string) bool {
	_, err := p.Read(name)
	isAsOn := func(c *Commit) bool { return hasText(p, name, r.Object(c.ID+":"+name).Content) }
	return err == nil && !isAsOn(r.Base.MergeBase) && !slices.ContainsFunc(r.Base.Tips, isAsOn)
}

// hasText compares a file of the work tree, whatever its line endings.
func hasText(p *project.Project, name, text string) bool {
	file, err := p.Read(name)
	return err == nil && slices.Equal(strings.Fields(file.Text), strings.Fields(text))
}

// writtenOn returns the branch that a card names. A card that cannot be read names none.
func writtenOn(p *project.Project, name string) string {
	card, err := pack.LoadCard(p, name)
	if err != nil {
		return ""
	}
	return card.Branch()
}

func isOpen(p *project.Project, name string) bool {
	card, err := pack.LoadCard(p, name)
	return err == nil && !card.Status().Ended()
}

func onlyCard(p *project.Project, cards []string) (string, error) {
	switch len(cards) {
	case 0:
		return "", nil
	case 1:
		return cards[0], nil
	}
	return "", fmt.Errorf("this branch has more than one card in %s: %s; "+
		"write this branch's name in the Branch line of its own card only, or delete the others",
		p.TasksDir(), strings.Join(cards, ", "))
}
