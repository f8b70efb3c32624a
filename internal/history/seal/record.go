package seal

import (
	"maps"
	"slices"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
)

// record follows a whole log from step to step. Decisions are known by their index.
type record struct {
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

func newRecord() *record { return &record{byKey: map[string]int{}, copies: map[string]int{}} }

func (r *record) clone() *record {
	return &record{
		slices.Clone(r.decisions), maps.Clone(r.byKey), maps.Clone(r.copies),
		slices.Clone(r.rewritten), slices.Clone(r.amendments), r.steps,
	}
}

func (r *record) newStep(commit *history.Commit) *step {
	r.steps++
	return &step{number: r.steps, commit: commit}
}

// difference is the entries that went and came between two versions. An edited entry is in both lists.
type difference struct{ removed, added []*entry }

// advance takes one step, and reports whether that revised or removed any decision.
func (r *record) advance(diff difference, at *step) (revisedAny bool) {
	gone, fresh := r.count(diff, at)
	revisedAny = len(gone) > 0
	gone, fresh = r.takeBack(gone, fresh, at)

	// A decision whose removal is still a rewrite may come back in other words.
	candidates := slices.Clone(gone)
	for _, i := range r.rewritten {
		if r.decisions[i].present() == nil {
			candidates = append(candidates, i)
		}
	}
	revisions := pairUp(len(candidates), len(fresh), func(i, j int) float64 {
		score := kinship(r.decisions[candidates[i]].before(nil).entry, fresh[j])
		if i >= len(gone) && score < sameName {
			return 0
		}
		return score
	})
	for i, index := range candidates {
		if j, ok := revisions[i]; ok {
			r.revise(index, fresh[j], at)
			fresh[j] = nil
		} else if i < len(gone) {
			r.revise(index, nil, at)
		}
	}

	unspent := len(r.amendments)
	for _, e := range fresh {
		if e != nil && e.isSealable() {
			r.byKey[e.key], r.decisions = len(r.decisions), append(r.decisions, newDecision(e, at))
			for _, name := range e.amends {
				r.amendments = append(r.amendments, amendment{e, name})
			}
		}
	}
	if revisedAny || len(r.amendments) > unspent {
		r.excuse()
	}
	return revisedAny
}

// count returns the decisions whose last copy went, and the entries whose first copy came.
func (r *record) count(diff difference, at *step) (gone []int, fresh []*entry) {
	for _, e := range diff.added {
		if r.copies[e.key]++; r.copies[e.key] == 1 {
			fresh = append(fresh, e)
		} else if i, isSealed := r.holder(e); isSealed && at.commit != nil && r.decisions[i].present() != e {
			// It has a new status, formatting or file, which restoring it later should keep.
			r.decisions[i].wordings = append(slices.Clip(r.decisions[i].wordings), wording{e, at})
		}
	}
	for _, e := range diff.removed {
		r.copies[e.key]--
		if i, isSealed := r.holder(e); isSealed && r.copies[e.key] == 0 {
			gone = append(gone, i)
		}
	}
	return gone, fresh
}

// holder returns the decision that now reads as e does.
func (r *record) holder(e *entry) (int, bool) {
	i, isKnown := r.byKey[e.key]
	return i, isKnown && r.decisions[i].present() != nil && r.decisions[i].present().saysTheSame(e)
}

// takeBack gives each decision the fresh entry that is one of its earlier wordings, and returns what is left.
func (r *record) takeBack(gone []int, fresh []*entry, at *step) (stillGone []int, stillFresh []*entry) {
	restored := map[int]bool{}
	for _, e := range fresh {
		i, isKnown := r.byKey[e.key]
		if !isKnown || restored[i] {
			stillFresh = append(stillFresh, e)
			continue
		}
		if present := r.decisions[i].present(); present != nil && r.copies[present.key] > 0 {
			// Both wordings are in the log, so one of them is a new entry: the later one, if it was a rewrite.
			if !slices.Contains(r.rewritten, i) {
				stillFresh = append(stillFresh, e)
				continue
			}
			stillFresh = append(stillFresh, present)
		}
		r.revise(i, e, at)
		restored[i] = true
	}
	return slices.DeleteFunc(gone, func(i int) bool { return restored[i] }), stillFresh
}

func (r *record) revise(i int, e *entry, at *step) {
	if e != nil {
		r.byKey[e.key] = i
	}
	r.set(i, r.decisions[i].revised(e, at))
}

func (r *record) set(i int, d decision) {
	r.decisions[i] = d
	at, isListed := slices.BinarySearch(r.rewritten, i)
	if hasRewrites := len(d.rewrites()) > 0; hasRewrites && !isListed {
		r.rewritten = slices.Insert(r.rewritten, at, i)
	} else if !hasRewrites && isListed {
		r.rewritten = slices.Delete(r.rewritten, at, at+1)
	}
}

// excuse lets each Amends line excuse the latest rewrite of the decision that it names.
func (r *record) excuse() {
	if len(r.rewritten) == 0 || len(r.amendments) == 0 {
		return
	}
	catalog, owners := r.catalog()
	r.amendments = slices.DeleteFunc(r.amendments, func(a amendment) bool {
		var named []int
		for _, e := range catalog.Find(a.name, a.from.Entry) {
			named = append(named, owners[e])
		}
		for _, i := range r.rewritten { // a table's heading names each of its rows
			if r.decisions[i].before(nil).Section == a.name {
				named = append(named, i)
			}
		}
		for _, i := range named {
			if d, rewrites := r.decisions[i], r.decisions[i].rewrites(); len(rewrites) > 0 {
				d.excused = append(slices.Clip(d.excused), rewrites[len(rewrites)-1])
				r.set(i, d)
				return true
			}
		}
		return false
	})
}

// catalog holds each decision under every name that it has had, and says whose each entry is.
func (r *record) catalog() (*pack.Catalog, map[*pack.Entry]int) {
	var entries []*pack.Entry
	owners := map[*pack.Entry]int{}
	for i, d := range r.decisions {
		names := map[string]bool{}
		for _, w := range slices.Backward(d.wordings) {
			if w.entry != nil && !names[w.Name()] {
				entries, owners[w.Entry], names[w.Name()] = append(entries, w.Entry), i, true
			}
		}
	}
	return pack.NewCatalog(entries), owners
}
