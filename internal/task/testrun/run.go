// Package testrun runs a test command and says whether it passed. No other
// package runs a command that came from a document.
//
// A pass is something that was seen, and exit status 0 is not enough. Take
// `make test`, whose recipe is `go test ./... | tee log`. It exits 0 when a test
// fails, when Go replays a cached result, and when every test is skipped. So a
// run has three parts: the environment turns caches off (environment.go), a
// watcher logs each failure that a script hides (watch.go), and a reader counts
// the tests in the output (counts.go), also where that is hidden (copies.go).
// verdict.go weighs the three.
package testrun

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/secret"
)

// DefaultTimeout is go test's own limit for one package, and ample for unit tests.
const DefaultTimeout = 10 * time.Minute

// grace is how long a test has to clean up once it is asked to end, and how long
// a server that it left behind may hold its output open.
const grace = time.Second

// ErrInterrupted means that a signal, such as Ctrl-C, ended the run.
var ErrInterrupted = errors.New("the test run was interrupted")

// Request is one command to run.
type Request struct {
	Command string
	LeftOut []string // test commands that are not run, for the result to name
	Dir     string   // as the operating system names it
	Env     []string
	Timeout time.Duration
	Output  io.Writer // gets the command itself, then all that it prints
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
	readerLeft := make(chan os.Signal, 1)
	signal.Notify(readerLeft, syscall.SIGPIPE)
	defer signal.Stop(readerLeft)
	if _, err := fmt.Fprintf(request.Output, "$ %s\n", display.Text(request.Command)); err != nil {
		return Result{}, err // a command that cannot be shown is not run
	}
	// The command has a process group of its own, which the terminal's signals do not reach.
	signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	ctx, cancel := context.WithTimeout(signalled, request.Timeout)
	defer cancel()

	return runWatched(ctx, bash, request)
}

// scratchPrefix starts the name of the folder that holds a watcher's files.
const scratchPrefix = "agentpack-test-"

// strict keeps the first of several commands from failing unseen.
const strict = "set -e -o pipefail; "

func runWatched(ctx context.Context, bash string, request Request) (Result, error) {
	dir, err := scratchFolder()
	if err != nil {
		return Result{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // the verdict does not depend on it
	w, env := watcher{dir, request.Dir, bash}, environment(request.Env)
	if env == nil {
		env = os.Environ()
	}
	if env, err = w.withoutCaches(env); err != nil {
		return Result{}, err
	}
	env, stop, err := w.watchRecipes(env, request.Dir)
	if err != nil {
		return Result{}, err
	}
	defer stop()

	cmd := exec.CommandContext(ctx, bash, "-c", "--", w.watched(strict+request.Command))
	var output reader
	live := secret.NewWriter(request.Output)
	var shown io.Writer = live
	if !strings.Contains(request.Command, " -v") {
		shown = withoutGoProgress{live}
	}
	cmd.Dir, cmd.Env, cmd.WaitDelay = request.Dir, env, grace
	cmd.Stdout = io.MultiWriter(&output, shown)
	cmd.Stderr = cmd.Stdout
	err = runInGroup(cmd, dir)
	live.Flush()

	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return Result{}, ErrInterrupted
	case cmd.ProcessState == nil && ctx.Err() == nil:
		return Result{}, fmt.Errorf("the test command could not start: %w", err)
	}
	result := Result{Outcome: TimedOut, Counts: w.fullest(output.finish()), ExitCode: cmd.ProcessState.ExitCode(),
		Timeout: request.Timeout, LeftOut: request.LeftOut}
	if ctx.Err() != nil && err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return result, nil
	}
	notes, err := w.notes()
	if err != nil {
		return Result{}, fmt.Errorf("the tests removed agentpack's temporary folder: %w", err)
	}
	result.Outcome = result.judge(request.Command, notes)
	return result, nil
}
