package seal

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/agentpack/agentpack/internal/history"
)

// rebaseGap is the most that separates two commits of one rebase. Git takes a
// fraction of a second for each, and dates are in whole seconds.
const rebaseGap = 2 * time.Second

// replay takes the state along the base's first parents. A branch lands as one step,
// whether by a merge, a squash or a rebase, so it is free to revise its own entries.
func (l *Log) replay(v *versions) {
	base := l.Base
	line := base.Line
	if len(base.Dropped) > 0 { // what was pushed counts, and what replaced it is held against it
		line = append(base.Dropped[0].FirstParents(), base.MergeBase)
	}
	line = l.afterAdoption(v, line)
	steps := stepsOf(line)
	v.readAhead(steps)

	l.state = newLogState()
	files := filesOfLog{}
	var previous *history.Commit
	for _, commits := range steps {
		c := commits[len(commits)-1]
		var sides []*history.Commit
		if previous != nil && c.IsMerge() {
			sides = c.Parents[1:]
		}
		replacesPushed := previous != nil && c == base.MergeBase && len(base.Dropped) > 0
		if replacesPushed {
			sides = base.Dropped[1:]
		}
		var losses []loss
		for _, side := range sides {
			losses = append(losses, l.state.lossInMerge(v, previous, side, c))
		}
		diff := files.update(v, previous, c)
		at, changed := l.state.advanceWith(losses, diff, c)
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
