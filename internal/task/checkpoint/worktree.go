package checkpoint

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
)

// workTree changes files on disk. Unlike safefile it replaces a symlink and
// never writes through one, because a checkpoint holds the link itself.
type workTree struct{ *project.Project }

func (w workTree) remove(name string) error {
	if err := os.Remove(w.Abs(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	w.prune(path.Dir(name))
	return nil
}

// prune removes dir and the folders above it while they are empty, but not the
// one that the user's shell is in.
func (w workTree) prune(dir string) {
	here, _ := os.Stat(".")
	for ; dir != w.PackDir; dir = path.Dir(dir) {
		if info, _ := os.Lstat(w.Abs(dir)); os.SameFile(here, info) || os.Remove(w.Abs(dir)) != nil {
			return
		}
	}
}

// makeRoom prepares a path that the present snapshot does not hold. Whatever is
// there was not saved, so it returns what is in the way rather than touch it.
func (w workTree) makeRoom(name string) (obstacle string) {
	parts := strings.Split(name, "/")
	if !filepath.IsLocal(name) || slices.ContainsFunc(parts, func(part string) bool { return strings.EqualFold(part, ".git") }) {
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
			return "it is now ignored, secret or very large, so it could not be saved first"
		case !info.IsDir():
			return at + " is in the way, and no checkpoint has it"
		case w.Git.Submodule(at) != nil:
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

// write puts the whole entry in place, or leaves what was there.
func (w workTree) write(entry git.TreeEntry, content io.Reader) error {
	full := w.Abs(entry.Path)
	temp := filepath.Join(filepath.Dir(full), ".agentpack-"+rand.Text()[:8])
	defer func() { _ = os.Remove(temp) }() // already gone after the rename
	err := os.MkdirAll(filepath.Dir(full), 0o777)
	if err == nil && entry.Mode == git.ModeSymlink {
		err = writeLink(temp, content)
	} else if err == nil {
		err = writeFile(temp, full, entry.Mode == git.ModeExecutable, content)
	}
	if err == nil {
		err = os.Rename(temp, full)
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("%s: %w", entry.Path, inner.Err)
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

// writeFile keeps the permissions of the file that it will replace. Git records
// only whether a file may be run.
func writeFile(name, replaced string, executable bool, content io.Reader) error {
	mode := fs.FileMode(0o666)
	if executable {
		mode = 0o777
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if old, statErr := os.Lstat(replaced); statErr == nil && old.Mode().IsRegular() {
		mode = old.Mode().Perm()
		if wasExecutable := mode&0o100 != 0; wasExecutable && !executable {
			mode &^= 0o111
		} else if executable && !wasExecutable {
			mode |= mode & 0o444 >> 2 // for whoever may read it
		}
		err = file.Chmod(mode)
	}
	if err == nil {
		_, err = io.Copy(file, content)
	}
	return errors.Join(err, file.Close())
}
