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
func (o *Outcome) restoreState(p *project.Project, card *target) error {
	state, unreadable := p.Markdown(p.StatePath()) // lint reports it, and the card does not depend on it
	isConflicted := unreadable == nil && len(state.LeftConflicts()) > 0
	onBase, isKnown := "", false
	if isConflicted || card.isMoved && unreadable == nil {
		onBase, isKnown = textOnBase(p, state.Path)
	}
	if !isKnown {
		return nil
	}
	text := state.WithNewlines(strings.ReplaceAll(onBase, "\r\n", "\n"))
	lost := edit.LinesNotIn(withoutMarkers(state.Text), text+card.old.Doc.Text)
	saved, err := saveUncommitted(p, map[string]replacedFile{state.Path: {state.Text, lost}}, o.Now)
	if err != nil {
		return err
	}
	if saved != (Saved{}) {
		o.Saved = saved
	}
	if o.Restored = card.isMoved; isConflicted {
		o.Settled = append(o.Settled, state.Path)
	}
	return safefile.Replace(p.Root, state.Path, state.Text, text)
}

// textOnBase reports false if this clone cannot show the base, or the branch adopts the pack.
func textOnBase(p *project.Project, name string) (string, bool) {
	h, err := history.Open(p, "")
	if err != nil || h.Base.OnDefault {
		return "", false
	}
	text, err := p.Git.Blob(h.Base.MergeBase.ID + ":" + name)
	return text, err == nil
}
