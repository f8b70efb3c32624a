package task

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/task/replaced"
)

// observe records where the branch and its work stand.
func (o *Outcome) observe(p *project.Project, card *target, snapshot *fingerprint.Snapshot) error {
	at, err := history.Locate(p)
	if err != nil {
		return err
	}
	o.Work = snapshot.Work
	if o.Record, err = snapshot.Record(at.Shared); err != nil || p.Git == nil {
		return err
	}
	o.Workspace = &edit.Workspace{
		Branch: card.branch, Commit: git.ShortID(snapshot.Status.Head), Pushed: at.Pushed,
		Unpushed: snapshot.Status.Ahead, Uncommitted: len(snapshot.Uncommitted()),
	}
	o.Diff, err = snapshot.Since(at.DiffStart)
	for i := range o.Diff {
		o.Diff[i].Path, _ = p.InPack(o.Diff[i].Path)
	}
	return err
}

// write runs under the file's lock. It starts from text, not from the card that
// was read earlier, since someone may have edited that during the tests.
func (o *Outcome) write(p *project.Project, card *target, text string, action Action) (string, error) {
	old, err := card.parse(p, text)
	if err != nil {
		return "", err
	}
	if text != "" && old.Status() != card.old.Status() {
		return "", fmt.Errorf("%s: %w", card.path, safefile.ErrChanged)
	}
	written, err := edit.Write(old, o.Update)
	if err != nil {
		return "", err
	}
	o.Card = written.Card
	planBefore := cmp.Or(pack.ReadFacts(old).Plan, pack.PlanOf(old))
	goesOn := action == Handoff && !o.Opened
	o.SamePlan = goesOn && o.Moved && planBefore == pack.PlanOf(o.Card)

	file := replaced.File{Path: old.Doc.Path, Text: text, Lost: written.Replaced}
	switch {
	case old.Conflicted:
		o.Settled = slices.Insert(o.Settled, 0, file.Path)
		file.Lost = edit.LinesNotIn(withoutMarkers(text), o.Card.Doc.Text)
	case card.isMoved:
		file.Path, file.Text = card.old.Doc.Path, card.old.Doc.Text
	}
	if file.Text != "" {
		o.Saved, err = replaced.Save(p, o.Now, file)
	}
	if err == nil {
		replaced.NoteWrite(p, old.Doc.Text, o.Card.Doc.Text)
	}
	return o.Card.Doc.Text, err
}

// withoutMarkers returns the lines of a conflicted file that git did not add.
func withoutMarkers(text string) []string {
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		marker, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		return slices.Contains([]string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"}, marker)
	})
}

// restoreState gives a team's STATE.md back to the default branch, once this branch has a card
// of its own. A task that was left there would land as open, and conflict with the next branch's.
func (o *Outcome) restoreState(p *project.Project, card *target) error {
	state, err := p.Markdown(p.StatePath())
	isReadable := err == nil // lint reports it if not, and the card does not depend on it
	isConflicted := isReadable && len(state.LeftConflicts()) > 0
	if holdsOwnTask := isConflicted || isReadable && card.isMoved; !holdsOwnTask {
		return nil
	}
	onBase, isKnown := textOnBase(p, state.Path)
	if !isKnown {
		return nil
	}
	text := state.WithNewlines(strings.ReplaceAll(onBase, "\r\n", "\n"))
	lost := edit.LinesNotIn(withoutMarkers(state.Text), text+card.old.Doc.Text)
	saved, err := replaced.Save(p, o.Now, replaced.File{Path: state.Path, Text: state.Text, Lost: lost})
	if err != nil {
		return err
	}
	if saved.ByHand {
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
