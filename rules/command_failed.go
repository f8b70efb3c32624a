package rules

import (
	"path"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/task/testrun"
	"github.com/agentpack/agentpack/lint"
)

func commandFailed() *lint.Rule {
	return &lint.Rule{
		Name:     "command-failed",
		Summary:  "With --run: a test command fails or times out",
		Severity: lint.Error,
		NeedsRun: true,
		// One Check, not a CheckFile each: test suites must not run at the same time.
		Check: runTestCommands,
	}
}

func runTestCommands(pass *lint.Pass) {
	type job struct{ command, dir string }
	results := map[job]testrun.Result{}
	for _, doc := range pass.Documents() {
		suite, dir := testsToRun(pass, doc)
		if suite.Command == "" {
			continue
		}
		result, ran := results[job{suite.Command, dir}]
		if !ran {
			var err error
			result, err = testrun.Run(testrun.Request{Command: suite.Command, Dir: pass.Project.Abs(dir),
				Env: pass.Project.Env, Timeout: testrun.DefaultTimeout, Output: pass.RunOutput})
			if err != nil {
				pass.Fail(err)
				return
			}
			results[job{suite.Command, dir}] = result
		}
		reportRun(pass, lint.Diagnostic{File: doc.File, Range: suite.Range}, result)
		for _, command := range suite.LeftOut {
			pass.Skip(doc.Path + ": not run, as an alternative or an example: " + display.Line(command))
		}
	}
	if len(results) == 0 {
		pass.Skip("no test command to run; give one under Commands in AGENTS.md")
	}
}

// testsToRun returns a document's tests and the folder that they run in.
func testsToRun(pass *lint.Pass, doc *lint.Document) (testrun.Suite, string) {
	switch {
	case !pass.Selected(doc.Path):
	case doc.Role == lint.RootAgents:
		return testrun.SuiteOf(doc.Document), pass.Project.PackDir
	case doc.Role == lint.Instructions && path.Base(doc.Names[0]) == project.AgentsFile:
		return testrun.SuiteOf(doc.Document), path.Dir(doc.Names[0])
	case doc.Role == lint.State:
		card := pack.ReadCard(doc.Document)
		written, ok := testrun.CardCommand(card)
		dir, err := testrun.CardDirectory(pass.Project, card)
		if ok && err == nil {
			return testrun.Suite{Command: written.Text, Range: written.Range}, dir
		}
		if ok {
			pass.Report(lint.Diagnostic{
				File: doc.File, Range: written.Range, Message: "the test command was not run: " + err.Error(),
				Help: "correct the Directory field, or run `agentpack handoff`",
			})
		}
	}
	return testrun.Suite{}, ""
}

func reportRun(pass *lint.Pass, d lint.Diagnostic, result testrun.Result) {
	d.Message = "the test command " + result.Describe(pack.English)
	switch result.Outcome {
	case testrun.Passed:
		return
	case testrun.Failed:
		d.Help = "make the tests pass, or correct the command; its output is above"
	case testrun.TimedOut:
		d.Help = "give a command that ends by itself: no watch mode, and no test that hangs"
	case testrun.Empty:
		d.Severity, d.Help = lint.Warning, "add a test, or point the command at the tests that exist"
	case testrun.Cached:
		d.Severity, d.Help = lint.Warning, "give the command the option that makes its runner run the tests again"
	case testrun.Unproven:
		d.Severity, d.Help = lint.Warning, "let the command run the tests, and end with their own exit status"
	}
	for _, name := range result.Failures {
		d.Details = append(d.Details, "failed: "+display.Line(name))
	}
	pass.Report(d)
}
