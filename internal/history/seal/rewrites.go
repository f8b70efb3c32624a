package seal

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

// Rewrite is a change to a sealed entry that is neither undone nor excused.
// A change that took several commits gives one for each.
type Rewrite struct {
	Sealed    *pack.Entry // before the change; its Doc may be a piece of an old version
	Present   *pack.Entry // the entry as it now reads; nil if it is gone
	SealedIn  *git.Commit // the commit that sealed the text that was changed
	WordedIn  *git.Commit // a commit that has the entry as Sealed has it
	ChangedIn *git.Commit // nil if the change is not committed
	Removed   bool        // this change took the whole entry out
	Edits     []Edit      // those that ChangedIn made; never empty
	// Restorable is set if Sealed's text would undo the change and lose nothing that was sealed since.
	Restorable bool
}

// Edit is what became of one block, each text on one line. Was is empty for a
// block that was added and Now for one that is gone.
type Edit struct {
	Was, Now string
	Moved    bool // it says the same under another subheading or list item
}

// Rewrites holds the present log against all that was sealed. It starts no process.
func (l *Log) Rewrites(p *project.Project) ([]Rewrite, error) {
	catalog, err := pack.LoadDecisions(p)
	if err != nil {
		return nil, err
	}
	present, byKey := make([]*entry, len(catalog.Entries)), map[string]*pack.Entry{}
	for i, read := range catalog.Entries {
		present[i] = l.known.find(read)
		byKey[present[i].key] = read
	}
	state := l.state.clone()
	at := state.newStep(nil)
	if state.advance(difference{l.atBase, present}, at) {
		at.parts = append([]part{{difference: difference{l.atHead, present}.net()}}, l.branch...)
	}

	var rewrites []Rewrite
	replayed := culprits{}
	for _, i := range state.rewritten {
		d := state.decisions[i]
		for _, change := range d.rewrites() {
			sealed := d.before(change)
			if isCaughtInConflict(p, sealed.entry) {
				continue
			}
			rewrite := Rewrite{
				Sealed: sealed.Entry, SealedIn: d.sealedIn(change).commit.Commit, WordedIn: sealed.since.commit.Commit,
				Removed: d.isRemovedBy(change), Restorable: d.isRestoredBy(sealed.entry, change),
			}
			if d.present() != nil {
				rewrite.Present = byKey[d.present().key]
			}
			for _, share := range replayed.find(d, change) {
				rewrite.Edits, rewrite.ChangedIn = readable(share.edits), nil
				if share.commit != nil {
					rewrite.ChangedIn = share.commit.Commit
				}
				rewrites = append(rewrites, rewrite)
			}
		}
	}
	return rewrites, nil
}

// sealedIn returns the step that sealed the first text that a change took away, or else the entry.
func (d decision) sealedIn(change *step) *step {
	for _, e := range d.edits(change) {
		if !e.was.isAbsent() && !d.isRemovedBy(change) {
			return e.was.since
		}
	}
	return d.wordings[0].since
}

func (d decision) isRestoredBy(sealed *entry, change *step) bool {
	// What only the working tree added is not sealed, but a fix must not drop it either.
	left := d.revised(sealed, &step{number: change.number}).rewrites()
	return !slices.ContainsFunc(left, func(other *step) bool { return other.number >= change.number })
}

// readable splits an edit whose texts are unlike into a removal and an addition. Moves
// count only if nothing else happened, since renaming a subheading moves all below it.
func readable(edits []edit) []Edit {
	var changed, moved []Edit
	for _, e := range edits {
		was, now := strings.ReplaceAll(e.was.Text, "\n", " "), strings.ReplaceAll(e.now.Text, "\n", " ")
		switch {
		case e.was.Says == e.now.Says:
			moved = append(moved, Edit{was, was, true})
		case was == "" || now == "" || likeness(e.was.Says, e.now.Says) >= alike:
			changed = append(changed, Edit{Was: was, Now: now})
		default:
			changed = append(changed, Edit{Was: was}, Edit{Now: now})
		}
	}
	if len(changed) == 0 {
		return moved
	}
	return changed
}

// isCaughtInConflict reports whether each line of an entry is still in a log
// that has a merge conflict. The markers are then the fault, and have their own rule.
func isCaughtInConflict(p *project.Project, sealed *entry) bool {
	doc, err := p.Markdown(p.DecisionsPath())
	if sealed.OwnFile {
		doc, err = p.Markdown(sealed.Doc.Path)
	}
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

// WouldRewrite returns the rewrites that would be new if a file of the log held
// text. An empty text stands for its removal. A shallow clone goes by what it has.
func WouldRewrite(p *project.Project, name, text string) ([]Rewrite, error) {
	log, err := openIfAny(p, "")
	if log == nil {
		return nil, err
	}
	target, err := p.Resolve(name)
	if err != nil {
		return nil, err
	}
	after, err := log.Rewrites(p.WithBuffers(map[string]string{target: text}))
	if len(after) == 0 {
		return nil, err
	}
	type editOf struct {
		entry *pack.Entry
		Edit
	}
	known := map[editOf]bool{}
	before, _ := log.Rewrites(p) // a log that cannot be read excuses nothing
	for _, rewrite := range before {
		for _, e := range rewrite.Edits {
			known[editOf{rewrite.Sealed, e}] = true
		}
	}
	return slices.DeleteFunc(after, func(rewrite Rewrite) bool {
		return !slices.ContainsFunc(rewrite.Edits, func(e Edit) bool { return !known[editOf{rewrite.Sealed, e}] })
	}), nil
}
