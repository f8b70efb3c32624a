package testrun

import (
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/shell"
)

// Outcome is how a run ended.
type Outcome int

// Only Passed is a pass.
const (
	Failed Outcome = iota
	Passed
	TimedOut
	Empty    // the runner found no test, or skipped them all
	Unproven // a failure was ignored, as by `|| true`, or a command was left running
	Cached   // the runner replayed an earlier result
)

// Result is what a run showed.
type Result struct {
	Outcome Outcome
	Counts
	ExitCode int
	Timeout  time.Duration
	Hidden   string   // the command whose lost status decided the outcome, if one did
	LeftOut  []string // as in the Request
}

// judge decides a run that ended by itself.
func (r *Result) judge(command string, notes []note) Outcome {
	if r.ExitCode != 0 || r.Failed > 0 {
		return Failed
	}
	outcome := Passed
	for _, n := range notes {
		isExpected := n.cause == shell.Tolerated || n.status == brokenPipe
		switch {
		case n.cause == 0 || n.cause == shell.Tolerated && !shell.DoesWork(n.command):
		case n.status != unseen && !isExpected:
			r.Hidden = strings.TrimSpace(n.command)
			return Failed
		case isExpected && r.ShowsPass() && (n.status == unseen || !shell.RunsTests(n.command)):
			// The tests were seen to pass, so this was some other step.
		default:
			r.Hidden, outcome = strings.TrimSpace(n.command), Unproven
		}
	}
	switch {
	case outcome != Passed:
		return outcome
	case r.FromCache:
		return Cached
	case r.Passed == 0 && (r.Seen || ranNothing(command, notes)), r.Packages && leftEarly(command):
		return Empty
	}
	return Passed
}

// ranNothing reports whether Make or npm was asked for the tests, and ran no script
// or only placeholders, such as `echo "none yet"`.
func ranNothing(command string, notes []note) bool {
	// npm hands over no script that is empty or absent.
	isWatched := watchesRecipes && (strings.HasPrefix(command, "npm ") || strings.Contains(command, "--if-present"))
	scripts := []string{command}
	for _, n := range notes {
		if n.cause == 0 {
			isWatched, scripts = true, append(scripts, n.command)
		}
	}
	doesSomething := func(call shell.Call) bool {
		return !shell.InList("make npm pnpm yarn cd echo printf true : exit", call.Program())
	}
	return isWatched && !slices.ContainsFunc(scripts, func(script string) bool {
		calls, err := shell.Split(script)
		isUnknown := err != nil || len(script) >= maxNoted || strings.ContainsAny(script, "$`")
		return isUnknown || slices.ContainsFunc(calls, doesSomething)
	})
}

// leftEarly is for a run in which Go named no test. If the command is a plain
// `go test`, Go was asked to name each, so TestMain returned before any ran.
func leftEarly(command string) bool {
	calls, _ := shell.Split(command)
	calls = slices.DeleteFunc(calls, shell.Call.ChangesDir)
	return len(calls) == 1 && calls[0].Program() == "go"
}

// ProvesPass judges a run that someone else made, from its command and its output.
// exitedZero is false if the status is unknown.
func (c Counts) ProvesPass(command string, exitedZero bool) bool {
	if c.Seen {
		return c.ShowsPass() && !c.FromCache
	}
	return exitedZero && !c.FromCache && !discardsStatus(command) && !strings.Contains(command, "--if-present")
}

func discardsStatus(text string) bool {
	_, masked := shell.MaskedStatus(text)
	calls, _ := shell.Split(text)
	return masked || slices.ContainsFunc(calls, func(call shell.Call) bool {
		script, ok := call.Unwrapped().InnerScript()
		return ok && discardsStatus(script.Text)
	})
}
