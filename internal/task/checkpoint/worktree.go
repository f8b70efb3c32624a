package checkpoint

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
)

// workTree changes files on disk. Unlike safefile it replaces a symlink and
// never writes through one, because a checkpoint holds the link itself.
//
// Others may be writing too, so it never deletes a file or renames over one. It
// moves the old file aside, and links the new one in, which fails if the name is taken.
type workTree struct {
	*project.Project
	drafts string
	saved  map[string]fs.FileMode // the permissions that the undo will give back
	wanted map[string]fs.FileMode // those of the checkpoint
	aside  []git.TreeEntry        // what each file that was moved aside should hold
}

// errEdited means that a file is no longer as it was saved, and was left alone.
var errEdited = errors.New("it was edited during the restore")

func (w *workTree) asideName(i int) string { return filepath.Join(w.drafts, strconv.Itoa(i)) }

// moveAside takes a file out of the work tree, if it is still as it was saved.
func (w *workTree) moveAside(saved git.TreeEntry) error {
	full, aside := w.Abs(saved.Path), w.asideName(len(w.aside))
	before, err := os.Lstat(full)
	if err != nil || permissions(before) != w.saved[saved.Path] || !holds(full, saved) {
		return errEdited
	}
	if err := os.Rename(full, aside); errors.Is(err, fs.ErrNotExist) {
		return errEdited
	} else if err != nil {
		return err
	}
	after, _ := os.Lstat(aside)
	unchanged := os.SameFile(before, after) && before.Size() == after.Size() && before.ModTime().Equal(after.ModTime())
	if !unchanged && putInPlace(aside, full) == nil {
		return errEdited
	}
	w.aside = append(w.aside, saved)
	return nil
}

// lateEdits returns the files that were written after they had been moved aside,
// as by a program that had them open.
func (w *workTree) lateEdits() []git.TreeEntry {
	var edited []git.TreeEntry
	for i, saved := range w.aside {
		if now, err := readEntry(w.asideName(i)); err == nil && !git.IsBlob(saved.Object, now) {
			edited = append(edited, git.TreeEntry{Path: saved.Path, Mode: saved.Mode, Text: string(now)})
		}
	}
	return edited
}

func holds(full string, entry git.TreeEntry) bool {
	content, err := readEntry(full)
	return err == nil && git.IsBlob(entry.Object, content)
}

// readEntry returns a file's bytes or a symlink's target.
func readEntry(full string) ([]byte, error) {
	if target, err := os.Readlink(full); err == nil {
		return []byte(filepath.ToSlash(target)), nil
	}
	return os.ReadFile(full)
}

// putInPlace moves a file to a name that must be free.
func putInPlace(from, to string) error {
	switch err := os.Link(from, to); {
	case err == nil:
		return os.Remove(from)
	case errors.Is(err, fs.ErrExist):
		return errEdited
	}
	return os.Rename(from, to) // a file system without hard links
}

func (w *workTree) remove(saved git.TreeEntry) error {
	err := w.moveAside(saved)
	if err == nil {
		w.prune(path.Dir(saved.Path))
	}
	return err
}

// prune removes dir and the folders above it while they are empty, but not the
// one that the user's shell is in.
func (w *workTree) prune(dir string) {
	here, _ := os.Stat(".")
	for ; dir != w.PackDir && dir != "."; dir = path.Dir(dir) {
		if info, _ := os.Lstat(w.Abs(dir)); os.SameFile(here, info) || os.Remove(w.Abs(dir)) != nil {
			return
		}
	}
}

// makeRoom prepares a path that the present snapshot does not hold. Whatever is
// there was not saved, so it returns what is in the way rather than touch it. Only an
// undo may write inside another repository, to put back what a restore took from there.
func (w *workTree) makeRoom(name string, isUndo bool) (obstacle string) {
	parts := strings.Split(name, "/")
	inGitDir := slices.ContainsFunc(parts, func(part string) bool { return strings.EqualFold(part, ".git") })
	if inGitDir || !filepath.IsLocal(name) {
		return "it is not a path in the work tree"
	}
	for i := range parts {
		at := path.Join(parts[:i+1]...)
		info, err := os.Lstat(w.Abs(at))
		switch {
		case err != nil:
			return ""
		case at == name && info.IsDir() && removeIfEmpty(w.Abs(at)):
		case at == name && info.IsDir():
			return "a folder of that name holds files that no checkpoint has"
		case at == name:
			return "it could not be saved first: it is ignored, secret, very large or just written"
		case !info.IsDir():
			return at + " is in the way, and no checkpoint has it"
		case !isUndo && w.Git.Submodule(at) != nil:
			return at + " is now a repository of its own"
		}
	}
	return ""
}

// removeIfEmpty removes a folder that holds nothing but empty folders.
func removeIfEmpty(dir string) bool {
	entries, _ := os.ReadDir(dir) // if this fails, so does the removal
	for _, entry := range entries {
		if !entry.IsDir() || !removeIfEmpty(filepath.Join(dir, entry.Name())) {
			return false
		}
	}
	return os.Remove(dir) == nil
}

// write puts the new content in place, whole.
func (w *workTree) write(change git.TreeChange, content io.Reader) error {
	draft := filepath.Join(w.drafts, "new")
	defer func() { _ = os.Remove(draft) }() // already gone if it is in place
	var err error
	if change.New.Mode == git.ModeSymlink {
		err = writeLink(draft, content)
	} else {
		err = w.writeFile(draft, change, content)
	}
	if err == nil {
		err = w.makeFolder(path.Dir(change.New.Path))
	}
	if err == nil && change.Old.Mode != "" {
		err = w.moveAside(change.Old)
	}
	if err != nil {
		return err
	}
	return putInPlace(draft, w.Abs(change.New.Path))
}

// makeFolder makes dir and those above it, with the permissions that they had when a restore removed them.
func (w *workTree) makeFolder(dir string) error {
	if _, err := os.Lstat(w.Abs(dir)); err == nil || dir == "." {
		return err
	}
	if err := w.makeFolder(path.Dir(dir)); err != nil {
		return err
	}
	err := os.MkdirAll(w.Abs(dir), 0o777)
	if mode, known := w.wanted[dir]; known && err == nil {
		err = os.Chmod(w.Abs(dir), mode)
	}
	return err
}

func writeLink(name string, content io.Reader) error {
	target, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	return os.Symlink(filepath.FromSlash(string(target)), name)
}

func (w *workTree) writeFile(name string, change git.TreeChange, content io.Reader) error {
	mode, known := w.permissionsAfter(change)
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if err != nil {
		return err
	}
	if _, err = io.Copy(file, content); err == nil && known {
		err = file.Chmod(mode)
	}
	return errors.Join(err, file.Close())
}

// permissionsAfter gives those that the checkpoint recorded, or else those of the
// file that is replaced. If neither is known, the umask decides.
func (w *workTree) permissionsAfter(change git.TreeChange) (mode fs.FileMode, known bool) {
	if mode, known = w.wanted[change.New.Path]; known {
		return mode, true
	}
	mode, known = 0o666, change.Old.Mode == git.ModeFile || change.Old.Mode == git.ModeExecutable
	if known {
		mode = w.saved[change.New.Path]
	}
	switch change.New.Mode {
	case change.Old.Mode:
	case git.ModeExecutable:
		mode |= mode & 0o444 >> 2 // for whoever may read it
	default:
		mode &^= 0o111
	}
	return mode, known
}
