package history

import (
	"cmp"
	"slices"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/pack"
)

// cause is why a committed file is not as the card recorded it.
type cause int

const (
	laterCommit cause = iota // a work commit that the card does not cover
	incoming                 // a bot's commit, or the base
	unrecorded               // it differed already in the commit that holds the card
	handWritten              // work that only an edit of the card by hand covers
)

// explanation is the one answer to "what changed since the card", for lint and for resume alike.
type explanation struct {
	causes map[string]cause
	later  laterWork
	// from is the commit that holds the card or, if none does yet, the one that it was written on. It may be nil.
	from *Commit
	// retested is set if the card was edited by hand, and its last passing test with it.
	retested bool
}

func (e *explanation) filesBy(want cause) []string {
	var names []string
	for name, got := range e.causes {
		if got == want {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// explain gives the cause for each of the work files that differ from the card's record.
func (r *Reader) explain(past *cardHistory, card presentCard, differing fileSet) *explanation {
	// A handoff that is not committed yet covers the commit that it was made on.
	updates := slices.DeleteFunc(r.Commits(card.facts.Base), func(c *Commit) bool { return !r.Reached.Has(c) })
	handoff, isStored := past.handoffOf(card.cardText)
	byHand := isStored && !sameText(handoff.cardText, card.cardText) || card.hasOtherBase()
	isNew := !past.isCommitted(card.cardText)
	switch {
	case !isNew:
		updates = past.updates
	case byHand || len(updates) == 0:
		updates = []*Commit{r.Head}
	}
	e := &explanation{later: r.workAfter(updates, differing, isNew)}
	if len(updates) > 0 {
		e.from = updates[0]
	}
	if byHand && isStored { // the fingerprint is older than the last update
		afterHandoff := r.workAfter([]*Commit{handoff.commit}, differing, false)
		e.causes = r.causes(card, differing, handoff.commit, afterHandoff)
		e.retested = handoff.test != card.test
	} else {
		e.causes = r.causes(card, differing, e.from, e.later)
	}
	stillUncovered := e.later.files()
	for name, why := range e.causes {
		if byHand && why != incoming && !stillUncovered[name] {
			e.causes[name] = handWritten
		}
	}
	return e
}

// workAfter finds the work that came after a card. The base's counts only against a card that
// is the base's too, which one that is new in the working tree is not.
func (r *Reader) workAfter(updates []*Commit, suspects fileSet, isNew bool) laterWork {
	onBase := r.Ancestors(r.Base.MergeBase)
	if isNew || slices.ContainsFunc(updates, func(update *Commit) bool { return !onBase.Has(update) }) {
		return r.workOutside(r.coveredOrOnBase(updates), suspects)
	}
	return r.workOutside(r.covered(updates), suspects)
}

// causes sorts the files by what happened to them before and after the commit that stands for the handoff.
func (r *Reader) causes(card presentCard, differing fileSet, handoff *Commit, later laterWork) map[string]cause {
	causes, inLaterWork := map[string]cause{}, later.files()
	var afterHandoff, fromBase fileSet
	if handoff != nil && len(inLaterWork) < len(differing) {
		afterHandoff, fromBase = r.changedFiles(handoff.ID, r.Head.ID), r.changedByNewBase(card, handoff)
	}
	for name := range differing {
		switch {
		case handoff == nil, inLaterWork[name], afterHandoff[name] && later.more:
			causes[name] = laterCommit
		case afterHandoff[name], fromBase[name]:
			causes[name] = incoming
		default:
			causes[name] = unrecorded
		}
	}
	return causes
}

func (r *Reader) changedFiles(from, to string) fileSet {
	files := fileSet{}
	for _, change := range r.treeChanges(from, to, r.Project.PackDir) {
		files[change.Path] = true
	}
	return files
}

// changedByNewBase returns the files that the base changed between the writing of a handoff and
// its commit: a rebase or a squash puts that commit on a newer base than it was written on.
func (r *Reader) changedByNewBase(card presentCard, handoff *Commit) fileSet {
	writtenOnDefault := card.Branch() == cmp.Or(r.Base.defaultName, chooseBase(r.Project, "").current)
	if wasReplayed := handoff.Committed.After(handoff.Authored); writtenOnDefault && !wasReplayed {
		return nil // what lies beneath it is its author's own work
	}
	below := r.Ancestors(handoff.Parents...)
	if !r.Base.OnDefault && handoff == r.Base.MergeBase {
		below.Add(handoff)
	}
	var newBase *Commit
	for _, c := range r.Base.Line {
		if below.Has(c) {
			newBase = c
		}
	}
	record := card.facts.Record
	if newBase == nil || record.Anchor() == "" {
		return nil
	}
	oldBase := r.baseOfRecord(card.facts, newBase)
	if oldBase == "" {
		return nil
	}
	files := fileSet{}
	for _, change := range r.treeChanges(oldBase, newBase.ID, r.Project.PackDir) {
		// After a fast-forward, the branch's own earlier commits lie beneath it too.
		files[change.Path] = !record.Holds(change)
	}
	if len(files) > 0 && git.ShortID(oldBase) == git.ShortID(record.Anchor()) {
		// The record marks all that the branch had changed, so any other change of its own came later.
		for name := range r.changedFiles(newBase.ID, handoff.ID) {
			files[name] = files[name] && record.Marks(name)
		}
	}
	return files
}

// baseOfRecord returns the last commit up to newBase that the handoff already had, or "" if this clone cannot tell.
func (r *Reader) baseOfRecord(facts pack.Facts, newBase *Commit) string {
	had := r.Ancestors(r.Commits(facts.Record.Anchor(), facts.Base)...)
	if c := r.newestInBoth(had, r.Ancestors(newBase)); c != nil {
		return c.ID
	}
	// A large branch is anchored at its own tip, which a rebase leaves outside the graph.
	if anchor := r.Resolve(facts.Record.Anchor()); anchor != "" {
		fork, err := r.Project.Git.ForkPoint(anchor)
		r.fail(err)
		return fork
	}
	return ""
}
