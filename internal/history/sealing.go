package history

import (
	"fmt"
	"slices"
	"time"
)

// replayGap is the most that separates two commits of one rebase. Git takes a
// fraction of a second for each, and dates are in whole seconds.
const replayGap = 2 * time.Second

// logHistory is what the commits say of DECISIONS.md.
type logHistory struct {
	*graph
	ledger      *ledger // as of the merge base
	known       map[string]*entry
	lastChange  *commit // the last step on the base that changed the log
	branch      []branchVersion
	unavailable *Unavailable
}

// branchVersion is the log in a commit that is not on the base.
type branchVersion struct {
	commit  *commit
	entries []*entry
}

func (r *repository) readLog(base *base, since, shallowHelp string) *logHistory {
	log := &logHistory{graph: r.graph, ledger: newLedger()}
	line, found := r.since(base.line, since)
	switch {
	case !found && r.isShallow():
		log.unavailable = &Unavailable{Reason: fmt.Sprintf("decisions.since %q names no commit in this shallow clone", since), Help: shallowHelp}
	case !found:
		log.unavailable = &Unavailable{
			Reason:   fmt.Sprintf("decisions.since %q names no commit in this history", since),
			Help:     "set it to a commit on the default branch; in CI, " + githubFullHistory,
			InConfig: true,
		}
	case line[0].boundary && len(r.logBlobs(line[0])) > 0 && (since == "" || r.resolve(since) != line[0].ID):
		log.unavailable = &Unavailable{Reason: "this shallow clone ends before the decision log began", Help: shallowHelp}
	}

	steps := r.steps(line)
	branch := r.branchChanges(base)
	var needed []*commit
	for i, c := range steps {
		if i > 0 && c.isMerge() {
			needed = append(needed, c.parents[1:]...)
		}
		needed = append(needed, c)
	}
	versions := r.readVersions(append(needed, branch...))
	log.known = versions.byText
	r.replay(log, steps, versions)
	for _, c := range slices.Backward(branch) {
		log.branch = append(log.branch, branchVersion{c, versions.join(r.logBlobs(c)).entries})
	}
	return log
}

// since cuts the line at the last commit that the revision reaches. If it names
// no commit of HEAD's history or the base's, the line stays whole.
func (r *repository) since(line []*commit, revision string) (rest []*commit, found bool) {
	if revision == "" {
		return line, true
	}
	start := r.commits(revision)
	if len(start) == 0 {
		return line, false
	}
	forgiven := r.ancestors(start...)
	for len(line) > 1 && forgiven.has(line[1]) {
		line = line[1:]
	}
	return line, true
}

// steps returns the commits of the line that can seal or break an entry.
func (r *repository) steps(line []*commit) []*commit {
	var steps []*commit
	changed := false
	for i, c := range line {
		changed = changed || i == 0 || len(c.Changes) > 0 || c.isMerge() || c.firstParent() != line[i-1]
		if changed && (i == 0 || i == len(line)-1 || !replayedTogether(c, line[i+1])) {
			steps, changed = append(steps, c), false
		}
	}
	return steps
}

// replayedTogether reports whether one rebase made both commits: each was
// written before either was committed, and they were committed in one breath.
func replayedTogether(parent, child *commit) bool {
	gap := child.Committed.Sub(parent.Committed)
	return !parent.isMerge() && !child.isMerge() && 0 <= gap && gap <= replayGap &&
		parent.Authored.Before(parent.Committed) && child.Authored.Before(parent.Committed)
}

// branchChanges returns the commits off the base that changed the log, oldest first.
func (r *repository) branchChanges(base *base) []*commit {
	var changes []*commit
	onBase := r.ancestors(base.mergeBase)
	for _, c := range r.order {
		if !r.reached.has(c) || onBase.has(c) {
			continue
		}
		blobs := r.logBlobs(c)
		same := func(parent *commit) bool { return slices.Equal(r.logBlobs(parent), blobs) }
		if c.isMerge() || !slices.ContainsFunc(c.parents, same) {
			changes = append(changes, c)
		}
	}
	return changes
}

func (r *repository) replay(log *logHistory, steps []*commit, versions logVersions) {
	var previous []string
	seen := map[string]bool{}
	for i, c := range steps {
		blobs := r.logBlobs(c)
		version := versions.join(blobs)
		for _, id := range blobs {
			seen[id] = true
		}
		var lost []*entry
		for n, side := range c.parents {
			if ids := r.logBlobs(side); i > 0 && n > 0 && !version.unreadable && slices.ContainsFunc(ids, func(id string) bool { return !seen[id] }) {
				lost = append(lost, r.lostInMerge(log.ledger, side, versions.join(ids), version)...)
			}
		}
		if len(lost) > 0 {
			log.ledger.advance(logVersion{entries: slices.Concat(log.ledger.entries, lost)}, c.parents[1])
		}
		if len(lost) > 0 || !slices.Equal(blobs, previous) {
			log.ledger.advance(version, c)
			previous, log.lastChange = blobs, c
		}
	}
}

// lostInMerge returns the entries that a merged branch added and the merge did not keep.
func (r *repository) lostInMerge(l *ledger, side *commit, brought, kept logVersion) []*entry {
	var lost []*entry
	for _, e := range brought.entries {
		if _, seen := l.present[e.says]; seen || !isSealable(e, brought) || holds(kept.entries, e) {
			continue
		}
		// The branch's rewrite of a sealed entry is no entry of its own.
		rewrites := slices.ContainsFunc(l.seals, func(s seal) bool {
			return isRevisionOf(e, s.latest()) && !holds(brought.entries, s.latest()) && r.ancestors(side).has(s.sealedIn)
		})
		if !rewrites {
			lost = append(lost, e)
		}
	}
	return lost
}

func holds(entries []*entry, e *entry) bool {
	return slices.ContainsFunc(entries, func(other *entry) bool {
		return other.says == e.says || other.Title == e.Title && hasGrownFrom(other, e)
	})
}

// culprit returns the commit on the branch since which a sealed text is gone, or
// nil if HEAD still has it.
func (log *logHistory) culprit(s seal) *commit {
	var culprit *commit
	for _, version := range log.branch {
		if holds(version.entries, s.latest()) || s.sealedIn != nil && !log.ancestors(version.commit).has(s.sealedIn) {
			break
		}
		culprit = version.commit
	}
	return culprit
}
