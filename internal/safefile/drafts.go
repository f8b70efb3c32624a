package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Drafts is a locked folder for unfinished files. For docs/STATE.md it is
// docs/.STATE.md.agentpack/.git: git passes over all that is called .git, so
// `git add -A` commits nothing that a killed process leaves there. It is not
// in the real .git, which a sandboxed agent cannot write.
type Drafts struct {
	Dir  string
	lock *flock.Flock
}

const lockName = "lock"

// Lock waits for the drafts of the file full, and removes those of a writer that
// was killed. The lock ends with Release, or with the process.
func Lock(full string) (*Drafts, error) {
	outer := filepath.Join(filepath.Dir(full), "."+filepath.Base(full)+".agentpack")
	d := &Drafts{Dir: filepath.Join(outer, ".git")}
	for {
		if err := os.Mkdir(outer, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		// Each writer removes the folder after use, also under one that is waiting.
		if err := d.take(outer); !errors.Is(err, fs.ErrNotExist) {
			return d, err
		}
	}
}

func (d *Drafts) take(outer string) error {
	name := filepath.Join(d.Dir, lockName)
	if info, err := os.Lstat(outer); err == nil && !info.IsDir() {
		return errors.New(filepath.Base(outer) + " is in the way of its lock; move it")
	}
	if err := os.Mkdir(d.Dir, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	d.lock = flock.New(name)
	if err := d.lock.Lock(); err != nil {
		return err
	}
	held, err := d.lock.Stat()
	if present, _ := os.Stat(name); err == nil && !os.SameFile(held, present) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return errors.Join(err, d.lock.Unlock())
	}
	d.clear()
	return nil
}

// clear removes all but the lock. What it cannot remove, the next writer tries again.
func (d *Drafts) clear() {
	entries, _ := os.ReadDir(d.Dir)
	for _, entry := range entries {
		if entry.Name() != lockName {
			_ = os.RemoveAll(filepath.Join(d.Dir, entry.Name()))
		}
	}
}

// Release ends the lock and removes the folder, unless another writer has entered it.
func (d *Drafts) Release() {
	d.clear()
	removed := os.Remove(d.lock.Path()) == nil
	_ = d.lock.Unlock() // the lock ends with the process anyway
	if !removed {
		_ = os.Remove(d.lock.Path()) // Windows removes only a closed file
	}
	_ = os.Remove(d.Dir)
	_ = os.Remove(filepath.Dir(d.Dir))
}

// Write puts the whole text in the file full, with the permissions it had, or leaves it as it was.
func (d *Drafts) Write(full, text string) error {
	draft, err := os.Create(filepath.Join(d.Dir, "draft"))
	if err != nil {
		return err
	}
	if info, statErr := os.Stat(full); statErr == nil {
		err = draft.Chmod(info.Mode().Perm())
	}
	if err == nil {
		_, err = draft.WriteString(text)
	}
	if err == nil {
		err = draft.Sync()
	}
	if closeErr := draft.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return err
	}
	return os.Rename(draft.Name(), full)
}
