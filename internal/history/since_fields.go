package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
	"github.com/agentpack/agentpack/internal/project"
)

// compareFields serves a card that was written without the tool, by what its Workspace
// and its Current diff say. It cannot see a second edit to a file that was already uncommitted.
func (c *comparison) compareFields() error {
	c.Unverifiable = c.project.Git == nil || c.Branch == "" && c.BaseCommit == ""
	if c.project.Git == nil {
		return nil
	}
	past, err := pastOf(c.project, c.card.Doc.Path)
	if err != nil {
		return err
	}
	// The card covers the commit that last really updated it; one that is being edited covers HEAD.
	var update *Commit
	stored, isEdited := c.snapshot.Status.Head, c.snapshot.Status.Head == ""
	for _, file := range c.snapshot.Status.Files {
		isEdited = isEdited || file.Path == c.card.Doc.Path
	}
	if !isEdited && past != nil && len(past.updates) > 0 {
		update, stored = past.updates[0], past.updates[0].ID
	}
	c.Shallow = !isEdited && update == nil && c.From == ""
	c.From = cmp.Or(c.From, stored)

	changes, err := c.snapshot.Since(c.From)
	afterCard, laterErr := c.snapshot.Since(stored)
	work, _ := c.splitWork(changes)
	_, c.Documents = c.splitWork(afterCard)
	c.Changed = c.undescribed(work, setOf(afterCard), isEdited)
	here := setOf(changes)
	if update != nil {
		r := past.Reader()
		c.separateIncoming(r.workAfter(past.updates, setOf(c.Changed), false), setOf(afterCard))
		// Without a base commit, the uncommitted work may have gone into the card's own commit.
		if pending, _ := c.pendingFiles(); len(pending) > 0 && c.From == stored {
			for name := range r.changedFiles(update.ownChanges().Old, stored) {
				here[name] = true
			}
		}
		err = cmp.Or(err, r.Close())
	}
	c.findMissing(here)
	return cmp.Or(err, laterErr)
}

// undescribed drops the changes that the card speaks of.
func (c *comparison) undescribed(changes []fingerprint.Change, afterCard fileSet, isEdited bool) []fingerprint.Change {
	uncommitted, listed := setOf(c.snapshot.Uncommitted()), listedFiles(c.project, c.card.Card)
	pending, claimsPending := c.pendingFiles()
	field, _ := c.card.Field(pack.Uncommitted)
	mayBeUncommitted := claimsPending || isEdited && field.Range.Len() == 0
	return slices.DeleteFunc(changes, func(change fingerprint.Change) bool {
		name := change.Path
		// "Uncommitted: yes" stands for any file, unless Current diff says which.
		isImplied := claimsPending && len(pending) == 0 && (len(listed) == 0 || !afterCard[name])
		isDescribed := isImplied || within(pending, name) || within(listed, name)
		if uncommitted[name] {
			return isDescribed && mayBeUncommitted
		}
		return isDescribed && (!afterCard[name] || within(pending, name))
	})
}

// separateIncoming moves to Incoming what was committed after the card, and by no work commit.
func (c *comparison) separateIncoming(later laterWork, afterCard fileSet) {
	uncommitted, inLaterWork := setOf(c.snapshot.Uncommitted()), later.files()
	c.Changed = slices.DeleteFunc(c.Changed, func(file fingerprint.Change) bool {
		isOwn := uncommitted[file.Path] || inLaterWork[file.Path] || later.more
		if afterCard[file.Path] && !isOwn {
			c.Incoming = append(c.Incoming, file)
			return true
		}
		return false
	})
	c.setCommits(later)
}

// findMissing looks for each file that Uncommitted names among those that have changed here.
func (c *comparison) findMissing(here fileSet) {
	pending, _ := c.pendingFiles()
	for _, name := range pending {
		found := false
		for file := range here {
			found = found || within([]string{name}, file)
		}
		if !found && c.project.IsWork(c.project.Config, name) {
			c.Missing = append(c.Missing, fingerprint.Change{Path: name, Kind: fingerprint.Modified})
		}
	}
}

// within reports whether name is one of the paths, lies under one, or ends in one.
func within(paths []string, name string) bool {
	return slices.ContainsFunc(paths, func(p string) bool { return strings.Contains("/"+name+"/", "/"+p+"/") })
}

// pendingFiles returns the project paths that Uncommitted names, and whether it claims any work at all.
func (c *comparison) pendingFiles() (names []string, claimed bool) {
	names, claimed = c.card.UncommittedFiles()
	for i, name := range names {
		names[i] = c.project.FromPack(name)
	}
	return names, claimed
}

// listedFiles returns the project paths that Current diff lists.
func listedFiles(p *project.Project, card *pack.Card) []string {
	var names []string
	for _, line := range pack.ReadDiff(card) {
		names = append(names, p.FromPack(line.Path))
	}
	return names
}
