package seal

import (
	"maps"
	"slices"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
)

// logState follows a whole log from step to step. Decisions are known by their index.
type logState struct {
	decisions []decision
	byKey     map[string]int // the decision that has, or last had, each wording
	copies    map[string]int // how often the log now holds each wording; an archive may repeat one
	rewritten []int          // the decisions that have rewrites
	// amendments are the Amends lines that have not excused a change yet.
	amendments []amendment
	steps      int
}

type amendment struct {
	from *entry
	name string
}

func newLogState() *logState { return &logState{byKey: map[string]int{}, copies: map[string]int{}} }

func (s *logState) clone() *logState {
	return &logState{
		slices.Clone(s.decisions), maps.Clone(s.byKey), maps.Clone(s.copies),
		slices.Clone(s.rewritten), slices.Clone(s.amendments), s.steps,
	}
}

func (s *logState) newStep(commit *history.Commit) *step {
	s.steps++
	return &step{number: s.steps, commit: commit}
}

// advance takes one step, and reports whether that revised or removed any decision.
func (s *logState) advance(diff difference, at *step) (revisedAny bool) {
	gone, fresh := s.count(diff, at)
	revisedAny = len(gone) > 0
	gone, fresh = s.restoreWordings(gone, fresh, at)

	// A decision whose removal is still a rewrite may come back in other words.
	candidates := slices.Clone(gone)
	for _, i := range s.rewritten {
		if s.decisions[i].present() == nil {
			candidates = append(candidates, i)
		}
	}
	revisions := pairUp(len(candidates), len(fresh), func(i, j int) float64 {
		score := matchScore(s.decisions[candidates[i]].before(nil).entry, fresh[j])
		if i >= len(gone) && score < sameName {
			return 0
		}
		return score
	})
	for i, index := range candidates {
		if j, ok := revisions[i]; ok {
			s.revise(index, fresh[j], at)
			fresh[j] = nil
		} else if i < len(gone) {
			s.revise(index, nil, at)
		}
	}

	unspent := len(s.amendments)
	for _, e := range fresh {
		if e != nil && e.isSealable() {
			s.byKey[e.key], s.decisions = len(s.decisions), append(s.decisions, newDecision(e, at))
			for _, name := range e.amends {
				s.amendments = append(s.amendments, amendment{e, name})
			}
		}
	}
	if revisedAny || len(s.amendments) > unspent {
		s.excuse()
	}
	return revisedAny
}

// count returns the decisions whose last copy went, and the entries whose first copy came.
func (s *logState) count(diff difference, at *step) (gone []int, fresh []*entry) {
	for _, e := range diff.added {
		if s.copies[e.key]++; s.copies[e.key] == 1 {
			fresh = append(fresh, e)
		} else if i, isSealed := s.holder(e); isSealed && at.commit != nil && s.decisions[i].present() != e {
			// It has a new status, formatting or file, which restoring it later should keep.
			s.decisions[i].wordings = append(slices.Clip(s.decisions[i].wordings), wording{e, at})
		}
	}
	for _, e := range diff.removed {
		s.copies[e.key]--
		if i, isSealed := s.holder(e); isSealed && s.copies[e.key] == 0 {
			gone = append(gone, i)
		}
	}
	return gone, fresh
}

// holder returns the decision that now reads as e does.
func (s *logState) holder(e *entry) (int, bool) {
	i, isKnown := s.byKey[e.key]
	return i, isKnown && s.decisions[i].present() != nil && s.decisions[i].present().saysTheSame(e)
}

// restoreWordings gives each decision a fresh entry that is an earlier wording of it, and returns what is left.
func (s *logState) restoreWordings(gone []int, fresh []*entry, at *step) (stillGone []int, stillFresh []*entry) {
	restored := map[int]bool{}
	for _, e := range fresh {
		i, isKnown := s.byKey[e.key]
		if !isKnown || restored[i] {
			stillFresh = append(stillFresh, e)
			continue
		}
		if present := s.decisions[i].present(); present != nil && s.copies[present.key] > 0 {
			// Both wordings are in the log, so one of them is a new entry: the later one, if it was a rewrite.
			if !slices.Contains(s.rewritten, i) {
				stillFresh = append(stillFresh, e)
				continue
			}
			stillFresh = append(stillFresh, present)
		}
		s.revise(i, e, at)
		restored[i] = true
	}
	return slices.DeleteFunc(gone, func(i int) bool { return restored[i] }), stillFresh
}

func (s *logState) revise(i int, e *entry, at *step) {
	if e != nil {
		s.byKey[e.key] = i
	}
	s.set(i, s.decisions[i].revised(e, at))
}

func (s *logState) set(i int, d decision) {
	s.decisions[i] = d
	at, isListed := slices.BinarySearch(s.rewritten, i)
	if hasRewrites := len(d.rewrites()) > 0; hasRewrites && !isListed {
		s.rewritten = slices.Insert(s.rewritten, at, i)
	} else if !hasRewrites && isListed {
		s.rewritten = slices.Delete(s.rewritten, at, at+1)
	}
}

// excuse lets each Amends line excuse the latest rewrite of the decision that it names.
func (s *logState) excuse() {
	if len(s.rewritten) == 0 || len(s.amendments) == 0 {
		return
	}
	catalog, owners := s.catalog()
	s.amendments = slices.DeleteFunc(s.amendments, func(a amendment) bool {
		var named []int
		for _, e := range catalog.Find(a.name, a.from.Entry) {
			named = append(named, owners[e])
		}
		for _, i := range s.rewritten { // a table's heading names each of its rows
			if s.decisions[i].before(nil).Section == a.name {
				named = append(named, i)
			}
		}
		for _, i := range named {
			if d, rewrites := s.decisions[i], s.decisions[i].rewrites(); len(rewrites) > 0 {
				d.excused = append(slices.Clip(d.excused), rewrites[len(rewrites)-1])
				s.set(i, d)
				return true
			}
		}
		return false
	})
}

// catalog holds each decision under every name that it has had, and says whose each entry is.
func (s *logState) catalog() (*pack.Catalog, map[*pack.Entry]int) {
	var entries []*pack.Entry
	owners := map[*pack.Entry]int{}
	for i, d := range s.decisions {
		names := map[string]bool{}
		for _, w := range slices.Backward(d.wordings) {
			if w.entry != nil && !names[w.Name()] {
				entries, owners[w.Entry], names[w.Name()] = append(entries, w.Entry), i, true
			}
		}
	}
	return pack.NewCatalog(entries), owners
}
