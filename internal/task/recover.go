package task

import (
	"errors"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/task/recovery"
)

// recovered adds to the given settings the goal, next steps and blocker of the run
// that was cut off. What a flag gives wins.
func recovered(p *project.Project, card *target, given []edit.Setting) ([]edit.Setting, error) {
	found := recovery.Find(p, card.old, "")
	if found.Run == nil {
		none := card.language.Pick(
			"no run was cut off in this worktree since the card, so nothing was written; "+
				"give --goal and --next instead",
			"状态卡写好之后，这个工作树里没有被中断的运行，因此未写入任何内容；请改用 --goal 和 --next")
		return nil, errors.New(strings.TrimSpace(none + "\n" + found.Unreadable))
	}
	settings := slices.Clone(given)
	add := func(setting edit.Setting, text string) {
		if text != "" && !slices.ContainsFunc(given, setting.Competes) {
			settings = append(settings, setting)
		}
	}
	goal, next, blocker := found.Plan(card.language)
	add(edit.ForField(pack.Doing, goal), goal)
	add(edit.ForField(pack.Symptom, blocker), blocker)
	for _, step := range next {
		add(edit.ForSection(pack.NextSteps, step), step)
	}
	return settings, nil
}
