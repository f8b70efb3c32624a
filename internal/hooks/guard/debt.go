package guard

import (
	"maps"
	"slices"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
)

// maxOwed keeps the counters small after a sweeping change. Far fewer decide a verdict.
const maxOwed = 100

// debt is the work of this session that no handoff covers yet. What was there
// before, and what a person does between turns, is not the agent's.
type debt struct {
	// Since, Head and Card are the tree, the commit and STATE.md when the turn began.
	Since, Head string
	Card        hash
	// Called and Acted mean that the turn has had a call, and one that did not just read.
	Called, Acted bool

	Files   map[hash]stage
	Covered recent // the work, as each handoff found it
	Asked   recent // the trees for which a stop was blocked
}

// stage is how far a changed file has come.
type stage int

const (
	editedDocument stage = iota // or a setting: no work, so the card's fingerprint leaves it out
	editedWork
	committedWork
)

func (g *guard) beginTurn() {
	// A turn that was interrupted never stopped, so its work is carried into this one.
	carried := g.Owed.Acted && g.event.Kind == Prompt
	if g.project.Config.Handoff && !carried && g.readTree() {
		g.startCounting()
	}
}

func (g *guard) startCounting() {
	d := &g.Owed
	record, err := g.snapshot.Record(g.snapshot.Status.Head)
	if !g.failed(err) {
		d.Since, d.Head, d.Card = record.String(), g.snapshot.Status.Head, g.cardHash()
	}
	d.Called, d.Acted = false, false
}

func (g *guard) cardHash() hash {
	if file, err := g.project.Read(g.project.StatePath()); err == nil {
		return hashOf(file.Text)
	}
	return hashOf("")
}

// noteWork notes that the agent has acted, or that it has written the handoff.
func (g *guard) noteWork() {
	isCard := func(w Write) bool { return !w.Removes && g.isAt(w.name, g.project.StatePath()) }
	wroteCard := g.action.handsOff || slices.ContainsFunc(g.action.writes, isCard)
	if wroteCard && g.cardHash() != g.Owed.Card && g.readTree() {
		g.clearDebt()
	}
	g.Owed.Called, g.Owed.Acted = true, g.Owed.Acted || !g.action.readOnly
}

// clearDebt notes that the card now covers all the work.
func (g *guard) clearDebt() {
	g.Owed.Files, g.ReminderDue = nil, false
	g.Owed.Covered.add(hash(g.snapshot.Work))
	g.startCounting()
}

// addTurnsWork adds what the turn changed or committed, and reports whether there is any.
func (g *guard) addTurnsWork() (worked bool) {
	d, snapshot := &g.Owed, g.snapshot
	if d.Files == nil {
		d.Files = map[hash]stage{}
	}
	add := func(name string, reached stage) {
		if worked = true; len(d.Files) < maxOwed {
			d.Files[hashOf(name)] = max(d.Files[hashOf(name)], reached)
		}
	}
	for _, name := range g.committedFiles() {
		add(name, committedWork)
	}
	// A checkout or a pull changes files too, but leaves none uncommitted.
	changes := snapshot.Uncommitted()
	if since, ok := fingerprint.ParseRecord(d.Since); ok {
		thisTurn := fingerprint.Paths(snapshot.Compare(since, nil, func() string { return d.Head }).Changes)
		changes = slices.DeleteFunc(changes, func(c fingerprint.Change) bool {
			_, found := slices.BinarySearch(thisTurn, c.Path)
			return !found
		})
	}
	for _, change := range changes {
		if g.project.IsWork(g.project.Config, change.Path) {
			add(change.Path, editedWork)
		} else {
			add(change.Path, editedDocument)
		}
	}
	return worked
}

// committedFiles lists the work in the commits that this turn made, unless a handoff has covered it.
func (g *guard) committedFiles() []string {
	d, head := &g.Owed, g.snapshot.Status.Head
	if head == d.Head || d.Since == "" && d.Head == "" || slices.Contains(d.Covered, hash(g.snapshot.Work)) {
		return nil
	}
	moves, err := g.project.Git.HeadMoves()
	if g.failed(err) {
		return nil
	}
	var commits []string
	for _, move := range moves {
		if move.To == d.Head {
			break
		}
		if move.Committed {
			commits = append(commits, move.To)
		}
	}
	names, err := g.project.Git.FilesChangedBy(commits)
	g.failed(err)
	return slices.DeleteFunc(names, func(name string) bool { return !g.project.IsWork(g.project.Config, name) })
}

// hasFingerprint reports whether the card can tell which work it covers.
func (g *guard) hasFingerprint() bool {
	c := g.card()
	return c != nil && pack.ReadFacts(c).HasWork
}

// creditUnseenHandoff handles a card that changed without a hook seeing the write.
// It counts as covering everything, except work that its fingerprint can be checked for.
func (g *guard) creditUnseenHandoff() {
	if !g.hasFingerprint() {
		g.clearDebt()
	}
	maps.DeleteFunc(g.Owed.Files, func(_ hash, reached stage) bool { return reached == editedDocument })
}
