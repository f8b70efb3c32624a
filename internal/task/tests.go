package task

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/secret"
	"github.com/agentpack/agentpack/internal/task/testrun"
)

// runTests runs the test command, and returns the work tree as it then is. The
// run is nil if the pack has no such command.
func runTests(
	p *project.Project, before *fingerprint.Snapshot, options Options, l pack.Language,
) (run *edit.Run, after *fingerprint.Snapshot, err error) {
	suite := testrun.Suite{Command: options.Test}
	if options.Test == "" {
		suite, err = testrun.PackSuite(p)
	}
	if err != nil || suite.Command == "" {
		return nil, before, err
	}
	result, err := testrun.Run(testrun.Request{
		Command: suite.Command, LeftOut: suite.LeftOut,
		Dir: p.Abs(p.PackDir), Env: p.Env, Timeout: options.Timeout, Output: options.Output,
	})
	if err != nil {
		return nil, nil, fmt.Errorf("%w; the card is as it was", err)
	}
	if after, err = fingerprint.Take(p); err != nil {
		return nil, nil, err
	}
	run = &edit.Run{
		Command: onOneLine(secret.Redact(suite.Command)), Passed: result.Outcome == testrun.Passed,
		Result: result.Describe(l), Failures: result.Failures, Ended: options.Now(), Work: after.Work,
	}
	if after.Alters(before) {
		run.Work = before.Work // the tests saw other code than is here now
	}
	return run, after, nil
}

// onOneLine quotes a script of several lines so that it fits a code span and still runs.
func onOneLine(command string) string {
	if !strings.ContainsFunc(command, unicode.IsControl) {
		return command
	}
	escapes := strings.NewReplacer(`\`, `\\`, "'", `\'`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
	return "eval $'" + escapes.Replace(command) + "'"
}
