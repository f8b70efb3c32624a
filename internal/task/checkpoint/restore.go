package checkpoint

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

// Outcome is what a restore did.
type Outcome struct {
	Before  *Checkpoint // the work as it was; restoring this one undoes the restore
	Written []string
	Removed []string
	Spared  []Spared
}

// Spared is a file that differs from the checkpoint and was left as it is.
type Spared struct{ Path, Reason string }

// Restore saves the present, and then makes the files match a checkpoint. It
// overwrites or removes only what that save holds, so it can always be undone.
func Restore(p *project.Project, to *Checkpoint, now time.Time) (*Outcome, error) {
	r := &restorer{project: p, to: to}
	err := withStore(p, func(s *store) error {
		changes, err := r.savePresent(s, now)
		if err != nil {
			return err
		}
		r.Before = &r.present.Checkpoint
		if err := s.add(r.Before, to.ID); err != nil {
			return err
		}
		if err := r.restore(changes); err != nil {
			return fmt.Errorf("the restore stopped part of the way: %w; nothing is lost, and `agentpack checkpoint restore %s` goes back", err, r.Before.ID)
		}
		return nil
	})
	slices.Sort(r.Written)
	slices.Sort(r.Removed)
	return &r.Outcome, err
}

type restorer struct {
	Outcome
	project *project.Project
	present *snapshot
	to      *Checkpoint
}

// savePresent returns what the restore has to change. It looks twice. The first
// look takes git's word that a file is unmodified, which a stale index can get
// wrong, so the second reads each file that is about to be replaced.
func (r *restorer) savePresent(s *store, now time.Time) (changes []git.TreeChange, err error) {
	s.cache = cache{}
	for range 2 {
		if r.present, err = s.snapshot("before restoring "+r.to.ID, now); err != nil {
			return nil, err
		}
		if changes, err = r.project.Git.TreeChanges(r.present.ref.Tree, r.to.ref.Tree, r.project.PackDir); err != nil {
			return nil, err
		}
		for _, change := range changes {
			if change.Old.Mode != "" {
				s.cache.dirty = append(s.cache.dirty, change.Old.Path)
			}
		}
	}
	s.cache = cache{} // git status may not notice all that is about to change
	return changes, nil
}

// restore brings the ignore rules back first. A file that they cover was not in
// the checkpoint because it was ignored, not because it was absent.
func (r *restorer) restore(changes []git.TreeChange) error {
	var rules, rest []git.TreeChange
	var untracked []string
	for _, change := range changes {
		name := change.New.Path
		switch reason := r.reasonToSpare(change); {
		case reason != "":
			r.Spared = append(r.Spared, Spared{name, reason})
		case path.Base(name) == ".gitignore" && r.present.isFolder(path.Dir(name)):
			rules = append(rules, change)
		default:
			rest = append(rest, change)
			if change.New.Mode == "" && r.present.untracked[name] {
				untracked = append(untracked, name)
			}
		}
	}
	if err := r.apply(rules); err != nil {
		return err
	}
	ignored := map[string]bool{}
	if len(rules) > 0 && len(untracked) > 0 {
		names, err := r.project.Git.Ignored(untracked)
		if err != nil {
			return err
		}
		for _, name := range names {
			ignored[name] = true
			r.Spared = append(r.Spared, Spared{name, "the checkpoint ignores it"})
		}
	}
	return r.apply(slices.DeleteFunc(rest, func(change git.TreeChange) bool { return ignored[change.New.Path] }))
}

func (r *restorer) reasonToSpare(change git.TreeChange) string {
	name := change.New.Path
	_, wasLeftOut := slices.BinarySearch(r.to.LeftOut, name)
	indexed, _ := r.present.index.Find(name)
	switch {
	case wasLeftOut:
		return "the checkpoint left it out"
	case change.Old.Mode == git.ModeSubmodule || change.New.Mode == git.ModeSubmodule:
		return "it is a submodule"
	case indexed.Sparse && r.present.lstat(name) == nil:
		return "it is outside the sparse checkout"
	case change.Old.Mode != "" && r.isLog(name) && !r.onlyAdds(change):
		return "decisions are never taken back"
	}
	return ""
}

// isLog covers the decision log, its archives and the symlinks that lead to it,
// and the log of another pack in a subfolder.
func (r *restorer) isLog(name string) bool {
	log := r.project.DecisionsPath()
	target, _ := r.project.Resolve(log) // one outside the repository matches nothing
	nested := path.Join(path.Dir(name), path.Base(config.Default().Decisions.Path))
	return slices.ContainsFunc([]string{log, target, nested}, func(log string) bool {
		return name == log || strings.HasPrefix(log, name+"/") || pack.IsArchive(log, name)
	})
}

// onlyAdds reports whether the checkpoint's text holds all of the present one,
// as when the log has since been emptied or cut short.
func (r *restorer) onlyAdds(change git.TreeChange) bool {
	if change.New.Mode != change.Old.Mode || change.New.Mode == git.ModeSymlink {
		return false
	}
	present, presentErr := r.project.Git.Blob(change.Old.Object)
	saved, savedErr := r.project.Git.Blob(change.New.Object)
	return presentErr == nil && savedErr == nil && strings.Contains(saved, present)
}

// apply removes before it writes, so that files and folders can swap places.
func (r *restorer) apply(changes []git.TreeChange) error {
	tree := workTree{r.project}
	var writes []git.TreeEntry
	for _, change := range changes {
		if change.New.Mode == "" {
			if err := tree.remove(change.Old.Path); err != nil {
				return err
			}
			r.Removed = append(r.Removed, change.Old.Path)
		}
	}
	for _, change := range changes {
		if change.New.Mode == "" {
			continue
		}
		if change.Old.Mode == "" {
			if obstacle := tree.makeRoom(change.New.Path); obstacle != "" {
				r.Spared = append(r.Spared, Spared{change.New.Path, obstacle})
				continue
			}
		}
		writes = append(writes, change.New)
	}
	return r.project.Git.StreamBlobs(writes, func(entry git.TreeEntry, content io.Reader) error {
		r.Written = append(r.Written, entry.Path)
		return tree.write(entry, content)
	})
}
