package guard

import (
	"os"
	"path"
	"slices"
	"time"

	"github.com/agentpack/agentpack/internal/pack/fingerprint"
	"github.com/agentpack/agentpack/internal/project"
)

// clockTick is how far a file's time can lag behind the clock.
const clockTick = 16 * time.Millisecond

// readTree fills in g.snapshot, at most once an event, and reports whether it could.
func (g *guard) readTree() bool {
	if g.snapshot != nil {
		return true
	}
	snapshot, err := fingerprint.Of(g.project)
	if g.failed(err) {
		return false
	}
	g.snapshot = snapshot
	if tree := hash(snapshot.All); tree != g.Tree {
		g.Tree = tree
		g.Turn.forgetBefore(changedAt(g.project, snapshot, g.LookedAt, g.now), g.Seen.add(tree))
	}
	g.LookedAt = g.now
	return true
}

// forgetBefore ends the loops that came before a change of the tree. A tree never
// seen before is also progress, so only the steps after that change were idle.
func (t *turn) forgetBefore(changed moment, isNewTree bool) {
	t.Steps = slices.DeleteFunc(t.Steps, func(s step) bool { return s.Ended < changed })
	t.Denied = nil
	if changed > t.Pending.Began {
		t.Pending.Tries = 0
	}
	if isNewTree && changed > max(t.Began, t.Progressed) {
		madeTheChange := func(s step) bool { return s.Ended.since(changed) < clockTick }
		t.IdleSteps = min(t.IdleSteps, len(slices.DeleteFunc(slices.Clone(t.Steps), madeTheChange)))
	}
}

// changedAt dates a change that was made after the last look, if there was one.
// The content says whether the tree changed; file times only say when, which
// spares reading the tree at every step. A change that they cannot explain,
// such as a file put back as it was, is taken to be of now.
func changedAt(p *project.Project, snapshot *fingerprint.Snapshot, lastLook, now moment) moment {
	var newest moment
	if lastLook == 0 && snapshot.Status.Head != "" {
		if committed, err := p.Git.HeadTime(); err == nil {
			newest = momentOf(committed)
		}
	}
	for _, change := range snapshot.Uncommitted() {
		newest = max(newest, modifiedAt(p, change.Path))
	}
	switch {
	case lastLook == 0:
		return min(newest, now)
	case lastLook.since(newest) > clockTick:
		return now
	}
	return min(max(newest, lastLook+1), now)
}

// modifiedAt dates a deleted file by the nearest folder that is left.
func modifiedAt(p *project.Project, name string) moment {
	for ; ; name = path.Dir(name) {
		if info, err := os.Lstat(p.Abs(name)); err == nil {
			return momentOf(info.ModTime())
		}
		if name == "." {
			return 0
		}
	}
}
