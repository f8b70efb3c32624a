// Package git runs the git program. No other package does.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// deadline ends a git that hangs. The slowest call on 100,000 files takes seconds.
const deadline = 2 * time.Minute

// ErrNotInstalled means that there is a repository but no git to read it with.
var ErrNotInstalled = errors.New("git is not installed or not on PATH; install it to check this repository")

// Repo is a work tree. Paths given to it and returned by it are relative to Root.
type Repo struct {
	Root string
	env  []string
}

// Find returns the repository that holds dir, or nil. It starts no process,
// because a hook must answer most events without one.
func Find(dir string, env []string) *Repo {
	for {
		if isGitDir(filepath.Join(dir, ".git")) {
			return &Repo{Root: dir, env: env}
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return nil
		}
		dir = parent
	}
}

// isGitDir accepts a real git folder, or the file that stands for one in a
// linked worktree or a submodule.
func isGitDir(name string) bool {
	info, err := os.Stat(name)
	if err == nil && info.IsDir() {
		_, err = os.Lstat(filepath.Join(name, "HEAD"))
	}
	return err == nil
}

// Dir returns this worktree's own git directory.
func (r *Repo) Dir() string {
	dir := filepath.Join(r.Root, ".git")
	pointer, err := os.ReadFile(dir)
	if err != nil {
		return dir
	}
	dir = strings.TrimSpace(strings.TrimPrefix(string(pointer), "gitdir:"))
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(r.Root, dir)
}

// WithEnv returns the same repository with more variables set for git.
func (r *Repo) WithEnv(variables ...string) *Repo {
	return &Repo{Root: r.Root, env: slices.Concat(r.env, variables)}
}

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
	cmd.Env = slices.Concat(r.env, []string{"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C"})
	return cmd
}

// run returns git's standard output, also when git fails.
func (r *Repo) run(args ...string) (string, error) { return r.runWithInput("", args...) }

func (r *Repo) runWithInput(input string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	cmd := r.command(ctx, args...)
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	err := cmd.Run()
	return stdout.String(), failure(ctx, args, err, stderr.String())
}

// failure words the outcome of a git process for the user.
func failure(ctx context.Context, args []string, err error, stderr string) error {
	name := ""
	if i := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") }); i >= 0 {
		name = args[i]
	}
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return ErrNotInstalled
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("git %s did not finish within %s", name, deadline)
	case exited:
		return &Error{Command: name, Code: exit.ExitCode(), Stderr: strings.TrimPrefix(strings.TrimSpace(stderr), "fatal: ")}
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
