package guard

import (
	"fmt"
	"slices"

	"github.com/agentpack/agentpack/internal/card"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/fingerprint"
	"github.com/agentpack/agentpack/internal/resume"
)

// manyFiles is more than a small fix touches, with its test and its docs.
const manyFiles = 5

// maxOwed keeps the counters small after a sweeping change. Far fewer decide a verdict.
const maxOwed = 100

const stopOpening = "before you stop, record the handoff"

// debt is the work of this session that no handoff covers yet. What was there
// before, and what a person does between turns, is not the agent's.
type debt struct {
	// Since, Head and Card are the tree, the commit and STATE.md when the turn began.
	Since, Head string
	Card        hash
	// Called and Acted mean that the turn has had a call, and one that did not just read.
	Called, Acted bool

	Files   map[hash]bool // true for one that was committed
	Settled recent        // trees that were handed off, or for which a stop was blocked
}

func (g *guard) beginTurn() {
	// A turn that was interrupted never stopped, so its work is carried into this one.
	if g.project.Config.Handoff && !g.Owed.Acted && g.look() {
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
	wroteCard := g.action.handsOff || slices.ContainsFunc(g.action.writes, func(w Write) bool {
		name, err := g.project.Rel(w.Path)
		return err == nil && !w.Removes && g.is(name, g.project.StatePath())
	})
	if wroteCard && g.cardHash() != g.Owed.Card && g.look() {
		g.settle()
	}
	g.Owed.Called, g.Owed.Acted = true, g.Owed.Acted || !g.action.readOnly
}

func (g *guard) settle() {
	g.Owed.Files, g.ReminderDue = nil, false
	g.Owed.Settled.add(hash(g.snapshot.Work))
	g.startCounting()
}

// onStop asks once for the handoff that this turn's work calls for.
func (g *guard) onStop() Verdict {
	d := &g.Owed
	readOnly := d.Called && !d.Acted || d.Since == "" && !d.Acted
	if !g.project.Config.Handoff || readOnly || !g.look() {
		return Verdict{}
	}
	cardChanged := d.Since != "" && d.Card != g.cardHash()
	worked := g.addTurnsWork()
	g.startCounting()
	if !worked || g.event.Continued || slices.Contains(d.Settled, hash(g.snapshot.Work)) {
		return Verdict{}
	}
	what := g.unrecorded(cardChanged)
	if what == "" {
		return Verdict{}
	}
	d.Settled.add(hash(g.snapshot.Work))
	return refuse(fmt.Sprintf("%s: you have %s, and %s does not say so. Run %s, or update that file by hand. If this is the wrong moment, say why and stop; this will not be asked again for the same files.",
		stopOpening, what, shown(g.project.StatePath()), handoffCommand))
}

// addTurnsWork adds what the turn changed or committed, and reports whether there is any.
func (g *guard) addTurnsWork() (worked bool) {
	d, snapshot := &g.Owed, g.snapshot
	if d.Files == nil {
		d.Files = map[hash]bool{}
	}
	add := func(name string, committed bool) {
		if worked = true; len(d.Files) < maxOwed {
			d.Files[hashOf(name)] = d.Files[hashOf(name)] || committed
		}
	}
	for _, name := range g.committedWork() {
		add(name, true)
	}
	// A checkout or a pull changes files too, but leaves none uncommitted.
	changes := snapshot.Uncommitted()
	if since, ok := fingerprint.ParseRecord(d.Since); ok {
		changes = both(changes, snapshot.Compare(since, nil, func() string { return d.Head }).Changes)
	}
	for _, change := range changes {
		if g.project.IsWork(g.project.Config, change.Path) {
			add(change.Path, false)
		}
	}
	return worked
}

func both(some, others []fingerprint.Change) []fingerprint.Change {
	paths := fingerprint.Paths(others)
	return slices.DeleteFunc(some, func(c fingerprint.Change) bool {
		_, found := slices.BinarySearch(paths, c.Path)
		return !found
	})
}

// committedWork lists the work files in the commits that this turn made.
func (g *guard) committedWork() []string {
	d, head := &g.Owed, g.snapshot.Status.Head
	if head == d.Head || d.Since == "" && d.Head == "" {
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

// unrecorded words the owed work that the card still lacks, if it calls for a handoff.
func (g *guard) unrecorded(cardChanged bool) string {
	d := &g.Owed
	if describe(d.Files) == "" {
		return ""
	}
	// A handoff may have been made out of the hooks' sight, as from another terminal.
	// A card with a fingerprint tells what it covers; any other is taken at its word.
	if c := g.card(); c != nil && card.ReadFacts(c).HasWork {
		report, err := resume.Verify(g.project)
		if g.failed(err) {
			return ""
		}
		uncovered := map[hash]bool{}
		for _, change := range slices.Concat(report.Changed, report.Missing) {
			if committed, owed := d.Files[hashOf(change.Path)]; owed {
				uncovered[hashOf(change.Path)] = committed
			}
		}
		d.Files = uncovered
	} else if cardChanged {
		g.settle()
	}
	return describe(d.Files)
}

func describe(owed map[hash]bool) string {
	for _, committed := range owed {
		if committed {
			return "committed work"
		}
	}
	if len(owed) >= maxOwed {
		return "changed many files"
	}
	if len(owed) >= manyFiles {
		return "changed " + display.Count(len(owed), "file")
	}
	return ""
}
