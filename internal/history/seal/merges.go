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

// lossInMerge must be asked while the state is still at the base's commit before the merge.
func (s *logState) lossInMerge(v *versions, base, side, merge *history.Commit) loss {
	found := loss{side: side}
	toMerge := v.between(side, merge)
	missing := slices.DeleteFunc(toMerge.removed, func(e *entry) bool {
		_, wasOnBase := s.copies[e.key]
		return wasOnBase || !e.isSealable()
	})
	if len(missing) == 0 {
		return found
	}
	onSide := v.between(v.MergeBase(base, side), side)
	for _, e := range missing {
		var namesake *entry
		hasItsHeading := func(kept *entry) bool { return matchScore(e, kept) >= sameHeading }
		if i := slices.IndexFunc(toMerge.added, hasItsHeading); i >= 0 {
			namesake = toMerge.added[i]
		}
		isItsOriginal := func(old *entry) bool { return matchScore(old, e) > 0 }
		switch {
		case !slices.ContainsFunc(onSide.added, e.saysTheSame): // the side began with it
		case namesake != nil && e.MayGrow():
			lost := e.statementsNotIn(append(onSide.removed, namesake))
			found.topics = append(found.topics, shortenedTopic{namesake, lost})
		case namesake != nil && s.copies[namesake.key] > 0: // a stacked branch's draft of what has landed since
		case slices.ContainsFunc(onSide.removed, isItsOriginal): // the side's rewrite, which the merge undid
		default:
			found.entries = append(found.entries, e)
		}
	}
	return found
}

// advanceWith takes the step to a commit as if the base had held what its merge lost.
func (s *logState) advanceWith(losses []loss, diff difference, c *history.Commit) (at *step, changed bool) {
	sideSteps := make([]*step, len(losses))
	for i, loss := range losses {
		sideSteps[i] = s.newStep(loss.side)
		s.advance(difference{added: loss.entries}, sideSteps[i])
		diff.removed = append(diff.removed, loss.entries...)
	}
	at = s.newStep(c)
	changed = s.advance(diff, at)
	for i, loss := range losses {
		for _, topic := range loss.topics {
			index, isSealed := s.holder(topic.kept)
			if !isSealed || len(topic.lost) == 0 {
				continue
			}
			d := s.decisions[index]
			for _, statement := range topic.lost {
				d.blocks = append(slices.Clip(d.blocks), block{{statement, sideSteps[i]}, {since: at}})
			}
			s.set(index, d)
			s.excuse()
			changed = true
		}
	}
	return at, changed
}
