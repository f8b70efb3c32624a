package fingerprint

import (
	"maps"
	"slices"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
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

// Diff names the files that changed since the record was made. names are paths that
// the card mentions: a record holds none, so a file that has since vanished can be
// named only from there. The commit fallback stands in for an anchor that is not here.
func (s *Snapshot) Diff(r Record, names []string, fallback string) Difference {
	if s = s.Like(r); r.all == s.All {
		return Difference{Exact: true}
	}
	best, found := s.diffFrom(r.anchor, r, names)
	if best.Exact {
		return best
	}
	if other, _ := s.diffFrom(fallback, r, names); other.Exact || !found {
		return other
	}
	return best
}

// Like returns the snapshot as the release that wrote the record would take it.
func (s *Snapshot) Like(r Record) *Snapshot {
	if r.ignoresModes && !s.ignoresModes {
		return s.WithoutModes()
	}
	return s
}

// diffFrom rebuilds the recorded state: the commit's files, with the record laid
// over them. It reports false if the commit cannot be read, as in a shallow clone.
func (s *Snapshot) diffFrom(commit string, r Record, names []string) (Difference, bool) {
	if commit != "" && s.Status.Head == "" {
		return Difference{}, false
	}
	atCommit, err := s.at(commit)
	if err != nil {
		return Difference{}, false
	}
	recorded := maps.Clone(atCommit)
	unnamed := s.applyMarks(r, recorded, names)
	if len(r.buckets) > 0 {
		s.applyBuckets(r, recorded, names)
	}

	sum := s.All
	for name, then := range recorded {
		sum += markOf(name, then).weight() - markOf(name, s.content(name)).weight()
	}
	for _, m := range unnamed {
		sum += m.weight()
	}
	changes := s.changesFrom(recorded)
	for i, change := range changes {
		then, differs := atCommit[change.Path]
		isAsAtCommit := !differs || then == s.content(change.Path)
		// A fallback commit may be newer than the card, so only a file that is gone counts as undone.
		changes[i].Undone = isAsAtCommit && (commit == r.anchor || change.Kind == Deleted)
	}
	return Difference{Changes: changes, Unnamed: len(unnamed), Exact: sum == r.all}, true
}

// applyMarks sets each marked file in recorded, and returns the marks of files
// that existed and that no known path fits.
func (s *Snapshot) applyMarks(r Record, recorded earlierState, names []string) []mark {
	left := r.marksByKey()
	try := func(name string, _ content) bool {
		if m, ok := left[keyOf(name)]; ok {
			recorded[name] = m.content()
			delete(left, m.key())
		}
		return len(left) > 0
	}
	for _, name := range append(slices.Sorted(maps.Keys(recorded)), names...) {
		try(name, absent)
	}
	s.files(try)
	return slices.DeleteFunc(slices.Collect(maps.Values(left)), func(m mark) bool { return m.content() == absent })
}

// applyBuckets narrows the guess that a commit gives: no file has changed in a
// bucket whose sum is as recorded. In the others, a named file that is gone has.
func (s *Snapshot) applyBuckets(r Record, recorded earlierState, names []string) {
	for _, name := range names {
		if _, listed := recorded[name]; !listed && s.content(name) == absent {
			recorded[name] = unknown
		}
	}
	now := s.buckets(len(r.buckets))
	maps.DeleteFunc(recorded, func(name string, _ content) bool {
		i := bucketOf(name, len(now))
		return now[i] == r.buckets[i]
	})
}

// DiffCommit is Diff for a commit, given only its changes since the anchor, which spares
// listing its files. It reports false if those are not enough: a marked file is not among them.
func DiffCommit(p *project.Project, r Record, sinceAnchor []git.Change) (Difference, bool) {
	counted, left := scopeOf(p), r.marksByKey()
	difference := Difference{Exact: true}
	for _, change := range sinceAnchor {
		then := versionOf(change.Old, change.OldMode).value(r.ignoresModes)
		now := versionOf(change.New, change.Mode).value(r.ignoresModes)
		if m, marked := left[keyOf(change.Path)]; marked {
			then = m.content()
			delete(left, m.key())
		}
		if then != now && counted.Covers(change.Path) {
			difference.Changes = append(difference.Changes, Change{Path: change.Path, Kind: kindOf(then, now)})
		}
	}
	return difference, len(left) == 0 && len(r.buckets) == 0
}
