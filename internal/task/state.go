package task

import (
	"strings"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
)

// restoreState gives a team's STATE.md back to the default branch, once this branch has a card
// of its own. A task that was left there would land as open, and conflict with the next branch's.
func (o *Outcome) restoreState(p *project.Project, isMoved bool) error {
	state, err := p.Markdown(p.StatePath())
	if err != nil {
		return nil // lint reports it, and the card does not depend on it
	}
	isConflicted := len(state.LeftConflicts()) > 0
	if !isMoved && !isConflicted {
		return nil
	}
	h, err := history.Open(p, "")
	if err != nil || h.Base.OnDefault {
		return nil // there is no base to take it from
	}
	onBase, err := p.Git.Blob(h.Base.MergeBase.ID + ":" + state.Path)
	if err != nil {
		return nil // this branch adopts the pack
	}
	text := state.WithNewlines(strings.ReplaceAll(onBase, "\r\n", "\n"))
	lost := edit.LinesNotIn(withoutMarkers(state.Text), text+o.Card.Doc.Text)
	saved, err := saveUncommitted(p, map[string]replacedFile{state.Path: {state.Text, lost}}, o.Now)
	if err != nil {
		return err
	}
	if saved != (Saved{}) {
		o.Saved = saved
	}
	if o.Restored = isMoved; isConflicted {
		o.Settled = append(o.Settled, state.Path)
	}
	return safefile.Replace(p.Root, state.Path, state.Text, text)
}
