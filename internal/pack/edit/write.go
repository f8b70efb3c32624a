// Package edit writes cards and decisions. It works on text and plain data, and
// changes no byte outside the lines that it owns and the sections that it is told to set.
//
// Given a card with "* **Branch:** old <!-- ask Lee -->" and the branch "topic",
// Write replaces the three bytes of "old". The marker, the bold label, the comment
// and the line ending stay as the person saved them.
package edit

import (
	"fmt"
	"slices"
	"time"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
)

// Update is all that one `start`, `handoff` or `finish` saw or was told.
type Update struct {
	Now      time.Time
	By       string
	Language pack.Language

	NewTask  bool            // take the last task out first
	Status   pack.TaskStatus // what the task is afterwards
	Settings []Setting
	Decided  string // for pack.Facts

	Workspace *Workspace           // nil outside git
	Diff      []fingerprint.Change // with paths from the pack's folder
	Work      fingerprint.Sum
	Record    fingerprint.Record
	Moved     bool // the work has changed since the card was last written
	// Tested is the work that the last pass is known to have run on, or 0. It brings
	// an older version's sum up to date.
	Tested fingerprint.Sum
	Run    *Run // nil if no test ran
}

// Workspace is where the branch stands.
type Workspace struct {
	Branch      string // empty if HEAD is detached
	Commit      string // as people are shown it; empty before the first
	Pushed      bool
	Unpushed    int // commits
	Uncommitted int // files
}

// Run is a test run.
type Run struct {
	Command  string // on one line
	Passed   bool
	Result   string // in words: the counts of a pass, or else what follows the command in a sentence
	Failures []string
	Ended    time.Time
	Work     fingerprint.Sum // what it ran on
}

// Written is a card after an update.
type Written struct {
	*pack.Card
	// Replaced are the lines that the update took out on request, and that said something.
	Replaced []string
}

// Write returns the card with the update in it. Required sections that it lacks
// are added, so an empty text becomes a whole card.
func Write(c *pack.Card, u Update) (Written, error) {
	e := &editor{Card: c, language: u.Language}
	unread := unreadSections(c)
	e.stamp(u.Now, u.By)
	if u.NewTask {
		e.removeOwned(pack.WorkLabel())
		e.removeOwned(pack.AttemptLabel())
		e.dropDiffLines()
		e.onRequest(e.clearTask)
	}
	for _, section := range pack.RequiredCardSections() {
		e.section(section)
	}
	if e.err != nil {
		return Written{}, e.err
	}
	e.workspace(u.Workspace)
	e.test(u, slices.Contains(unread, pack.LastTest))
	e.onRequest(func() { e.settings(u.Settings) })
	if u.NewTask || u.Status != c.Status() || u.Status != e.Status() {
		e.setStatus(u.Status)
	}
	e.diff(u.Diff)
	for _, section := range e.Missing(pack.RequiredCardSections()) {
		if slices.Contains(unread, section) && section != pack.CurrentDiff {
			e.setBody(section, pack.Pointer(e.language))
		} else {
			e.setBody(section, e.none())
		}
	}
	// With no space in it, no formatter wraps the comment and no linter asks to.
	comment := u.Record.String() + ";plan:" + pack.PlanOf(e.Card)
	if u.Workspace != nil && u.Workspace.Commit != "" {
		comment += ";base:" + u.Workspace.Commit[:pack.ShortestCommit]
	}
	if u.Decided != "" {
		comment += ";decided:" + u.Decided
	}
	e.setOwned(pack.WorkLabel(), fmt.Sprintf("`%s` <!--%s-->", u.Work, comment))
	if e.err == nil && pack.ReadFacts(e.Card).Work != u.Work {
		e.err = fmt.Errorf("%s: a code fence or a comment under Workspace is never closed; "+
			"close it, and run the command again", c.Doc.Path)
	}
	return Written{e.Card, LinesNotIn(e.replaced, e.Doc.Text)}, e.err
}

// setStatus counts the old status as replaced text only if it was in a person's own words.
func (e *editor) setStatus(status pack.TaskStatus) {
	write := func() { e.setProse(pack.Progress, status.Word(e.language)) }
	if old, ok := e.Field(pack.Progress); ok && old.Raw() != e.Status().Word(e.language) {
		e.onRequest(write)
	} else {
		write()
	}
}

// unreadSections lists the required sections that a card in another layout may
// hold in words of its own, so that "None" could be false.
func unreadSections(c *pack.Card) []pack.Section {
	if len(c.Other()) == 0 {
		return nil
	}
	return slices.DeleteFunc(pack.RequiredCardSections(), func(s pack.Section) bool { return len(c.All(s)) > 0 })
}

func (e *editor) workspace(w *Workspace) {
	pick := e.language.Pick
	switch {
	case w == nil:
		w = new(Workspace)
		e.setFact(pack.Branch, pick("none (not a git repository)", "无（不是 git 仓库）"))
	case w.Branch == "":
		e.setFact(pack.Branch, pick("none (detached HEAD)", "无（HEAD 已分离）"))
	default:
		e.setCode(pack.Branch, w.Branch)
	}
	commit, pushed, uncommitted := pick("none", "无"), pick("no", "否"), pick("none", "无")
	if w.Commit != "" {
		commit = "`" + w.Commit + "`"
	}
	if w.Pushed {
		pushed = pick("yes", "是")
	} else if w.Unpushed > 0 {
		count := display.Count(w.Unpushed, "commit")
		pushed += pick(" ("+count+" to push)", fmt.Sprintf("（%d 个提交待推送）", w.Unpushed))
	}
	if w.Uncommitted > 0 {
		uncommitted = pick(display.Count(w.Uncommitted, "file"), fmt.Sprintf("%d 个文件", w.Uncommitted))
	}
	e.setFact(pack.BaseCommit, commit)
	e.setFact(pack.Pushed, pushed)
	e.setFact(pack.Uncommitted, uncommitted)
}
