package rules

import (
	"cmp"
	"maps"
	"slices"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/lint"
)

// isReported reports whether findings in a pack's file would be shown, which is
// at its target if it is a symlink.
func isReported(pass *lint.Pass, name string) bool {
	target, err := pass.Project.Resolve(name)
	return pass.Selected(name) || err == nil && pass.Selected(target)
}

// baseSettings is the Config of the rules that a pull request must not switch off.
func baseSettings(pass *lint.Pass) *config.Config {
	p := pass.Project
	isCard := func(name string) bool { return project.IsUnder(name, p.TasksDir()) }
	if !isReported(pass, p.StatePath()) && !slices.ContainsFunc(pass.Paths, isCard) && !isAboutLog(pass) {
		return p.Config
	}
	settings := *history.Settings(p, pass.Base)
	// "error" is the default, and spelling it out must not turn the rule's reminders into errors.
	settings.Rules = maps.Clone(settings.Rules)
	maps.DeleteFunc(settings.Rules, func(_, level string) bool { return level == "error" })
	return &settings
}

// needsHistory reports whether a history rule can have anything to say about a file of the pack.
func needsHistory(pass *lint.Pass, name string) bool {
	return isReported(pass, name) && !history.NeverHadPack(pass.Project, pass.Base)
}

// wasRead takes the error of reading the history, and marks the rule as skipped or failed if there is one.
func wasRead(pass *lint.Pass, err error) bool {
	if history.IsUnreadable(err) {
		pass.Skip(err.Error())
	} else if err != nil {
		pass.Fail(err)
	}
	return err == nil
}

// checkedCard is this branch's card, held against the commits.
type checkedCard struct {
	history.CardStatus
	history *history.History
	// card is nil on a team's branch that has none.
	card *pack.Card
	// isShared is set for a team's STATE.md, which no pull request has to keep up.
	isShared bool
	// isBranchOwn is set for the card of a team's branch.
	isBranchOwn bool
}

// takesReviewFixes reports whether work may follow the card unrecorded: a team's branch has ended its task.
func (c *checkedCard) takesReviewFixes() bool { return c.isBranchOwn && c.card.Status().Ended() }

// checkCard returns nil if there is nothing to judge, or the run is about other files.
// A card that cannot be found or read, or is in conflict, is left to other rules.
func checkCard(pass *lint.Pass) (*checkedCard, error) {
	p := pass.Project
	if !p.Config.Team && !needsHistory(pass, p.StatePath()) {
		return nil, nil
	}
	h, err := history.Open(p, pass.Base)
	if err != nil || !h.Settings.Handoff {
		return nil, err
	}
	file, findErr := history.FindCard(p, pass.Base)
	// A branch cannot shed STATE.md by turning team on, unless it has a card of its own.
	if file.Path == "" && !h.Settings.Team {
		file.Path = p.StatePath()
	}
	if findErr != nil || !isReported(pass, cmp.Or(file.Path, p.StatePath())) {
		return nil, nil //nolint:nilerr // the run reports it once, not each rule
	}
	checked := &checkedCard{history: h, isBranchOwn: file.Path != "" && file.Path != p.StatePath()}
	checked.isShared = h.Settings.Team && h.Base.OnDefault && file.Path == p.StatePath()
	if file.Path == "" {
		return checked, nil
	}
	card, loadErr := pack.LoadCard(p, file.Path)
	if loadErr != nil || card.Conflicted || checked.isShared && card.Status() != pack.Open {
		return nil, nil //nolint:nilerr // as above
	}
	checked.card = card
	checked.CardStatus, err = h.CheckCard(card, pass.Now)
	return checked, err
}

func shortID(c *git.Commit) string { return git.ShortID(c.ID) }
