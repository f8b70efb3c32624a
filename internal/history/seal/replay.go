package seal

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
)

// rebaseGap is the most that separates two commits of one rebase. Git takes a
// fraction of a second for each, and dates are in whole seconds.
const rebaseGap = 2 * time.Second

// replay takes the record along the base's first parents. A branch lands as one step,
// whether by a merge, a squash or a rebase, so it is free to revise its own entries.
func (l *Log) replay(v *versions) {
	base := l.Base
	line := base.Line
	if len(base.Dropped) > 0 { // what was pushed counts, and HEAD is held against it
		line = append(base.Dropped[0].FirstParents(), l.Head)
	}
	line = l.afterAdoption(v, line)
	steps := stepsOf(line)
	v.readAhead(steps)

	l.record = newRecord()
	files := filesOfLog{}
	var previous *history.Commit
	for _, commits := range steps {
		c := commits[len(commits)-1]
		var sides []*history.Commit
		if previous != nil && c.IsMerge() {
			sides = c.Parents[1:]
		}
		replacesPushed := previous != nil && c == l.Head && len(base.Dropped) > 0
		if replacesPushed {
			sides = base.Dropped[1:]
		}
		diff := files.update(v, previous, c)
		at, changed := l.record.merge(v, diff, previous, c, sides)
		switch {
		case changed && replacesPushed:
			at.parts = v.partsInPlaceOf(previous)
		case changed && len(commits) > 1:
			at.parts = v.partsOf(commits)
		}
		if changed || len(diff.added) > 0 {
			l.lastChange = c
		}
		previous = c
	}

	l.atBase = files.entries()
	files.update(v, previous, l.Head)
	l.atHead, l.branch, l.known = files.entries(), v.partsOf(v.commitsSince(base.MergeBase)), v.knownEntries
}

// afterAdoption cuts the line at decisions.since, and notes if the clone cannot show all of the rest.
func (l *Log) afterAdoption(v *versions, line []*history.Commit) []*history.Commit {
	since := l.Settings.Decisions.Since
	start := v.Commits(since)
	forgiven := l.Ancestors(start...)
	for len(line) > 1 && forgiven.Has(line[1]) {
		line = line[1:]
	}
	isBeforePack := l.Horizon != "" && v.Resolve(since) != ""
	switch isUnknown := since != "" && len(start) == 0 && !isBeforePack; {
	case isUnknown && l.IsShallow():
		reason := fmt.Sprintf("decisions.since %q names no commit in this shallow clone", since)
		l.unavailable = &history.Unavailable{Reason: reason, Help: l.ShallowHelp}
	case isUnknown:
		l.unavailable = &history.Unavailable{
			Reason:   fmt.Sprintf("decisions.since %q names no commit in this history", since),
			Help:     "set it to a commit on the default branch; in CI, " + history.GitHubFullHistory,
			InConfig: true,
		}
	case line[0].Boundary && !slices.Contains(start, line[0]) && len(v.changedFiles(nil, line[0])) > 0:
		reason := "this shallow clone ends before the decision log began"
		l.unavailable = &history.Unavailable{Reason: reason, Help: l.ShallowHelp}
	}
	return line
}

// stepsOf groups the line's commits: each is a step, except that those of one rebase make one together.
func stepsOf(line []*history.Commit) [][]*history.Commit {
	var steps [][]*history.Commit
	for i, c := range line {
		if i > 1 && c.FirstParent() == line[i-1] && rebasedTogether(line[i-1], c) {
			steps[len(steps)-1] = append(steps[len(steps)-1], c)
		} else {
			steps = append(steps, []*history.Commit{c})
		}
	}
	return steps
}

// rebasedTogether reports whether one rebase made both commits: each was
// written before either was committed, and they were committed in one breath.
func rebasedTogether(parent, child *history.Commit) bool {
	gap := child.Committed.Sub(parent.Committed)
	writtenEarlier := parent.Authored.Before(parent.Committed) && child.Authored.Before(parent.Committed)
	return writtenEarlier && 0 <= gap && gap <= rebaseGap && !parent.IsMerge() && !child.IsMerge()
}

// filesOfLog holds the entries of each file of the log, as of one commit.
type filesOfLog map[string][]*entry

// update moves on to another commit. A file that cannot be read keeps its entries, so repairing it is no rewrite.
func (f filesOfLog) update(v *versions, from, to *history.Commit) (diff difference) {
	for _, file := range v.changedFiles(from, to) {
		if version := v.read(file.name, file.after); !version.unreadable {
			diff.add(f[file.name], version.entries)
			f[file.name] = version.entries
		}
	}
	return diff
}

func (f filesOfLog) entries() []*entry {
	var all []*entry
	for _, name := range slices.Sorted(maps.Keys(f)) {
		all = append(all, f[name]...)
	}
	return all
}

// merge is advance for a commit that may merge other branches, the sides. What a
// side added must reach the base too, although the base never held it.
func (r *record) merge(
	v *versions, diff difference, previous, c *history.Commit, sides []*history.Commit,
) (at *step, changed bool) {
	type lostBlocks struct {
		from   *entry
		blocks []pack.Statement
		since  *step
	}
	var shortened []lostBlocks
	for _, side := range sides {
		toMerge := v.between(side, c)
		missing := slices.DeleteFunc(toMerge.removed, func(e *entry) bool {
			_, wasOnBase := r.copies[e.key]
			return wasOnBase || !e.isSealable()
		})
		if len(missing) == 0 {
			continue
		}
		onSide, sideStep := v.between(v.fork(previous, side), side), r.newStep(side)
		var lost []*entry
		for _, e := range missing {
			isKin := func(other *entry) bool { return kinship(e, other) >= sameHeading }
			switch i := slices.IndexFunc(toMerge.added, isKin); {
			case !slices.ContainsFunc(onSide.added, e.saysTheSame):
			case i >= 0 && e.MayGrow(): // both may have added to one topic
				kept := toMerge.added[i]
				shortened = append(shortened, lostBlocks{kept, e.statementsNotIn(append(onSide.removed, kept)), sideStep})
			case !slices.ContainsFunc(onSide.removed, func(old *entry) bool { return kinship(old, e) > 0 }):
				lost = append(lost, e) // and not the side's rewrite of an older entry, which the merge may undo
			}
		}
		r.advance(difference{added: lost}, sideStep)
		diff.removed = append(diff.removed, lost...)
	}
	at = r.newStep(c)
	changed = r.advance(diff, at)
	for _, lost := range shortened {
		if i, isSealed := r.holder(lost.from); isSealed && len(lost.blocks) > 0 {
			d := r.decisions[i]
			for _, statement := range lost.blocks {
				d.blocks = append(slices.Clip(d.blocks), block{{statement, lost.since}, {since: at}})
			}
			r.set(i, d)
			r.excuse()
			changed = true
		}
	}
	return at, changed
}
