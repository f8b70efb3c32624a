package task

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// target is the card that a command will write.
type target struct {
	path      string
	old       *pack.Card // this branch's card before the command; blank if it has none
	firstText string     // what a file that does not exist yet starts from
	isMoved   bool       // the task comes from STATE.md
	step      step
	branch    string
	language  pack.Language
}

// step is what a command does to the task.
type step struct {
	isNewTask bool
	status    pack.TaskStatus
}

func findCard(p *project.Project, options Options) (*target, error) {
	if !p.Config.Handoff {
		return nil, fmt.Errorf("%s says handoff = false, so this pack keeps no card; set it to true to have one",
			p.ConfigPath())
	}
	file, err := history.FindCard(p, "")
	if err != nil {
		return nil, err
	}
	// A team's branch with no card yet takes what outlives a task from STATE.md.
	t := &target{path: cmp.Or(file.Path, p.StatePath()), branch: file.Branch, language: options.Language}
	earlier, err := loadOrBlank(p, t.path)
	if err != nil {
		return nil, err
	}
	if t.old = earlier; file.Path == "" {
		t.old = blankCard(t.path)
	}
	if len(earlier.Parts) > 0 {
		t.language = earlier.Language
	}
	if t.step, err = stepOf(p, t.old, options, t.language); err != nil {
		return nil, err
	}
	// Each of a branch's tasks has a file of its own, which is what `tasks --all` lists.
	isShared := t.path == p.StatePath()
	switch {
	case !file.OnBranch:
	case isShared && t.old.Conflicted: // settled where it is, since a rebase may bring more commits to that file
	case t.step.isNewTask && t.old.Status().Ended(), isShared && t.old.Status() == pack.NoTask:
		t.path, t.firstText = newCardPath(p, file.Branch, options.Now()), edit.Lasting(earlier, p.TasksDir())
	case isShared:
		t.path, t.firstText = newCardPath(p, file.Branch, options.Now()), edit.Moved(earlier, p.TasksDir())
		t.isMoved = true
	}
	return t, nil
}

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

func loadOrBlank(p *project.Project, name string) (*pack.Card, error) {
	card, err := pack.LoadCard(p, name)
	if !errors.Is(err, fs.ErrNotExist) {
		return card, err
	}
	if _, err := p.Read(p.AgentsPath()); project.IsAbsent(err) {
		return nil, errors.New("there is no handoff pack here; run `agentpack init` first")
	}
	return blankCard(name), nil
}

func blankCard(name string) *pack.Card {
	doc, _ := markdown.Parse(source.New(name, "")) // an empty text passes no limit
	return pack.ReadCard(doc)
}

// parse reads the text that the card's file has now.
func (t *target) parse(p *project.Project, text string) (*pack.Card, error) {
	name, err := p.Resolve(t.path)
	if err != nil {
		return nil, err
	}
	doc, err := markdown.Parse(source.New(name, cmp.Or(text, t.firstText)))
	if err != nil {
		return nil, err
	}
	return pack.CardOf(p, doc)
}

// newCardPath gives a name such as 2027-01-04-fix-login-k3qm9v.md. The date first
// means that it is never one of Windows' reserved names. The random end keeps apart
// two forks' "patch-1", and branches that differ only in case or punctuation.
func newCardPath(p *project.Project, branch string, now time.Time) string {
	name := now.Format(time.DateOnly) + "-" + history.BranchSlug(branch)
	return path.Join(p.TasksDir(), name+"-"+strings.ToLower(rand.Text()[:6])+".md")
}
