package brief

import (
	"io"
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/secret"
	"github.com/agentpack/agentpack/internal/task/testrun"
)

// Rerun is the card's test, run again.
type Rerun struct {
	testrun.Result
	Command string
	Known   bool // it did not pass, in a way that the card already records
}

// Run repeats the card's test: its last attempt, else its last pass, else the
// Test command of AGENTS.md. A failure that the card does not record is drift.
func (r *Report) Run(output io.Writer, timeout time.Duration) error {
	if r.Problem() != "" {
		return nil
	}
	request, err := r.testToRepeat()
	if err != nil {
		return err
	}
	command := request.Command
	if command == "" {
		r.drift(unverifiable, nil, "No test was run: neither the card nor AGENTS.md gives a test command.",
			"没有运行测试：状态卡和 AGENTS.md 都没有给出测试命令。")
		return nil
	}
	request.Env, request.Timeout, request.Output = r.project.Env, timeout, output
	result, err := testrun.Run(request)
	if err != nil {
		return err
	}
	r.Rerun = &Rerun{Result: result, Command: command}
	ran := []any{code(command), result.Describe(r.language)}
	unrecorded := slices.DeleteFunc(slices.Clone(result.Failures), r.recordsFailure)
	switch {
	case result.Outcome == testrun.Passed:
		r.Drift = slices.DeleteFunc(r.Drift, func(d Drift) bool { return d.Kind == evidenceStale })
		r.note("%s was run just now on this code: %s.", "刚在现在的代码上运行了 %s：%s。", ran...)
		if r.facts.Attempt != nil {
			r.note("The failure that the card records is gone.", "状态卡记录的失败已经消失。")
		}
	case r.isKnown(result, unrecorded):
		r.Rerun.Known = true
		r.note("Known failure: just now %s %s, as the card records.",
			"已知失败：刚才 %s %s，与状态卡的记录一致。", ran...)
	case len(unrecorded) > 0:
		r.drift(testFailed, nil, "New failure: just now %s %s. The card does not record %s.",
			"新的失败：刚才 %s %s。状态卡没有记录 %s。", append(ran, r.someCode(unrecorded))...)
	default:
		r.drift(testFailed, nil, "New failure: just now %s %s, which the card does not record.",
			"新的失败：刚才 %s %s，状态卡没有这样的记录。", ran...)
	}
	return nil
}

func (r *Report) testToRepeat() (testrun.Request, error) {
	suite, err := testrun.PackSuite(r.project)
	request := testrun.Request{Command: suite.Command, LeftOut: suite.LeftOut, Dir: r.project.Abs(r.project.PackDir)}
	if !r.hasWork() {
		return request, err
	}
	recorded := ""
	if r.facts.Attempt != nil {
		recorded = r.facts.Attempt.Command
	} else if written, ok := testrun.CardCommand(r.card); ok {
		dir, err := testrun.CardDirectory(r.project, r.card)
		if err != nil {
			return request, err
		}
		recorded, request.Dir = written.Text, r.project.Abs(dir)
	}
	// The card has a command with its credentials hidden, and AGENTS.md has it as it runs.
	if recorded == "" || secret.Redact(recorded) == secret.Redact(suite.Command) {
		return request, err
	}
	request.Command, request.LeftOut = recorded, nil
	return request, nil
}

// isKnown goes by the names of the failed tests, and by the outcome and its
// counts where the runner names none or the card had no room for all.
func (r *Report) isKnown(result testrun.Result, unrecorded []string) bool {
	if result.Outcome == testrun.Failed && len(result.Failures) > 0 && len(unrecorded) == 0 {
		return true
	}
	attempt := r.facts.Attempt
	if attempt == nil || !strings.Contains(attempt.Text, result.Describe(r.language)) {
		return false
	}
	allNamedFailAgain := len(result.Failures)-len(unrecorded) >= len(attempt.Failures)
	return len(unrecorded) == 0 || attempt.Truncated() && allNamedFailAgain
}

// recordsFailure reports whether the last attempt or Blockers names the test.
func (r *Report) recordsFailure(name string) bool {
	if r.facts.Attempt != nil && slices.Contains(r.facts.Attempt.Failures, edit.FailureName(name)) {
		return true
	}
	if !r.hasWork() {
		return false
	}
	part, _ := r.card.Find(pack.Blockers)
	if _, last, ok := strings.Cut(name, ".py::"); ok { // people leave out pytest's file
		name = last
	}
	// A test called "adds" is not named by a sentence that happens to use the word.
	blockers := r.card.Text(part)
	cannotBeAWord := strings.Contains(strings.ToLower(name), "test")
	return strings.Contains(blockers, code(name)) || cannotBeAWord && mentions(blockers, name)
}
