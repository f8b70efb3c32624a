package pack

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/shell"
)

// Suite is what an instruction file means by "run the tests". For
//
//   - Test: `make db`, then `make test` (or `pytest -k NAME` for one test)
//
// Run is the first two commands, and LeftOut is the third.
type Suite struct {
	Run     []Written // in the order given
	LeftOut []Written // alternatives, examples, and test commands outside the Test field
	// HasField is set if a label says that Run are the tests. Otherwise that is a guess.
	HasField bool
}

// TestSuite returns the commands of the Test field. Without such a field it
// takes the best test command or, where each starts with a cd, the best for each folder.
func (o Outline) TestSuite() (suite Suite) {
	for _, part := range o.testParts() {
		if len(suite.Run) > 0 {
			break
		}
		for _, value := range o.Fields(part) {
			isTopic := !value.Exact && o.Doc.Blocks[o.Doc.BlockAt(value.Label.Start)].Kind == markdown.HeadingLine
			if _, ok := mainCommand(value, part); ok && !isTopic {
				suite.addField(value)
			}
		}
	}
	suite.HasField = len(suite.Run) > 0
	for _, written := range o.TestCommands() {
		if shell.IsRunnable(written.Text) {
			suite.add(written, !suite.HasField && !shell.HasBlank(written.Text) && suite.lacksFolderOf(written))
		}
	}
	for _, part := range o.testParts() {
		for _, written := range commandsIn(o.Doc, part.Body) {
			if o.isUnderOtherTestLabel(written, part) {
				suite.add(written, false)
			}
		}
	}
	return suite
}

// isUnderOtherTestLabel spots the command in "Integration tests: `make it`".
func (o Outline) isUnderOtherTestLabel(written Written, part Part) bool {
	before := o.Doc.Text[o.Doc.LineAt(written.Range.Start).Start:written.Range.Start]
	label := before[:max(strings.LastIndexAny(before, ":：|"), 0)]
	if !hasWord(label, "test tests e2e integration 测试") || o.Fields(part).Overlap(written.Range) {
		return false
	}
	return shell.IsRunnable(written.Text) && (strings.Contains(written.Text, " ") || runsTests(written))
}

func (s *Suite) add(written Written, runs bool) {
	isSame := func(other Written) bool { return other.Text == written.Text }
	switch {
	case slices.ContainsFunc(s.Run, isSame):
	case runs:
		s.Run, s.LeftOut = append(s.Run, written), slices.DeleteFunc(s.LeftOut, isSame)
	case !slices.ContainsFunc(s.LeftOut, isSame):
		s.LeftOut = append(s.LeftOut, written)
	}
}

func (s *Suite) lacksFolderOf(written Written) bool {
	folder, _, _ := strings.Cut(written.Text, " && ")
	return !slices.ContainsFunc(s.Run, func(other Written) bool {
		bothMove := strings.HasPrefix(folder, "cd ") && strings.HasPrefix(other.Text, "cd ")
		return !bothMove || strings.HasPrefix(other.Text, folder+" && ")
	})
}

// addField runs each command that runs tests, unless the text offers it as a
// choice. Any other command may be harmful, so it must be plainly a step.
func (s *Suite) addField(value Value) {
	mentions := mentionsIn(value)
	main := slices.IndexFunc(mentions, mention.isSuite)
	if main < 0 {
		main = slices.IndexFunc(mentions, func(m mention) bool { return !m.isChoice() && !m.SetsUp })
	}
	if main < 0 && len(s.Run) == 0 { // the words around the only command do not make it a choice
		main = slices.IndexFunc(mentions, func(m mention) bool { return !shell.HasBlank(m.Text) && !m.SetsUp })
	}
	for i, m := range mentions {
		isStep := i > main && m.followsOn() || i < main && mentions[i+1].followsOn()
		runs := (i == main || m.isSuite() || isStep && !m.isChoice()) && !s.covers(m.Written)
		isName := !strings.Contains(m.Text, " ") && !shell.RunsTests(m.Text) && !strings.HasPrefix(m.Text, "./")
		isCommand := !isName && (runs || !m.SetsUp)
		if i == main || isCommand || runs && m.inList {
			s.add(m.Written, runs)
		}
	}
}

// covers reports whether a command only adds an option or a path to one that
// runs, as `pytest -k slow` does to `pytest`. It shows how to run a part.
func (s *Suite) covers(written Written) bool {
	return slices.ContainsFunc(s.Run, func(other Written) bool {
		added, ok := strings.CutPrefix(written.Text, other.Text+" ")
		return ok && shell.RunsTests(other.Text) && strings.ContainsAny(added, "-/.") && !strings.Contains(added, "&&")
	})
}
