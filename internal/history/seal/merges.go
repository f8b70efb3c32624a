package seal

import (
	"slices"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
)

// loss is what a merged branch, the side, added and the merge did not keep as it
// was. The base never held it, so no comparison of the base's commits would show it.
type loss struct {
	side    *history.Commit
	entries []*entry
	topics  []shortenedTopic
}

// shortenedTopic is a topic as the merge has it, and the side's blocks that it lacks.
type shortenedTopic struct {
	kept *entry
	lost []pack.Statement
}

// lossInMerge must be asked while the record is still at the base's commit before the merge.
func (r *record) lossInMerge(v *versions, base, side, merge *history.Commit) loss {
	found := loss{side: side}
	toMerge := v.between(side, merge)
	missing := slices.DeleteFunc(toMerge.removed, func(e *entry) bool {
		_, wasOnBase := r.copies[e.key]
		return wasOnBase || !e.isSealable()
	})
	if len(missing) == 0 {
		return found
	}
	onSide := v.between(v.fork(base, side), side)
	for _, e := range missing {
		var namesake *entry
		if i := slices.IndexFunc(toMerge.added, func(kept *entry) bool { return kinship(e, kept) >= sameHeading }); i >= 0 {
			namesake = toMerge.added[i]
		}
		switch {
		case !slices.ContainsFunc(onSide.added, e.saysTheSame): // the side began with it
		case namesake != nil && e.MayGrow():
			found.topics = append(found.topics, shortenedTopic{namesake, e.statementsNotIn(append(onSide.removed, namesake))})
		case namesake != nil && r.copies[namesake.key] > 0: // a stacked branch's draft of what has landed since
		case slices.ContainsFunc(onSide.removed, func(old *entry) bool { return kinship(old, e) > 0 }): // a rewrite, undone
		default:
			found.entries = append(found.entries, e)
		}
	}
	return found
}

// advanceWith takes the step to a commit as if the base had held what its merge lost.
func (r *record) advanceWith(losses []loss, diff difference, c *history.Commit) (at *step, changed bool) {
	sideSteps := make([]*step, len(losses))
	for i, loss := range losses {
		sideSteps[i] = r.newStep(loss.side)
		r.advance(difference{added: loss.entries}, sideSteps[i])
		diff.removed = append(diff.removed, loss.entries...)
	}
	at = r.newStep(c)
	changed = r.advance(diff, at)
	for i, loss := range losses {
		for _, topic := range loss.topics {
			index, isSealed := r.holder(topic.kept)
			if !isSealed || len(topic.lost) == 0 {
				continue
			}
			d := r.decisions[index]
			for _, statement := range topic.lost {
				d.blocks = append(slices.Clip(d.blocks), block{{statement, sideSteps[i]}, {since: at}})
			}
			r.set(index, d)
			r.excuse()
			changed = true
		}
	}
	return at, changed
}
