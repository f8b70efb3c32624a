package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// deadline ends a git that hangs. The slowest call on 100,000 files takes seconds.
const deadline = 2 * time.Minute

// errNotInstalled means that there is a repository but no git to read it with.
var errNotInstalled = errors.New("git is not installed or not on PATH; install it to check this repository")

// Error is a git call that failed.
type Error struct {
	Command string
	Code    int
	Stderr  string
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s exited with status %d", e.Command, e.Code)
	}
	return fmt.Sprintf("git %s: %s", e.Command, e.Stderr)
}

// ExitCode is the status that git gave for err, or -1 if git did not finish.
func ExitCode(err error) int {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Code
	}
	return -1
}

// command prepares a call that takes no optional lock, so that it never
// rewrites the index, and never fetches or prompts.
func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.Root
	own := []string{"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C"}
	cmd.Env = slices.Concat(r.env, own)
	return cmd
}

// run returns git's standard output, also when git fails.
func (r *Repo) run(args ...string) (string, error) { return r.runWithInput("", args...) }

func (r *Repo) runWithInput(input string, args ...string) (string, error) {
	var stdout strings.Builder
	err := r.stream(input, args, func(out *bufio.Reader) error {
		_, err := out.WriteTo(&stdout)
		return err
	})
	return stdout.String(), err
}

// stream hands git's output to read as it comes. If read fails, git is ended.
func (r *Repo) stream(input string, args []string, read func(*bufio.Reader) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	cmd := r.command(ctx, args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	cmd.Env = append(cmd.Env, "GIT_FLUSH=0") // git waits for no answer here, so it may fill its buffer
	out, err := cmd.StdoutPipe()
	if err = cmp.Or(err, cmd.Start()); err != nil {
		return failure(ctx, args, err, "")
	}
	if err := read(bufio.NewReaderSize(out, 64<<10)); err != nil {
		cancel()
		_ = cmd.Wait() // it was just ended, and err says why
		return failure(ctx, args, err, "")
	}
	err = cmd.Wait()
	return failure(ctx, args, err, stderr.String())
}

// failure words the outcome of a git process for the user.
func failure(ctx context.Context, args []string, err error, stderr string) error {
	name := ""
	isCommand := func(arg string) bool { return !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") }
	if i := slices.IndexFunc(args, isCommand); i >= 0 {
		name = args[i]
	}
	stderr = strings.TrimPrefix(strings.TrimSpace(stderr), "fatal: ")
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return errNotInstalled
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("git %s did not finish within %s", name, deadline)
	case exited && strings.Contains(stderr, "dubious ownership"): // every call fails alike, so it is said once
		return fmt.Errorf("git %s", stderr)
	case exited:
		return &Error{Command: name, Code: exit.ExitCode(), Stderr: stderr}
	}
	return err
}

// splitNUL splits the output of a -z option.
func splitNUL(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}
