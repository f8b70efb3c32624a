package guard

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/refs/commands"
	"github.com/agentpack/agentpack/internal/task/checkpoint"
	"github.com/agentpack/agentpack/internal/task/testrun"
)

// noteTests saves a checkpoint if the test command has passed, and reports
// whether some test passes that did not before.
func (g *guard) noteTests(tests testrun.Counts) bool {
	if g.event.Call.Effect != Runs || !g.action.opaque {
		return false
	}
	outcome := g.event.Result.Outcome
	passed := outcome != Failed && tests.ShowsPass()
	// A runner that is not known is judged by its status, if that reaches us whole.
	byStatus := outcome == Succeeded && !tests.Seen
	isTheTest := (passed || byStatus) && g.ranTestCommand()
	if isTheTest && !passed {
		_, masked := commands.MaskedStatus(g.event.Call.Command)
		passed = !masked
	}
	if !passed {
		if outcome == Failed || tests.Failed > 0 {
			g.Passing.remove(g.callHash)
		}
		return false
	}
	if isTheTest {
		g.saveCheckpoint("tests passed")
	}
	if !g.Passing.add(g.callHash) {
		return false
	}
	g.failed(update(progressFile(g.project), func(p *progress) { p.Passed = g.now }))
	return true
}

// ranTestCommand reports whether the call ran a test command of AGENTS.md, or
// that of the card's last passing test.
func (g *guard) ranTestCommand() bool {
	var written []pack.Written
	if doc, err := g.project.Markdown(g.project.AgentsPath()); !project.IsAbsent(err) && !g.failed(err) {
		written = testrun.Commands(doc)
	}
	if card := g.card(); card != nil {
		if test, ok := testrun.CardCommand(card); ok {
			written = append(written, test)
		}
	}
	return slices.ContainsFunc(written, func(test pack.Written) bool {
		wanted := actionOf(Call{Effect: Runs, Command: test.Text}, g.event.Dir).commands
		wanted = slices.DeleteFunc(wanted, func(words []string) bool { return onlyReads(words[0], words[1:]) }) // such as a cd
		return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(words []string) bool { return !g.ran(words) })
	})
}

// ran reports whether the call had these words in order, with only options added.
func (g *guard) ran(wanted []string) bool {
	return slices.ContainsFunc(g.action.commands, func(words []string) bool {
		return slices.Equal(wanted, slices.DeleteFunc(slices.Clone(words), func(word string) bool {
			return strings.HasPrefix(word, "-") && !slices.Contains(wanted, word)
		}))
	})
}

// noteCommit saves a checkpoint if a commit was made. Only git can tell: the
// status may be unknown, or that of a push that followed.
func (g *guard) noteCommit() {
	if !g.action.commits {
		return
	}
	moves, err := g.project.Git.HeadMoves()
	if g.failed(err) || len(moves) == 0 || !moves[0].Committed || moves[0].To == g.Owed.Head || !g.Seen.add(hashOf(moves[0].To)) {
		return
	}
	if g.Owed.Since == "" && g.Owed.Head == "" && len(moves) > 1 {
		g.Owed.Head = moves[1].To // the turn's start went unseen
	}
	g.saveCheckpoint("commit " + git.ShortID(moves[0].To))
}

func (g *guard) saveCheckpoint(note string) {
	_, err := checkpoint.Save(g.project, note, g.now.time())
	g.failed(err)
}
