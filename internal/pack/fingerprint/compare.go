package fingerprint

import (
	"maps"
	"slices"
)

// Difference is how a snapshot differs from the one that a record describes.
type Difference struct {
	Changes []Change // by path; documents and settings too
	// Unnamed counts recorded files that are gone and whose names are known nowhere.
	Unnamed int
	// Exact means that undoing Changes would give the recorded sum. Otherwise
	// they are the best that the commits at hand allow.
	Exact bool
}

// Compare names the files that changed since the record was made. names are
// paths that the card mentions: a record holds none, so a file that has since
// vanished can be named only from there. If the record's own commit is not
// here, or is not enough, it is tried against the commit that fallback returns.
func (s *Snapshot) Compare(r Record, names []string, fallback func() string) Difference {
	if r.all == s.All {
		return Difference{Exact: true}
	}
	best, found := s.compareAt(r.anchor, r, names)
	if best.Exact {
		return best
	}
	other, _ := s.compareAt(fallback(), r, names)
	if other.Exact {
		return other
	}
	if !found {
		best = other
	}
	// The whole sum is one bucket, which needs no commit to name a single change.
	if alone := s.solveBuckets([]Sum{r.all}, nil, names); s.sumWith(alone) == r.all {
		return Difference{Changes: s.changesFrom(alone), Exact: true}
	}
	return best
}

// compareAt rebuilds the recorded state: the commit's files, with the record laid
// over them. It reports false if the commit cannot be read, as in a shallow clone.
func (s *Snapshot) compareAt(commit string, r Record, names []string) (Difference, bool) {
	if commit != "" && s.Status.Head == "" {
		return Difference{}, false
	}
	anchor, err := s.at(commit)
	if err != nil {
		return Difference{}, false
	}
	before := maps.Clone(anchor)
	var unnamed []mark
	if len(r.buckets) > 0 {
		before = s.solveBuckets(r.buckets, anchor, names)
	} else {
		unnamed = s.applyMarks(r.marks, before, names)
	}

	sum := s.sumWith(before)
	for _, m := range unnamed {
		sum += m.weight()
	}
	changes := s.changesFrom(before)
	for i, change := range changes {
		atAnchor, differs := anchor[change.Path]
		// A fallback commit may be newer than the card, so only a file that is gone counts as undone.
		changes[i].Undone = (commit == r.anchor || change.Kind == Deleted) && (!differs || atAnchor == s.content(change.Path))
	}
	return Difference{Changes: changes, Unnamed: len(unnamed), Exact: sum == r.all}, true
}

// sumWith is what All would be in an earlier state.
func (s *Snapshot) sumWith(before overlay) Sum {
	sum := s.All
	for name, then := range before {
		key := keyOf(name)
		sum += markOf(key, then).weight() - markOf(key, s.content(name)).weight()
	}
	return sum
}

// applyMarks sets each marked file in before, and returns the marks of files
// that existed and that no known path fits.
func (s *Snapshot) applyMarks(marks []mark, before overlay, names []string) []mark {
	left := map[pathKey]mark{}
	for _, m := range marks {
		left[m.key()] = m
	}
	for name := range s.candidates(before, names) {
		if len(left) == 0 {
			break
		}
		if m, ok := left[keyOf(name)]; ok {
			before[name] = m.content()
			delete(left, m.key())
		}
	}
	return slices.DeleteFunc(slices.Collect(maps.Values(left)), func(m mark) bool { return m.content() == absent })
}

// solveBuckets finds the earlier state from the recorded sums. A bucket's gap is its
// recorded sum less its present one. If just one of its files changed, the gap plus
// that file's present weight is its old weight, and undoing the scatter gives a mark
// with that file's own key. For a bucket with several changes, the best guess is the
// anchor commit, plus the files that the card names and the tree lacks.
func (s *Snapshot) solveBuckets(recorded []Sum, anchor overlay, names []string) overlay {
	gaps := s.buckets(len(recorded))
	for i := range gaps {
		gaps[i] = recorded[i] - gaps[i]
	}
	before := overlay{}
	for name := range s.candidates(anchor, names) {
		key := keyOf(name)
		if gap := &gaps[key.bucket(len(gaps))]; *gap != 0 {
			if then := markWeighing(*gap + markOf(key, s.content(name)).weight()); then == 0 || then.key() == key {
				before[name], *gap = then.content(), 0
			}
		}
	}
	unsolved := func(name string) bool { return gaps[keyOf(name).bucket(len(gaps))] != 0 }
	for _, name := range names {
		if unsolved(name) && s.content(name) == absent {
			before[name] = unknown
		}
	}
	for name, then := range anchor {
		if unsolved(name) {
			before[name] = then
		}
	}
	return before
}

// candidates yields every path that a record may speak of, the likeliest first.
func (s *Snapshot) candidates(differing overlay, names []string) func(func(string) bool) {
	likely := slices.Concat(slices.Sorted(maps.Keys(differing)), names)
	return func(yield func(string) bool) {
		for _, name := range likely {
			if !yield(name) {
				return
			}
		}
		s.files(func(name string, _ content) bool { return yield(name) })
	}
}
