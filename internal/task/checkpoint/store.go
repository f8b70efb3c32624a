package checkpoint

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
)

// store is one pack's checkpoints in one worktree. Git deletes it with that worktree.
type store struct {
	dir     string
	all     []Checkpoint // newest first
	objects *git.Store
	drafts  *safefile.Drafts
}

// locate returns the folder of p's store, once any checkpoints under refs have moved.
func locate(p *project.Project) (string, error) {
	if p.Git == nil {
		return "", ErrNoRepository
	}
	name := "checkpoints"
	if p.PackDir != "." {
		name = fmt.Sprintf("checkpoints-%.6x", sha256.Sum256([]byte(p.PackDir)))
	}
	return storeDir(p.Git.Dir(), name), Migrate(p)
}

func storeDir(gitDir, name string) string { return filepath.Join(gitDir, "agentpack", name) }

func withStore(p *project.Project, work func(*store) error) error {
	dir, err := locate(p)
	if err != nil {
		return err
	}
	return withStoreAt(p.Git, dir, work)
}

// withStoreAt runs work while no other process uses the store.
func withStoreAt(repo *git.Repo, dir string, work func(*store) error) (err error) {
	// It holds copies of private files, so only its owner may enter it.
	if err := errors.Join(os.MkdirAll(filepath.Dir(dir), 0o777), os.MkdirAll(dir, 0o700)); err != nil {
		return err
	}
	s := &store{dir: dir}
	if s.drafts, err = safefile.Lock(dir); err != nil {
		return err
	}
	defer s.drafts.Release()
	if s.all, err = readRecords(dir); err != nil {
		return err
	}
	if s.objects, err = repo.OpenStore(filepath.Join(dir, "objects")); err != nil {
		return err
	}
	if err = work(s); err == nil && s.objects.IsUntidy() {
		_ = s.compact() // the work is done all the same, and the next call tries again
	}
	return err
}

// add makes c the newest checkpoint, and drops the automatic ones that it pushes out.
func (s *store) add(c *Checkpoint) error {
	c.number = 1
	if len(s.all) > 0 {
		c.number += s.all[0].number
	}
	if c.hash == "" {
		c.hash = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, c.number, c.record())))
	}
	c.ID = git.ShortID(c.hash)
	if err := s.write(c); err != nil {
		return err
	}
	s.all = slices.Insert(s.all, 0, *c)
	automatic := 0
	return s.drop(func(c Checkpoint) bool {
		if c.Automatic {
			automatic++
		}
		return c.Automatic && automatic > MaxAutomatic
	})
}

func (s *store) recordFile(c *Checkpoint) string { return filepath.Join(s.dir, strconv.Itoa(c.number)) }

func (s *store) write(c *Checkpoint) error { return s.drafts.Write(s.recordFile(c), c.record()) }

// drop asks about each checkpoint, newest first.
func (s *store) drop(unwanted func(Checkpoint) bool) error {
	var rest []Checkpoint
	for _, c := range s.all {
		if !unwanted(c) {
			rest = append(rest, c)
		} else if err := os.Remove(s.recordFile(&c)); err != nil {
			return err
		}
	}
	s.all = rest
	return nil
}

func (s *store) trees() []string {
	var trees []string
	for _, c := range s.all {
		trees = append(trees, c.tree)
	}
	return trees
}

func (s *store) compact() error { return s.objects.Compact(s.trees()) }
