package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
	"github.com/agentpack/agentpack/internal/project"
)

// Changes is how the working tree differs from what a card was written for. Each list of files is sorted by path.
type Changes struct {
	// ByContent is set if the card's fingerprint was the judge. Otherwise its Workspace fields were.
	ByContent bool
	// ByHand is set if the card covers some of the work only through an edit by hand.
	ByHand bool

	Changed []fingerprint.Change // work that changed since the card
	Missing []fingerprint.Change // work that the card recorded and that is not here
	Unnamed int                  // recorded files that are not here, and whose names are not known
	Inexact bool                 // the work differs, and these lists may be incomplete

	// Incoming is work by a bot or from the base. The card holds, but no test has run on it.
	Incoming  []fingerprint.Change
	Documents []fingerprint.Change // changed too, but no work

	Commits []git.Commit // the work commits behind Changed, newest first
	From    string       // the commit to diff against to see what came after the card; may be empty

	// Tested is set if the last passing test ran on this very code, and
	// EvidenceStale if work that the card answers for has changed since that test.
	Tested, EvidenceStale bool

	Branch, BaseCommit string // as the card gives them
	BaseLost           bool   // this clone lacks BaseCommit
	Unverifiable       bool   // there is no fingerprint, and no field that git could confirm
	Shallow            bool   // there is no fingerprint, and the history ends before the card's last update
}

// Moved reports whether the work is other than the card was written for.
func (c *Changes) Moved() bool { return len(c.Changed)+len(c.Missing)+c.Unnamed > 0 || c.Inexact }

// CodeChanged reports whether the code is other than the card recorded, whoever changed it.
func (c *Changes) CodeChanged() bool { return c.Moved() || c.EvidenceStale || len(c.Incoming) > 0 }

// comparison is one call of SinceCard.
type comparison struct {
	*Changes
	project  *project.Project
	card     presentCard
	snapshot *fingerprint.Snapshot
}

// SinceCard compares the working tree with a card. Unless the work has changed, it reads no history.
func SinceCard(p *project.Project, card *pack.Card, snapshot *fingerprint.Snapshot) (*Changes, error) {
	defer Hold(p)()
	c := &comparison{&Changes{Branch: card.Branch()}, p, present(card), snapshot}
	facts := c.card.facts
	// A card that has lost its record does not say which version wrote it.
	mayBeVersion1 := facts.HasWork && !facts.HasRecord && facts.Work != snapshot.Work
	if c.snapshot = snapshot.Like(facts.Record); mayBeVersion1 {
		c.snapshot = snapshot.WithoutModes()
	}
	isSameWork := facts.Work == c.snapshot.Work
	c.ByContent = facts.HasWork && (isSameWork || !c.card.hasOtherBase())
	err := c.findBaseCommit()
	switch {
	case err != nil:
	case !c.ByContent:
		err = c.compareFields()
	case !isSameWork:
		err = c.compareContent()
	case facts.HasRecord:
		difference := c.snapshot.Diff(facts.Record, listedFiles(p, card), snapshot.Status.Head)
		if difference.Exact {
			_, c.Documents = c.splitWork(difference.Changes)
		}
	}
	_, hasPass := card.TestCommand()
	c.Tested = facts.Tested == c.snapshot.Work.String()
	c.EvidenceStale = hasPass && !c.Tested && (c.EvidenceStale || c.Moved())
	return c.Changes, err
}

func (c *comparison) findBaseCommit() error {
	if c.project.Git == nil {
		return nil
	}
	c.BaseCommit = c.card.BaseCommit()
	if strings.HasPrefix(c.snapshot.Status.Head, c.BaseCommit) { // true of an empty one too
		c.From = c.BaseCommit
		return nil
	}
	r := objectReader(c.project)
	if c.BaseLost = r.Resolve(c.BaseCommit) == ""; !c.BaseLost {
		c.From = c.BaseCommit
	}
	return r.Close()
}

// pastOf returns nil, and no error, where there is no history to be had.
func pastOf(p *project.Project, card string) (*cardHistory, error) {
	h, err := Open(p, "")
	var past *cardHistory
	if err == nil {
		past, err = h.cardHistory(card)
	}
	if IsUnreadable(err) {
		return nil, nil
	}
	return past, err
}

// compareContent serves a card whose fingerprint is not that of the work.
func (c *comparison) compareContent() error {
	past, err := pastOf(c.project, c.card.Doc.Path)
	if err != nil {
		return err
	}
	difference := c.difference(past)
	work, documents := c.splitWork(difference.Changes)
	if c.Unnamed, c.Inexact = difference.Unnamed, !difference.Exact; difference.Exact {
		c.Documents = documents
	}
	uncommitted := setOf(c.snapshot.Uncommitted())
	e, merging := new(explanation), fileSet{}
	if past != nil {
		r := past.Reader()
		e, merging = r.explain(past, c.card, setOf(work)), r.beingMerged()
		if err := r.Close(); err != nil && !IsUnreadable(err) {
			return err
		}
	}
	inLaterWork := e.later.files()
	for _, file := range work {
		why, isCommitted := e.causes[file.Path], !uncommitted[file.Path]
		switch {
		case merging[file.Path] && !inLaterWork[file.Path], isCommitted && why == incoming:
			c.Incoming = append(c.Incoming, file)
		case isCommitted && why == handWritten:
			c.ByHand, c.EvidenceStale, c.Inexact, c.Unnamed = true, !e.retested, false, 0
		case isCommitted && file.Undone && !inLaterWork[file.Path]:
			c.Missing = append(c.Missing, file)
		default:
			c.Changed = append(c.Changed, file)
		}
	}
	c.setCommits(e.later)
	// Unrecorded work lies in the card's own commit, so it shows only from further back.
	isUnrecorded := func(f fingerprint.Change) bool { return !uncommitted[f.Path] && e.causes[f.Path] == unrecorded }
	if e.from != nil && !slices.ContainsFunc(c.Changed, isUnrecorded) {
		c.From = e.from.ID
	}
	return nil
}

func (c *comparison) difference(past *cardHistory) fingerprint.Difference {
	nearest := cmp.Or(c.From, c.snapshot.Status.Head)
	if past != nil && len(past.updates) > 0 && past.isCommitted(c.card.cardText) {
		nearest = past.updates[0].ID
	}
	if !c.card.facts.HasRecord {
		changes, _ := c.snapshot.Since(nearest) // a guess in any case
		return fingerprint.Difference{Changes: changes}
	}
	return c.snapshot.Diff(c.card.facts.Record, listedFiles(c.project, c.card.Card), nearest)
}

// beingMerged returns the files that a merge of the base brings and has yet to commit.
func (r *Reader) beingMerged() fileSet {
	before := r.MergeBase(r.Head, r.Base.MergeBase)
	if before == nil || before == r.Base.MergeBase {
		return nil
	}
	return r.changedFiles(before.ID, r.Base.MergeBase.ID)
}

func (c *comparison) setCommits(later laterWork) {
	changed := setOf(c.Changed)
	for _, commit := range later.commits {
		if slices.ContainsFunc(commit.Files, func(name string) bool { return changed[name] }) {
			c.Commits = append(c.Commits, *commit.Commit)
		}
	}
}

func (c *comparison) splitWork(changes []fingerprint.Change) (work, documents []fingerprint.Change) {
	for _, change := range changes {
		if c.project.IsWork(c.project.Config, change.Path) {
			work = append(work, change)
		} else {
			documents = append(documents, change)
		}
	}
	return work, documents
}

func setOf(changes []fingerprint.Change) fileSet {
	set := make(fileSet, len(changes))
	for _, change := range changes {
		set[change.Path] = true
	}
	return set
}
