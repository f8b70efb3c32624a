package cli

import (
	"cmp"
	"errors"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/project"
)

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
	dir, remove, err := t.project.Git.Checkout(revision)
	if err != nil {
		return nil, err
	}
	if t.project, err = project.OpenAt(filepath.Join(dir, t.project.PackDir), s.Env); err != nil {
		return nil, errors.Join(err, remove())
	}
	return remove, nil
}
