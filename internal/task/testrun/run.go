package testrun

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/shell"
)

// DefaultTimeout is go test's own limit for one package, and ample for unit tests.
const DefaultTimeout = 10 * time.Minute

// grace is how long a test has to clean up once it is asked to end, and how long
// a server that it left behind may hold its output open.
const grace = time.Second

// ErrInterrupted means that a signal, such as Ctrl-C, ended the run.
var ErrInterrupted = errors.New("the test run was interrupted")

// Outcome is how a run ended.
type Outcome int

// Only Passed is a pass.
const (
	Failed Outcome = iota
	Passed
	TimedOut
	Empty    // the runner found no test, or skipped them all
	Unproven // the command discards its status, as with `|| true`, and showed no pass
)

// Request is one command to run.
type Request struct {
	Command string
	Dir     string // as the operating system names it
	Env     []string
	Timeout time.Duration
	Output  io.Writer // gets the command itself, then all that it prints
}

// Result is what a run showed.
type Result struct {
	Outcome Outcome
	Counts
	ExitCode int
	Timeout  time.Duration
}

// Run shows a command, runs it in a shell and waits for it. A failure anywhere in
// a pipeline fails the run. When Run returns, the command's whole process group
// has been ended.
func Run(request Request) (Result, error) {
	bash, err := findShell()
	if err != nil {
		return Result{}, err
	}
	// A reader that leaves early, as `head` does, must not end us while the tests go on.
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	defer signal.Stop(brokenPipe)
	if _, err := fmt.Fprintf(request.Output, "$ %s\n", display.Text(request.Command)); err != nil {
		return Result{}, err // a command that cannot be shown is not run
	}
	// The command has a process group of its own, which the terminal's signals do not reach.
	signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	ctx, cancel := context.WithTimeout(signalled, request.Timeout)
	defer cancel()

	// -e, so that the first of several commands cannot fail unseen.
	cmd := exec.CommandContext(ctx, bash, "-e", "-o", "pipefail", "-c", "--", request.Command)
	var output reader
	live := &liveOutput{to: request.Output}
	cmd.Dir, cmd.Env, cmd.WaitDelay = request.Dir, request.Env, grace
	cmd.Stdout = io.MultiWriter(&output, live)
	cmd.Stderr = cmd.Stdout
	err = runInGroup(cmd)
	live.flush()

	switch {
	case signalled.Err() != nil:
		return Result{}, ErrInterrupted
	case cmd.ProcessState == nil && ctx.Err() == nil:
		return Result{}, fmt.Errorf("the test command could not start: %w", err)
	}
	result := Result{Counts: output.finish(), ExitCode: cmd.ProcessState.ExitCode(), Timeout: request.Timeout}
	result.Outcome = result.judge(request.Command, err != nil && !errors.Is(err, exec.ErrWaitDelay) && ctx.Err() != nil)
	return result, nil
}

func (r Result) judge(text string, timedOut bool) Outcome {
	switch {
	case timedOut:
		return TimedOut
	case r.ExitCode != 0 || r.Failed > 0: // a pipe inside a script may have lost the status
		return Failed
	case r.Seen && r.Passed == 0:
		return Empty
	case !r.Seen && discardsStatus("set -e -o pipefail\n"+text):
		return Unproven
	}
	return Passed
}

// discardsStatus also looks into `sh -c` scripts, which the outer shell's options do not reach.
func discardsStatus(text string) bool {
	_, masked := shell.MaskedStatus(text)
	calls, _ := shell.Split(text)
	return masked || slices.ContainsFunc(calls, func(call shell.Call) bool {
		script, ok := call.Unwrapped().InnerScript()
		return ok && discardsStatus(script.Text)
	})
}
