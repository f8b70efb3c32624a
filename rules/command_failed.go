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
		Check: func(pass *lint.Pass) {
			type job struct{ command, dir string }
			results := map[job]testrun.Result{}
			for _, doc := range pass.Documents() {
				commands, dir := testsToRun(pass, doc)
				for _, written := range commands {
					result, ran := results[job{written.Text, dir}]
					if !ran {
						var err error
						result, err = testrun.Run(testrun.Request{
							Command: written.Text, Dir: pass.Project.Abs(dir), Env: pass.Project.Env, Timeout: testrun.DefaultTimeout, Output: pass.RunOutput,
						})
						if err != nil {
							pass.Fail(err)
							return
						}
						results[job{written.Text, dir}] = result
					}
					reportRun(pass, doc, written, result)
				}
			}
			if len(results) == 0 {
				pass.Skip("no test command to run; give one under Commands in AGENTS.md")
			}
		},
	}
}

// testsToRun returns a document's test commands and the folder that they run in.
func testsToRun(pass *lint.Pass, doc *lint.Document) ([]pack.Written, string) {
	switch {
	case !pass.Selected(doc.Path):
	case doc.Role == lint.RootAgents:
		return testrun.Commands(doc.Document), pass.Project.PackDir
	case doc.Role == lint.Instructions && path.Base(doc.Names[0]) == project.AgentsFile:
		return testrun.Commands(doc.Document), path.Dir(doc.Names[0])
	case doc.Role == lint.State:
		card := pack.ReadCard(doc.Document)
		written, ok := testrun.CardCommand(card)
		dir, err := testrun.CardDirectory(pass.Project, card)
		if ok && err == nil {
			return []pack.Written{written}, dir
		}
		if ok {
			pass.Report(lint.Diagnostic{File: doc.File, Range: written.Range, Message: "the test command was not run: " + err.Error(), Help: "correct the Directory field, or run `agentpack handoff`"})
		}
	}
	return nil, ""
}

func reportRun(pass *lint.Pass, doc *lint.Document, written pack.Written, result testrun.Result) {
	d := lint.Diagnostic{File: doc.File, Range: written.Range, Message: "the test command " + result.Describe(pack.English)}
	switch result.Outcome {
	case testrun.Passed:
		return
	case testrun.Failed:
		d.Help = "make the tests pass, or correct the command; its output is above"
	case testrun.TimedOut:
		d.Help = "give a command that ends by itself: no watch mode, and no test that hangs"
	case testrun.Empty:
		d.Severity, d.Help = lint.Warning, "add a test, or point the command at the tests that exist"
	case testrun.Unproven:
		d.Severity, d.Help = lint.Warning, "let the command end with the tests' own exit status"
	}
	for _, name := range result.Failures {
		d.Details = append(d.Details, "failed: "+display.Line(name))
	}
	pass.Report(d)
}
