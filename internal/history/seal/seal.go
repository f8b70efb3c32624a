// Package seal checks that the decision log only grew.
//
// Each block of the log (a heading, a paragraph, a list item, a row) is sealed by the
// commit that brings it to the base. The package replays the base's commits, then the
// working tree, and notes for each block the texts that it has had:
//
//	commit 1   Choice: XML     Reason: habit      both are sealed
//	commit 2   Choice: JSON    Reason: habit      a change
//	commit 3   Choice: JSON    Reason: custom     another change
//	commit 4   Choice: XML     Reason: custom     the first change is undone
//	commit 5   a new entry that amends this one   the second is excused
//
// A change is all that one step did to the blocks of one entry. It is a rewrite
// until its blocks have an earlier text again, or an Amends line excuses it. After
// commit 3 there are two rewrites, after commit 4 one, and after commit 5 none.
//
// A step is a commit on the base, or a whole branch as it lands. Read replay.go for the
// steps, state.go for how entries are told from step to step, decision.go for one entry's
// blocks, and rewrites.go for the verdict. merges.go finds what a merge lost, and
// culprit.go the commits to name. parse.go and readahead.go only make reading quick.
package seal

import (
	"slices"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

// Log is what the commits say of the decisions. It never changes once it is open.
type Log struct {
	*history.History

	state       *logState       // as of the merge base
	atBase      []*entry        // the log there
	atHead      []*entry        // the log in HEAD
	branch      []part          // the commits between the two
	lastChange  *history.Commit // the last step that touched the log
	unavailable *history.Unavailable
	known       knownEntries
}

type logKey string

// Open reads the log's history once for a project. Its errors are those of history.Open.
func Open(p *project.Project, base string) (*Log, error) {
	return project.MemoSaved(p, logKey(base), func() (*Log, error) {
		defer history.Hold(p)()
		h, err := history.Open(p, base)
		log := &Log{History: h}
		if err != nil || !h.Settings.Handoff {
			return log, err
		}
		reader := h.Reader()
		log.replay(newVersions(reader))
		return log, reader.Close()
	})
}

// LogUnavailable is not nil if this clone lacks some of the log's history.
func (l *Log) LogUnavailable() *history.Unavailable { return l.unavailable }

// IsSealed reports whether the base has the entry as it now reads.
func (l *Log) IsSealed(e *pack.Entry) bool {
	return l.state != nil && l.state.copies[l.known.find(e).key] > 0
}

// openIfAny is for callers that can do without a history: where there is none to
// be had, it returns neither one nor an error.
func openIfAny(p *project.Project, base string) (*Log, error) {
	log, err := Open(p, base)
	switch {
	case history.IsUnreadable(err), err == nil && !log.Settings.Handoff:
		return nil, nil
	case err != nil:
		return nil, err
	}
	return log, nil
}

type sealedKey string

// Sealed returns every entry that was ever sealed, the removed ones too, in each wording that it has had.
func Sealed(p *project.Project, base string) (*pack.Catalog, error) {
	return project.MemoSaved(p, sealedKey(base), func() (*pack.Catalog, error) {
		log, err := openIfAny(p, base)
		if log == nil {
			return pack.NewCatalog(nil), err
		}
		catalog, _ := log.state.catalog()
		return catalog, nil
	})
}

// Unsealed returns the decisions that are not on the base yet: a branch's own, and uncommitted ones.
func Unsealed(p *project.Project) ([]*pack.Entry, error) {
	catalog, err := pack.LoadDecisions(p)
	if err != nil {
		return nil, err
	}
	log, err := openIfAny(p, "")
	return slices.DeleteFunc(slices.Clone(catalog.Entries), func(e *pack.Entry) bool {
		return !e.IsDecision() || log != nil && log.IsSealed(e)
	}), err
}

// AdoptionPoint returns the commit that decisions.since must name for a log that
// was rewritten on the base before it was adopted, or "" if it needs none.
func AdoptionPoint(p *project.Project) (string, error) {
	log, err := openIfAny(p, "")
	if log == nil || len(log.state.rewritten) == 0 {
		return "", err
	}
	return log.lastChange.ID, nil
}
