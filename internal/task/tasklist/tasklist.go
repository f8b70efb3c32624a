// Package tasklist finds the tasks of a repository: in the work tree, on other
// branches, and in the past.
//
// A branch holds every card that it started from, so holding an open card does
// not make the task its own. Take these two:
//
//	main   A --- B      A opens "export" in STATE.md, and B finishes it
//	        \
//	fix      C          C changes only code
//
// The card on fix still says open. But main's history has that very version, so it
// is main's, and main's newest version tells how it stands. In a team pack the same
// goes for a file in tasks/: once the base has had it, it is finished.
//
// All of this takes a fixed number of git processes, however many branches there are.
package tasklist

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// Task is one card in brief.
type Task struct {
	Goal    string
	Status  pack.TaskStatus
	Branch  string // where to find it, as in "fix" or "origin/fix"; for a past task, where it was done
	File    string
	By      string
	Updated time.Time // zero if the card has no stamp
	Day     string    // as the stamp gives it, in its own zone
	IsExact bool      // the stamp has a time and a zone
	Next    []string

	Here   bool // it is this branch's
	Landed bool // the base has had its file, so that file is no longer needed

	writtenOn string // the branch that the card names
	foundOn   string // Branch without its remote; empty for a file of the work tree
}

// List is some tasks, the open ones first and otherwise the newest first.
type List struct {
	Tasks      []Task
	Unreadable []error // each card that had to be left out
}

// Open lists the open tasks, here and on other local and remote-tracking branches.
func Open(p *project.Project) (List, error) {
	list, err := find(p, false)
	list.Tasks = slices.DeleteFunc(list.Tasks, func(t Task) bool { return t.Status != pack.Open })
	return list, err
}

// All adds the tasks that have ended.
func All(p *project.Project) (List, error) { return find(p, true) }

// Elsewhere returns the open tasks that are not this branch's.
func Elsewhere(p *project.Project) ([]Task, error) {
	list, err := Open(p)
	return slices.DeleteFunc(list.Tasks, func(t Task) bool { return t.Here }), err
}

type finder struct {
	List
	project *project.Project
	current history.CardFile
}

func find(p *project.Project, withPast bool) (List, error) {
	defer history.Hold(p)()
	f := &finder{project: p}
	var err error
	if f.current, err = history.FindCard(p, ""); err != nil {
		f.Unreadable = append(f.Unreadable, err) // the list is what helps to choose between two cards
	}
	if f.current.Path != "" {
		f.addFile(f.current.Path)
	}
	if withPast {
		f.addReplaced()
	}
	if p.Git != nil {
		if err := f.addCommitted(withPast); err != nil {
			return List{}, err
		}
	}
	slices.SortStableFunc(f.Tasks, func(a, b Task) int {
		openFirst := min(a.Status, pack.Finished) - min(b.Status, pack.Finished)
		return cmp.Or(int(openFirst), b.Updated.Compare(a.Updated))
	})
	return f.List, nil
}

// addFile adds a card of the work tree.
func (f *finder) addFile(name string) {
	card, err := pack.LoadCard(f.project, name)
	switch {
	case project.IsAbsent(err):
	case err != nil:
		f.Unreadable = append(f.Unreadable, err)
	case card.Status() != pack.NoTask:
		task := taskOf(card, name)
		if task.Here = name == f.current.Path; task.Here {
			task.Branch = cmp.Or(f.current.Branch, task.Branch)
		}
		f.Tasks = append(f.Tasks, task)
	}
}

// parse returns the task in a text that the file once had. ok is false if there is none.
func (f *finder) parse(text, name, where string) (task Task, ok bool) {
	file := source.New(where+":"+name, text)
	doc, err := markdown.Parse(file)
	if err == nil && file.Garbled() {
		err = fmt.Errorf("%s is not UTF-8 text", file.Path)
	}
	if err != nil {
		f.Unreadable = append(f.Unreadable, err)
		return Task{}, false
	}
	task = taskOf(pack.ReadCard(doc), name)
	return task, task.Status != pack.NoTask
}

func taskOf(card *pack.Card, name string) Task {
	task := Task{Goal: card.Goal(), Status: card.Status(), File: name, Next: card.Items(pack.NextSteps)}
	if stamp, ok := card.Stamp(); ok {
		task.By = pack.Typed(card.Doc, stamp.By)
		task.Updated, task.Day = stamp.Earliest, stamp.Date
		task.IsExact = stamp.HasTime && stamp.HasZone
	}
	task.writtenOn = card.Branch()
	task.Branch = task.writtenOn
	return task
}
