package rules

import (
	"maps"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/history"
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
	if !isReported(pass, p.StatePath()) && !isReported(pass, p.DecisionsPath()) {
		return p.Config
	}
	settings := *history.Settings(p, pass.Base)
	// "error" is the default, and spelling it out must not turn the rule's reminders into errors.
	settings.Rules = maps.Clone(settings.Rules)
	maps.DeleteFunc(settings.Rules, func(_, level string) bool { return level == "error" })
	return &settings
}

// openHistory returns nil if the rule has nothing to say about the file, or cannot run.
func openHistory(pass *lint.Pass, name string) *history.Log {
	if !needsHistory(pass, name) {
		return nil
	}
	h, err := history.OpenLog(pass.Project, pass.Base)
	if !wasRead(pass, err) || !h.Settings.Handoff {
		return nil
	}
	return h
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

func shortID(c *git.Commit) string { return git.ShortID(c.ID) }
