package guard

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
)

// This file answers one question: which files has this session changed since the
// last handoff? history knows what changed since the card, but not who changed it,
// and an agent must not be blamed for a person's edits. So the repository is noted
// at each turn's start, and only what differs from that at its end is the session's:
//
//	a person has edited a.go
//	Prompt    a.go is noted as it is
//	          the agent edits b.go, and commits c.go
//	Stop      the session has changed b.go and c.go
//	          a person commits d.go
//	Prompt    a new start; the list is still b.go and c.go
//	          the agent hands off: the list is empty

// turnStart is the repository when the turn began. A handoff counts as a new beginning.
type turnStart struct {
	Known bool // false if no hook saw the turn begin
	Head  string
	Card  hash
	// Called means that a call has ended since, and Acted one that did more than read.
	Called, Acted bool
}

// changes is the part of a session that grows with the tree. Files are known by the hash of their path.
type changes struct {
	AtTurnStart map[hash]hash // the stamp of each file that was uncommitted
	Files       map[hash]bool // changed by the session; true once committed
	StoppedAt   recent        // the trees for which a stop was blocked
}

// withChanges reads the tree, and then lets use edit the session's changes.
func (g *guard) withChanges(use func(*changes)) {
	if g.project.HasPack() && g.readTree() {
		g.failed(update(changesFile(g.project.Git, g.event), use))
	}
}

func (g *guard) beginTurn() { g.withChanges(g.markTurnStart) }

func (g *guard) markTurnStart(c *changes) {
	g.TurnStart = turnStart{Known: true, Head: g.snapshot.Status.Head, Card: g.cardHash()}
	c.AtTurnStart = map[hash]hash{}
	for _, change := range g.snapshot.Uncommitted() {
		c.AtTurnStart[hashOf(change.Path)] = g.stamp(change.Path)
	}
}

// stamp changes whenever a file is written or removed.
func (g *guard) stamp(name string) hash {
	info, err := os.Lstat(g.project.Abs(name))
	if err != nil {
		return hashOf("absent")
	}
	return hashOf(fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Mode()))
}

func (g *guard) cardHash() hash {
	if card := g.card(); card != nil {
		return hashOf(card.Doc.Text)
	}
	return 0
}

// noteCall notes that the agent has made a call, and whether that was a handoff.
func (g *guard) noteCall() {
	writesCard := func(w Write) bool { return !w.Removes && isCard(g.project, w.name) }
	mayHandOff := g.action.handsOff || slices.ContainsFunc(g.action.writes, writesCard)
	if mayHandOff && g.cardHash() != g.TurnStart.Card {
		g.ReminderDue = false
		g.withChanges(func(c *changes) {
			c.Files = nil
			g.markTurnStart(c)
		})
	}
	g.TurnStart.Called, g.TurnStart.Acted = true, g.TurnStart.Acted || !g.action.readOnly
}

// onlyRead reports whether the agent is known to have changed nothing since the turn began.
// If no hook reports calls, as when a user has approved only some, the tree alone decides.
func (g *guard) onlyRead() bool {
	start := g.TurnStart
	hearsCalls := start.Called || g.Calls > 0 && g.Prompts > 0
	treeDecides := start.Known && !hearsCalls
	return !start.Acted && !treeDecides
}

// endTurn adds the turn's files to the session's, and reports whether there were any.
func (g *guard) endTurn(c *changes) (worked bool) {
	if c.Files == nil {
		c.Files = map[hash]bool{}
	}
	add := func(name string, committed bool) {
		file := hashOf(name)
		wasCommitted, isListed := c.Files[file]
		if c.AtTurnStart[file] != g.stamp(name) || committed && isListed {
			c.Files[file], worked = committed || wasCommitted, true
		}
	}
	for _, name := range g.committedWork() {
		add(name, true)
	}
	for _, change := range g.snapshot.Uncommitted() {
		add(change.Path, false)
	}
	cardChanged := g.TurnStart.Known && g.TurnStart.Card != g.cardHash() // by a write that no hook saw
	if len(c.Files) > 0 {
		g.dropCovered(c, cardChanged)
	}
	g.markTurnStart(c)
	return worked
}

// committedWork lists the work in the commits made here since the turn began. A
// checkout or a pull moves HEAD too, but the reflog tells them apart.
func (g *guard) committedWork() []string {
	headIsKnown := g.TurnStart.Known || g.TurnStart.Head != "" // see noteCommit
	if !headIsKnown || g.snapshot.Status.Head == g.TurnStart.Head {
		return nil
	}
	moves, err := g.project.Git.HeadMoves()
	if g.failed(err) {
		return nil
	}
	var commits []string
	for _, move := range moves {
		if move.Commit == g.TurnStart.Head {
			break
		}
		if move.Committed {
			commits = append(commits, move.Commit)
		}
	}
	names, err := g.project.Git.FilesChangedBy(commits)
	g.failed(err)
	return slices.DeleteFunc(names, func(name string) bool { return !g.project.IsWork(g.project.Config, name) })
}

// dropCovered takes the files that the card covers off the list. A card without a
// fingerprint cannot show which those are, so a change to it covers them all.
func (g *guard) dropCovered(c *changes, cardChanged bool) {
	card := g.card()
	if card == nil {
		return
	}
	switch ofBranch := g.project.Config.Team && card.Doc.Path != g.project.StatePath(); {
	case ofBranch && card.Status().Ended():
		clear(c.Files) // a team's review fix needs no card
	case pack.ReadFacts(card).HasWork:
		since, err := history.SinceCard(g.project, card, g.snapshot)
		if g.failed(err) {
			return
		}
		uncovered := map[hash]bool{}
		for _, name := range fingerprint.Paths(slices.Concat(since.Changed, since.Missing, since.Documents)) {
			uncovered[hashOf(name)] = true
		}
		maps.DeleteFunc(c.Files, func(file hash, _ bool) bool { return !uncovered[file] })
	case cardChanged:
		clear(c.Files)
	}
}
