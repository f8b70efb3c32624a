package checkpoint

import (
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
)

// The first release kept each checkpoint as a commit, which `git push --mirror` sent:
//
//	refs/agentpack/main/STORE/NUMBER
//	refs/agentpack/worktrees/WORKTREE/STORE/NUMBER
const oldRefs = "refs/agentpack/"

// Migrate moves all of those into stores, with their IDs, and deletes the refs.
// None becomes automatic, since the commits do not say which were named. Commands
// that write call it even if they need no checkpoint, so that it comes before a push.
func Migrate(p *project.Project) error {
	type migratedKey struct{}
	_, err := project.MemoSaved(p, migratedKey{}, func() (any, error) { return nil, migrate(p.Git) })
	return err
}

func migrate(repo *git.Repo) error {
	if repo == nil {
		return nil
	}
	refs, err := repo.CommitRefs(oldRefs)
	refs = slices.DeleteFunc(refs, func(ref git.CommitRef) bool {
		return !strings.Contains(ref.Message, "\nAgentpack-Checkpoint: 1\n")
	})
	if err != nil || len(refs) == 0 {
		return err
	}
	byStore := map[string][]Checkpoint{}
	for _, ref := range refs {
		dir, c := fromRef(repo, ref)
		byStore[dir] = append(byStore[dir], c)
	}
	for _, dir := range slices.Sorted(maps.Keys(byStore)) {
		if err := withStoreAt(repo, dir, func(s *store) error { return s.adopt(byStore[dir]) }); err != nil {
			return fmt.Errorf("the checkpoints under %s could not be moved, and are still there: %w", oldRefs, err)
		}
		_ = os.Remove(dir + ".cache") // the first release's, if it is there
	}
	if err := repo.DeleteRefs(refs); err != nil {
		// Another process may have been quicker.
		if left, _ := repo.CommitRefs(path.Dir(refs[0].Name)); len(left) > 0 {
			return err
		}
	}
	mainDir, _ := repo.WorktreeDir("")
	removeIfEmpty(path.Join(mainDir, oldRefs))
	return nil
}

// fromRef reads an old checkpoint and names its store. The main worktree takes those of a removed one.
func fromRef(repo *git.Repo, ref git.CommitRef) (dir string, c Checkpoint) {
	c = parseRecord(ref.Message)
	c.hash, c.tree, c.Time = ref.Commit, ref.Tree, ref.Time
	owner, name := path.Split(path.Dir(ref.Name))
	worktree := ""
	if strings.HasPrefix(owner, oldRefs+"worktrees/") {
		worktree = path.Base(owner)
	}
	gitDir, exists := repo.WorktreeDir(worktree)
	if !exists {
		gitDir, _ = repo.WorktreeDir("")
		c.foreign, c.Note = true, c.Note+" (from the removed worktree "+worktree+")"
	}
	return storeDir(gitDir, name), c
}

// adopt adds those of the checkpoints that an earlier, interrupted run did not.
func (s *store) adopt(old []Checkpoint) error {
	var trees []string
	for _, c := range old {
		trees = append(trees, c.tree)
	}
	if err := s.objects.Add(trees); err != nil {
		return err
	}
	for _, c := range old {
		if slices.ContainsFunc(s.all, func(held Checkpoint) bool { return held.hash == c.hash }) {
			continue
		}
		if err := s.add(&c); err != nil {
			return err
		}
	}
	return nil
}
