package checkpoint

import (
	"cmp"
	"errors"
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
	"github.com/agentpack/agentpack/internal/safefile"
)

// Outcome is what a restore did.
type Outcome struct {
	Before  *Checkpoint // the work as it was; restoring this one undoes the restore
	Late    *Checkpoint // holds edits to files that had just been replaced; nearly always nil
	Written []string
	Removed []string
	Spared  []Spared
}

// Spared is a file that differs from the checkpoint and was left as it is.
type Spared struct{ Path, Reason string }

// Restore saves the present, and then makes the files match a checkpoint. It
// replaces or removes a file only while it is as that save holds it, so it can
// always be undone. Nothing pushes that save out.
func Restore(p *project.Project, to *Checkpoint, now time.Time) (*Outcome, error) {
	r := &restorer{project: p, to: to}
	err := withStore(p, func(s *store) error {
		s.writeCache(cache{}) // git status may not notice all that is about to change
		changes, err := r.savePresent(s, now)
		if err != nil {
			return err
		}
		drafts, err := safefile.Lock(p.Abs(p.FromPack("restore")))
		if err != nil {
			return err
		}
		defer drafts.Release()
		r.disk = &workTree{Project: p, drafts: drafts.Dir, saved: r.Before.modes, wanted: to.modes}
		if err := errors.Join(r.restore(changes), s.write(r.Before), r.saveLateEdits(s, now)); err != nil {
			return fmt.Errorf("the restore stopped part of the way: %w; `agentpack checkpoint restore %s` goes back",
				err, r.Before.ID)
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
	disk    *workTree
}

// savePresent returns what the restore has to change. It looks twice. The first
// look takes git's word that a file is unmodified, which a stale index can get
// wrong, so the second reads each file that is about to be replaced.
func (r *restorer) savePresent(s *store, now time.Time) (changes []git.TreeChange, err error) {
	var last cache
	for range 2 {
		if r.present, err = s.snapshot(r.project, last, r.to.namedPaths()); err != nil {
			return nil, err
		}
		if changes, err = s.objects.TreeChanges(r.present.tree, r.to.tree, r.to.scope(r.project)...); err != nil {
			return nil, err
		}
		last = r.present.cache
		for _, change := range changes {
			last.dirty = append(last.dirty, change.Old.Path)
		}
	}
	r.Before = r.present.checkpoint("before restoring "+r.to.ID, now)
	r.Before.only, r.Before.wrote = r.to.only, map[string]string{}
	for _, change := range changes {
		r.notePermissions(change.Old.Path)
	}
	return changes, s.add(r.Before)
}

// notePermissions records them for a file and for its folders, which go when they become empty.
func (r *restorer) notePermissions(name string) {
	for ; name != "."; name = path.Dir(name) {
		if _, noted := r.Before.modes[name]; noted {
			continue
		}
		if info := r.present.lstat(name); info != nil {
			r.Before.modes[name] = permissions(info)
		}
	}
}

// saveLateEdits keeps what was written to a file in the instant that it was replaced.
func (r *restorer) saveLateEdits(s *store, now time.Time) (err error) {
	if files := r.disk.lateEdits(); len(files) > 0 {
		late := &Checkpoint{Note: "edited while restoring " + r.to.ID, Time: now, Branch: r.Before.Branch}
		r.Late, err = s.addFiles(late, files)
	}
	return err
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
			if change.New.Mode == "" && r.present.untracked[name] && !r.undoes(change) {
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
	case r.undoes(change):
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

// undoes reports whether a change only takes back what an earlier restore wrote.
func (r *restorer) undoes(change git.TreeChange) bool {
	blob, wrote := r.to.wrote[change.Old.Path]
	return wrote && blob == change.Old.Object
}

// isLog covers the files of the decision log, the symlinks that lead to it, and
// the log of another pack in a subfolder.
func (r *restorer) isLog(name string) bool {
	if pack.IsLogFile(r.project, name) || strings.HasPrefix(r.project.DecisionsPath()+"/", name+"/") {
		return true
	}
	usualName := path.Base(config.Default().Decisions.Path)
	beside := path.Join(path.Dir(name), usualName)
	above := pack.LogLayout{Path: path.Join(path.Dir(name), "..", usualName)}
	return name == beside || pack.IsArchive(beside, name) || above.IsEntryFile(name)
}

// onlyAdds reports whether the checkpoint's text holds all of the present one,
// as when the log has since been emptied or cut short.
func (r *restorer) onlyAdds(change git.TreeChange) bool {
	if change.New.Mode != change.Old.Mode || change.New.Mode == git.ModeSymlink {
		return false
	}
	present, presentErr := r.present.objects.Blob(change.Old.Object)
	saved, savedErr := r.present.objects.Blob(change.New.Object)
	return presentErr == nil && savedErr == nil && strings.Contains(saved, present)
}

// apply removes before it writes, so that files and folders can swap places.
func (r *restorer) apply(changes []git.TreeChange) error {
	for _, change := range changes {
		if change.New.Mode != "" {
			continue
		}
		if err := r.report(change, r.disk.remove(change.Old)); err != nil {
			return err
		}
	}
	var blobs []git.TreeEntry
	writes := map[string]git.TreeChange{}
	for _, change := range changes {
		obstacle := ""
		if change.Old.Mode == "" {
			obstacle = r.disk.makeRoom(change.New.Path, r.undoes(change))
		}
		if obstacle != "" {
			r.Spared = append(r.Spared, Spared{change.New.Path, obstacle})
		} else if change.New.Mode != "" {
			blobs, writes[change.New.Path] = append(blobs, change.New), change
		}
	}
	return r.present.objects.StreamBlobs(blobs, func(entry git.TreeEntry, content io.Reader) error {
		return r.report(writes[entry.Path], r.disk.write(writes[entry.Path], content))
	})
}

// report adds to the outcome how one change went. An edited file stops nothing.
func (r *restorer) report(change git.TreeChange, err error) error {
	switch name := change.New.Path; {
	case errors.Is(err, errEdited):
		r.Spared = append(r.Spared, Spared{name, err.Error()})
	case err != nil:
		return fmt.Errorf("%s: %w", name, cmp.Or(errors.Unwrap(err), err))
	case change.New.Mode == "":
		r.Removed, r.Before.wrote[name] = append(r.Removed, name), ""
	default:
		r.Written, r.Before.wrote[name] = append(r.Written, name), change.New.Object
	}
	return nil
}
