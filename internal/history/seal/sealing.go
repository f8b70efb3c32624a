package seal

import (
	"fmt"
	"slices"
	"time"

	"github.com/agentpack/agentpack/internal/history"
)

// replayGap is the most that separates two commits of one rebase. Git takes a
// fraction of a second for each, and dates are in whole seconds.
const replayGap = 2 * time.Second

// logHistory is what the commits say of DECISIONS.md.
type logHistory struct {
	ledger      *ledger // as of the merge base
	known       map[string]*entry
	lastChange  *history.Commit // the last step on the base that changed the log
	branch      []branchVersion
	unavailable *history.Unavailable
}

func (r reader) readLog(base *history.Base, since, shallowHelp string) *logHistory {
	log := &logHistory{ledger: newLedger()}
	line, found := r.since(base.Line, since)
	switch {
	case !found && r.IsShallow():
		log.unavailable = &history.Unavailable{Reason: fmt.Sprintf("decisions.since %q names no commit in this shallow clone", since), Help: shallowHelp}
	case !found:
		log.unavailable = &history.Unavailable{
			Reason:   fmt.Sprintf("decisions.since %q names no commit in this history", since),
			Help:     "set it to a commit on the default branch; in CI, " + history.GitHubFullHistory,
			InConfig: true,
		}
	case line[0].Boundary && len(r.LogBlobs(line[0])) > 0 && (since == "" || r.Resolve(since) != line[0].ID):
		log.unavailable = &history.Unavailable{Reason: "this shallow clone ends before the decision log began", Help: shallowHelp}
	}

	steps := r.steps(line)
	log.branch = r.branchVersions(base)
	var needed []*history.Commit
	for i, c := range steps {
		if i > 0 && c.IsMerge() {
			needed = append(needed, c.Parents[1:]...)
		}
		needed = append(needed, c)
	}
	for _, version := range slices.Backward(log.branch) {
		needed = append(needed, version.commit)
	}
	versions := r.readVersions(needed)
	log.known = versions.byText
	r.replay(log, steps, versions)
	for i := range log.branch {
		log.branch[i].entries = versions.at(log.branch[i].commit).entries
	}
	return log
}

// since cuts the line at the last commit that the revision reaches. If it names
// no commit of HEAD's history or the base's, the line stays whole.
func (r reader) since(line []*history.Commit, revision string) (rest []*history.Commit, found bool) {
	if revision == "" {
		return line, true
	}
	start := r.Commits(revision)
	if len(start) == 0 {
		return line, r.Horizon != "" && r.Resolve(revision) != "" // it lies before the pack began
	}
	forgiven := r.Ancestors(start...)
	for len(line) > 1 && forgiven.Has(line[1]) {
		line = line[1:]
	}
	return line, true
}

// steps returns the commits of the line that can seal or break an entry.
func (r reader) steps(line []*history.Commit) []*history.Commit {
	var steps []*history.Commit
	changed := false
	for i, c := range line {
		changed = changed || i == 0 || len(c.Changes) > 0 || c.IsMerge() || c.FirstParent() != line[i-1]
		if changed && (i == 0 || i == len(line)-1 || !replayedTogether(c, line[i+1])) {
			steps, changed = append(steps, c), false
		}
	}
	return steps
}

// replayedTogether reports whether one rebase made both commits: each was
// written before either was committed, and they were committed in one breath.
func replayedTogether(parent, child *history.Commit) bool {
	gap := child.Committed.Sub(parent.Committed)
	return !parent.IsMerge() && !child.IsMerge() && 0 <= gap && gap <= replayGap &&
		parent.Authored.Before(parent.Committed) && child.Authored.Before(parent.Committed)
}

func (r reader) replay(log *logHistory, steps []*history.Commit, versions *logVersions) {
	var previous []string
	for i, c := range steps {
		blobs, version := r.LogBlobs(c), versions.at(c)
		var lost []*entry
		if i > 0 && c.IsMerge() && !version.unreadable {
			for _, side := range c.Parents[1:] {
				lost = append(lost, r.lostInMerge(log.ledger, c, side, versions)...)
			}
		}
		if len(lost) > 0 {
			log.ledger.advance(logVersion{entries: slices.Concat(log.ledger.entries, lost)}, c.Parents[1])
		}
		if len(lost) > 0 || !slices.Equal(blobs, previous) {
			log.ledger.advance(version, c)
			previous, log.lastChange = blobs, c
		}
	}
}

// lostInMerge returns the entries that a merged branch added and the merge did not keep.
func (r reader) lostInMerge(l *ledger, merge, side *history.Commit, versions *logVersions) []*entry {
	if !versions.isNewIn(side) {
		return nil
	}
	brought, kept := versions.at(side), versions.at(merge)
	lost := slices.DeleteFunc(slices.Clone(brought.entries), func(e *entry) bool {
		_, seen := l.present[e.says]
		return seen || holds(kept.entries, e) || !isSealable(e, brought)
	})
	if len(lost) == 0 {
		return nil
	}
	ours, theirs := r.Ancestors(merge.FirstParent()), r.Ancestors(side)
	fork := r.Newest(func(c *history.Commit) bool { return ours.Has(c) && theirs.Has(c) })
	if fork == nil {
		return lost
	}
	// What the branch started with is not its own, and neither is its rewrite of that.
	inherited := versions.at(fork).entries
	return slices.DeleteFunc(lost, func(e *entry) bool {
		return slices.ContainsFunc(inherited, func(old *entry) bool {
			return old.says == e.says || isRevisionOf(e, old) && !slices.Contains(brought.entries, old)
		})
	})
}

func holds(entries []*entry, e *entry) bool {
	return slices.ContainsFunc(entries, func(other *entry) bool {
		return other.says == e.says || other.Title == e.Title && hasGrownFrom(other, e)
	})
}
