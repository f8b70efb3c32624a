package cli

import (
	"cmp"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/project"
)

func namesRevision(c *cli.Context) bool { return c.IsSet("rev") || c.Bool("pushed") }

// checkOutRevision points the target at the commit that --rev or --pushed names, if either is given.
// The returned function removes what that took.
func (s System) checkOutRevision(c *cli.Context, t *target) (remove func() error, err error) {
	revision := c.String("rev")
	if c.Bool("pushed") {
		// For a branch's first push, pre-commit names the branch and no commit.
		revision = cmp.Or(revision, s.getenv("PRE_COMMIT_LOCAL_BRANCH"), s.getenv("PRE_COMMIT_TO_REF"), "HEAD")
	}
	if revision == "" {
		return func() error { return nil }, nil
	}
	if t.project.Git == nil {
		return nil, errors.New("there is no commit to check: this is not a git repository")
	}
	// Ctrl-C waits for the removal: a checkout that is left behind keeps git from switching to its branch.
	signalled, stop := signal.NotifyContext(c.Context, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	dir, removeCheckout, err := t.project.Git.Checkout(revision)
	if err != nil {
		stop()
		return nil, err
	}
	remove = func() error {
		defer stop()
		err := removeCheckout()
		if signalled.Err() != nil {
			return errors.Join(errors.New("interrupted, so the check is incomplete"), err)
		}
		return err
	}
	if t.project, err = project.OpenAt(filepath.Join(dir, t.project.PackDir), s.Env); err != nil {
		return nil, errors.Join(err, remove())
	}
	return remove, nil
}
