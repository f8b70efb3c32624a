package task

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/project"
)

// step is what a command does to the task.
type step struct {
	isNewTask bool
	status    pack.TaskStatus
}

// stepOf refuses a command that makes no sense for the card as it stands.
func stepOf(p *project.Project, old *pack.Card, options Options, l pack.Language) (step, error) {
	status := old.Status()
	switch options.Action {
	case Start:
		if status == pack.Open {
			return step{}, errStillOpen(old, l)
		}
		return step{true, pack.Open}, nil
	case Finish:
		if status != pack.Open && status != pack.Finished {
			return step{}, errNoOpenTask(l)
		}
		return step{false, pack.Finished}, nil
	case Abandon:
		if status != pack.Open {
			return step{}, errNoOpenTask(l)
		}
		return step{false, pack.Abandoned}, nil
	}
	// Merging the base into a finished branch is no new task.
	if status.Ended() && isJoining(p, old) && !slices.ContainsFunc(options.Settings, edit.Setting.IsGoal) {
		return step{false, status}, nil
	}
	return step{status.Ended(), pack.Open}, nil
}

// isJoining reports whether the handoff is there to settle a merge or a rebase.
func isJoining(p *project.Project, card *pack.Card) bool {
	if card.Conflicted || p.Git == nil {
		return card.Conflicted
	}
	_, rebasing := p.Git.Rebasing()
	return rebasing || p.Git.Merging()
}

func errStillOpen(card *pack.Card, l pack.Language) error {
	goal := cmp.Or(display.Shorten(card.Goal(), 100), l.Pick("no goal was given", "未写目标"))
	return fmt.Errorf(l.Pick(
		"%s has an open task (%s), so nothing was changed; read it with `agentpack resume`, "+
			"reword it with `agentpack handoff --goal`, or close it with `agentpack finish`",
		"%s 中还有进行中的任务（%s），因此未作任何改动；可用 `agentpack resume` 查看，"+
			"用 `agentpack handoff --goal` 修改目标，或用 `agentpack finish` 结束它"), card.Doc.Path, goal)
}

func errNoOpenTask(l pack.Language) error {
	return errors.New(l.Pick(
		"this branch has no open task, so nothing was changed; `agentpack start GOAL` opens one",
		"当前分支没有进行中的任务，因此未作任何改动；可用 `agentpack start 目标` 开始一个"))
}
