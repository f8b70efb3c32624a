package history

import (
	"maps"
	"slices"

	"github.com/agentpack/agentpack/internal/pack"
)

// seal is one decision that must stay.
type seal struct {
	// wordings are the texts that satisfy it: as sealed, then as amended.
	wordings []*entry
	sealedIn *Commit
	retired  bool // its removal was amended

	broken   bool
	brokenIn *Commit // nil for the working tree
	// standIn is the text that came when the sealed one went. It is not sealed itself.
	standIn *entry
}

func (s *seal) latest() *entry { return s.wordings[len(s.wordings)-1] }

// amendment is an Amends line that has not yet paid for a change.
type amendment struct {
	from *entry
	name string
}

// ledger follows a log from version to version. Seals are known by their index,
// which keeps a copy cheap.
type ledger struct {
	entries    []*entry       // of the last version
	present    map[string]int // how often that has each wording; zero for one that is gone
	seals      []seal
	sealOf     map[string]int // by wording
	broken     []int
	amendments []amendment
}

func newLedger() *ledger { return &ledger{present: map[string]int{}, sealOf: map[string]int{}} }

func (l *ledger) clone() *ledger {
	return &ledger{l.entries, maps.Clone(l.present), slices.Clone(l.seals), maps.Clone(l.sealOf), slices.Clone(l.broken), slices.Clone(l.amendments)}
}

func (l *ledger) has(e *entry) bool { return e != nil && l.present[e.says] > 0 }

// advance moves on to the version in c, which is nil for the working tree.
func (l *ledger) advance(version logVersion, c *Commit) {
	if version.unreadable {
		return
	}
	gone, fresh := l.turnTo(version.entries)
	l.broken = slices.DeleteFunc(l.broken, func(i int) bool {
		if s := &l.seals[i]; slices.ContainsFunc(s.wordings, l.has) {
			s.broken, s.standIn = false, nil
		}
		return !l.seals[i].broken
	})
	var vacant []int // the seals that lost their text, or its stand-in, in this step
	for _, i := range l.broken {
		if s := &l.seals[i]; s.standIn != nil && !l.has(s.standIn) {
			s.standIn, vacant = nil, append(vacant, i)
		}
	}
	for _, e := range gone {
		if i, ok := l.sealOf[e.says]; ok && !l.seals[i].broken && !l.seals[i].retired && !slices.ContainsFunc(l.seals[i].wordings, l.has) {
			l.seals[i].broken, l.seals[i].brokenIn = true, c
			l.broken, vacant = append(l.broken, i), append(vacant, i)
		}
	}

	fresh = l.findStandIns(l.broken, fresh, isRevisionOf)
	fresh = l.findStandIns(vacant, fresh, func(e, _ *entry) bool { return len(amends(e)) == 0 && !e.Preamble })
	known := len(l.amendments)
	for _, e := range fresh {
		if isSealable(e, version) {
			l.sealOf[e.says], l.seals = len(l.seals), append(l.seals, seal{wordings: []*entry{e}, sealedIn: c})
			l.amendments = append(l.amendments, amends(e)...)
		}
	}
	l.acceptGrowth()
	if len(vacant) > 0 || len(l.amendments) > known {
		l.spendAmendments()
	}
}

// turnTo returns the wordings that went, and those that came and were never sealed.
func (l *ledger) turnTo(entries []*entry) (gone, fresh []*entry) {
	before, after := l.entries, entries
	l.entries = entries
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	for _, e := range after {
		if l.present[e.says]++; l.present[e.says] > 1 {
			continue
		}
		if i, sealed := l.sealOf[e.says]; sealed {
			l.seals[i].retired = false
		} else {
			fresh = append(fresh, e)
		}
	}
	for _, e := range before {
		if l.present[e.says]--; l.present[e.says] == 0 {
			gone = append(gone, e)
		}
	}
	return gone, fresh
}

// findStandIns gives each of the seals the first fresh entry that fits, and returns the others.
func (l *ledger) findStandIns(seals []int, fresh []*entry, fits func(e, sealed *entry) bool) []*entry {
	for _, i := range seals {
		if s := &l.seals[i]; s.standIn == nil {
			if at := slices.IndexFunc(fresh, func(e *entry) bool { return fits(e, s.latest()) }); at >= 0 {
				s.standIn = fresh[at]
				fresh = slices.Delete(fresh, at, at+1)
			}
		}
	}
	return fresh
}

// acceptGrowth seals a topic section's longer text in place of its old one.
func (l *ledger) acceptGrowth() {
	l.broken = slices.DeleteFunc(l.broken, func(i int) bool {
		s := &l.seals[i]
		if s.standIn == nil || !hasGrownFrom(s.standIn, s.latest()) {
			return false
		}
		for _, old := range s.wordings {
			delete(l.sealOf, old.says)
		}
		s.wordings = nil
		l.accept(i)
		return true
	})
}

// accept mends a seal by taking what happened to it as the new truth.
func (l *ledger) accept(i int) {
	s := &l.seals[i]
	if s.retired = s.standIn == nil; !s.retired {
		s.wordings, l.sealOf[s.standIn.says] = append(slices.Clip(s.wordings), s.standIn), i
	}
	s.broken, s.standIn = false, nil
}

// spendAmendments lets each Amends line mend one broken seal that it names.
func (l *ledger) spendAmendments() {
	if len(l.broken) == 0 || len(l.amendments) == 0 {
		return
	}
	var entries []*pack.Entry
	owners := map[*pack.Entry]int{}
	for i, s := range l.seals {
		for _, e := range append(slices.Clip(s.wordings), s.standIn) {
			if e != nil {
				entries, owners[e.Entry] = append(entries, e.Entry), i
			}
		}
	}
	catalog := pack.NewCatalog(entries)
	l.amendments = slices.DeleteFunc(l.amendments, func(a amendment) bool {
		for _, named := range catalog.Find(a.name, a.from.Entry) {
			if i := owners[named]; l.seals[i].broken {
				l.mend(i)
				return true
			}
		}
		return false
	})
	l.broken = slices.DeleteFunc(l.broken, func(i int) bool { return !l.seals[i].broken })
}

// mend spends an amendment. A stand-in that is no revision is a decision of its
// own, and the amended one was removed.
func (l *ledger) mend(i int) {
	if other := l.seals[i].standIn; other != nil && !isRevisionOf(other, l.seals[i].latest()) {
		l.seals[i].standIn = nil
		l.sealOf[other.says], l.seals = len(l.seals), append(l.seals, seal{wordings: []*entry{other}, sealedIn: l.seals[i].brokenIn})
	}
	l.accept(i)
}
