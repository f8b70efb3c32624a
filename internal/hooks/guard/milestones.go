package guard

import (
	"slices"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/task/checkpoint"
	"github.com/agentpack/agentpack/internal/task/testrun"
)

func (g *guard) testsInOutput() testrun.Counts {
	if g.event.Call.Effect != Runs || g.action.readOnly {
		return testrun.Counts{}
	}
	return testrun.ReadOutput(bothEnds(g.event.Result.Output))
}

// noteTests saves a checkpoint if the test command has passed, and reports
// whether some test passes that did not before.
func (g *guard) noteTests(tests testrun.Counts) bool {
	outcome := g.event.Result.Outcome
	if outcome == Failed || tests.Failed > 0 {
		g.Passing.remove(g.callHash)
		return false
	}
	mayTest := g.event.Call.Effect == Runs && g.action.doesMore
	if !mayTest || !tests.ProvesPass(g.event.Call.Command, outcome == Succeeded) {
		return false
	}
	if g.ranTestCommand() {
		g.saveCheckpoint(g.project, "tests passed")
	} else if !tests.Seen {
		return false // some other command has succeeded
	}
	if !g.Passing.add(g.callHash) {
		return false
	}
	g.failed(update(progressFile(g.project), func(p *progressRecord) { p.Passed = g.now }))
	return true
}

// ranTestCommand reports whether the call ran all of the project's test.
func (g *guard) ranTestCommand() bool {
	script, dir := g.testCommand()
	wanted := actionOf(Call{Effect: Runs, Command: script}, g.project.Abs(dir), "").commands
	wanted = slices.DeleteFunc(wanted, func(c command) bool { return onlyReads(c.words[0], c.words[1:]) }) // as cd does
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(c command) bool { return !g.ran(c) })
}

// testCommand is the Test field of AGENTS.md or, without one, the card's last passing test. It may be "".
func (g *guard) testCommand() (script, dir string) {
	suite, err := testrun.PackSuite(g.project)
	if g.failed(err) || suite.Command != "" {
		return suite.Command, g.project.PackDir
	}
	if card := g.card(); card != nil {
		last, _ := testrun.CardCommand(card)
		if dir, err := testrun.CardDirectory(g.project, card); err == nil { // lint reports one that is gone
			return last.Text, dir
		}
	}
	return "", ""
}

// ran reports whether the call had this command in its folder, with no option added that could leave a test out.
func (g *guard) ran(wanted command) bool {
	isAdded := func(word string) bool {
		return shell.InList("-v --verbose -q --quiet -count=1 -race", word) && !slices.Contains(wanted.words, word)
	}
	return slices.ContainsFunc(g.action.commands, func(c command) bool {
		if !slices.Equal(wanted.words, slices.DeleteFunc(slices.Clone(c.words), isAdded)) || c.dir == "" {
			return false
		}
		if !isFolder(c.dir) {
			c.dir = g.event.Dir // some agents report the folder in which the call's own cd has left them
		}
		return nameIn(g.project, c.dir) == nameIn(g.project, wanted.dir)
	})
}

// noteCommit saves a checkpoint if a commit was made. Only git can tell: the
// status may be unknown, or that of a push that followed.
func (g *guard) noteCommit() {
	if !g.action.commits {
		return
	}
	moves, err := g.project.Git.HeadMoves()
	if g.failed(err) || len(moves) == 0 {
		return
	}
	latest := moves[0]
	if !latest.Committed || latest.Commit == g.TurnStart.Head || !g.Seen.add(hashOf(latest.Commit)) {
		return
	}
	if !g.TurnStart.Known && g.TurnStart.Head == "" && len(moves) > 1 {
		g.TurnStart.Head = moves[1].Commit // no hook saw the turn begin, so its work starts with this commit
	}
	g.saveCheckpoint(g.project, "commit "+git.ShortID(latest.Commit))
}

func (g *guard) saveCheckpoint(p *project.Project, note string) {
	_, err := checkpoint.Save(p, note, g.now.time())
	g.failed(err)
}
