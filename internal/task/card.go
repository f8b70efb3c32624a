package task

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// target is the card that a command will write.
type target struct {
	step
	path      string
	old       *pack.Card // this branch's card before the command; blank if it has none
	firstText string     // what a file that does not exist yet starts from
	isMoved   bool       // the task comes from STATE.md
	branch    string
	language  pack.Language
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
	case t.isNewTask && t.old.Status().Ended(), isShared && t.old.Status() == pack.NoTask:
		t.path, t.firstText = newCardPath(p, file.Branch, options.Now()), edit.Lasting(earlier, p.TasksDir())
	case isShared:
		t.path, t.firstText = newCardPath(p, file.Branch, options.Now()), edit.Moved(earlier, p.TasksDir())
		t.isMoved = true
	}
	return t, nil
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
