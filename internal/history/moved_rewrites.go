package history

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

// Rewrite is a sealed entry that no longer says the same.
type Rewrite struct {
	Sealed   *pack.Entry // its Doc is a piece of an old version, with LF endings
	Present  *pack.Entry // the entry as it now reads; nil if it is gone
	SealedIn *git.Commit
	// ChangedIn is nil if the change is not committed.
	ChangedIn *git.Commit
}

// LogUnavailable is not nil if this clone lacks some of the log's history.
func (h *Log) LogUnavailable() *Unavailable { return h.log.unavailable }

// Rewrites holds the present log and its archives against every sealed entry. It
// starts no process.
func (h *Log) Rewrites(p *project.Project) ([]Rewrite, error) {
	catalog, err := pack.LoadDecisions(p)
	if err != nil {
		return nil, err
	}
	var version logVersion
	for _, read := range catalog.Entries {
		e := h.log.known[withLF(read.Doc.Slice(read.Range))]
		if e == nil {
			e = newEntry(read)
		}
		version.entries, version.hasPreamble = append(version.entries, e), version.hasPreamble || read.Preamble
	}
	ledger := h.log.ledger.clone()
	ledger.advance(version, nil)

	var rewrites []Rewrite
	for _, i := range ledger.broken {
		s := ledger.seals[i]
		rewrite := Rewrite{Sealed: s.latest().Entry, SealedIn: s.sealedIn.Commit}
		if s.standIn != nil && isRevisionOf(s.standIn, s.latest()) {
			rewrite.Present = withoutFooter(catalog.Entries[slices.IndexFunc(version.entries, func(e *entry) bool { return e.says == s.standIn.says })])
		}
		if s.brokenIn == nil {
			s.brokenIn = h.log.culprit(s)
		}
		if s.brokenIn != nil {
			rewrite.ChangedIn = s.brokenIn.Commit
		}
		if !isCaughtInConflict(p, s.latest()) {
			rewrites = append(rewrites, rewrite)
		}
	}
	return rewrites, nil
}

// isCaughtInConflict reports whether each line of an entry is still in a log
// that has a merge conflict. The markers are then the fault, and have their own rule.
func isCaughtInConflict(p *project.Project, sealed *entry) bool {
	doc, err := p.Markdown(p.DecisionsPath())
	if err != nil || len(doc.LeftConflicts()) == 0 {
		return false
	}
	for line := range strings.Lines(sealed.raw) {
		if !strings.Contains(doc.Text, strings.TrimSpace(line)) {
			return false
		}
	}
	return true
}

// Difference returns the blocks that only the sealed entry has, and those that only the present one has.
func (r Rewrite) Difference() (removed, added []string) {
	if r.Present == nil {
		return readableBlocks(r.Sealed, nil), nil
	}
	removed, added = readableBlocks(r.Sealed, r.Present.Says()), readableBlocks(r.Present, r.Sealed.Says())
	if len(removed)+len(added) == 0 { // the same blocks in another order
		return readableBlocks(r.Sealed, nil), readableBlocks(r.Present, nil)
	}
	return removed, added
}

// readableBlocks returns, a line each, the entry's blocks that say none of the given things.
func readableBlocks(e *pack.Entry, except []string) []string {
	var blocks []string
	for _, block := range e.Doc.BlocksIn(e.Range) {
		part := *e
		part.Range = block.Range
		if says := part.Says(); len(says) > 0 && !slices.Contains(except, says[0]) {
			blocks = append(blocks, strings.ReplaceAll(e.Doc.ComparableText(block), "\n", " "))
		}
	}
	return blocks
}

// WouldRewrite returns the sealed entries that would newly be rewritten if the
// log, or an archive, at name held text. A shallow clone goes by what it has.
func WouldRewrite(p *project.Project, name, text string) ([]Rewrite, error) {
	h, err := openIfAny(p, "")
	if h == nil {
		return nil, err
	}
	target, err := p.Resolve(name)
	if err != nil {
		return nil, err
	}
	after, err := h.Rewrites(p.WithBuffers(map[string]string{target: text}))
	if len(after) == 0 {
		return nil, err
	}
	before, _ := h.Rewrites(p) // a log that cannot be read excuses nothing
	return slices.DeleteFunc(after, func(r Rewrite) bool {
		return slices.ContainsFunc(before, func(old Rewrite) bool { return old.Sealed == r.Sealed })
	}), nil
}

// SealedEntries returns every entry that was ever sealed, the removed ones too,
// in each wording that it was allowed to have.
func SealedEntries(p *project.Project, base string) ([]*pack.Entry, error) {
	h, err := openIfAny(p, base)
	if h == nil {
		return nil, err
	}
	var entries []*pack.Entry
	for _, s := range h.log.ledger.seals {
		for _, e := range s.wordings {
			entries = append(entries, e.Entry)
		}
	}
	return entries, nil
}

// AdoptionPoint returns the commit that decisions.since must name for a log that
// was rewritten on the base before it was adopted, or "" if it needs none.
func AdoptionPoint(p *project.Project) (string, error) {
	h, err := openIfAny(p, "")
	if h == nil || len(h.log.ledger.broken) == 0 {
		return "", err
	}
	return h.log.lastChange.ID, nil
}
