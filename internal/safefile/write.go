package safefile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// ErrChanged means that someone else wrote the file after it was read.
var ErrChanged = errors.New("it changed while agentpack was working; nothing was written, so run the command again")

// Update replaces the file with what change makes of its present text, which is
// empty if the file is absent. Writers take turns, so none loses another's
// change, and a reader sees the old file or the new one. A symlink stays, and
// its target is written.
func Update(root, name string, change func(old string) (string, error)) error {
	target, err := Resolve(root, name)
	if err != nil {
		return err
	}
	full := filepath.Join(root, target)
	if err := os.MkdirAll(filepath.Dir(full), 0o777); err != nil {
		return pathError(name, err)
	}
	unlock, err := lock(sibling(full, "lock"))
	if err != nil {
		return pathError(name, err)
	}
	defer unlock()

	old, readErr := Read(root, target)
	if readErr != nil && !errors.Is(readErr, fs.ErrNotExist) {
		return readErr
	}
	text, err := change(old)
	if err != nil || text == old && readErr == nil {
		return err
	}
	if err := replace(full, text); err != nil {
		return pathError(name, err)
	}
	return nil
}

// Replace writes text if the file still holds old, which is empty for a new file.
func Replace(root, name, old, text string) error {
	return Update(root, name, func(present string) (string, error) {
		if present != old {
			return "", pathError(name, ErrChanged)
		}
		return text, nil
	})
}

func sibling(full, suffix string) string {
	return filepath.Join(filepath.Dir(full), "."+filepath.Base(full)+".agentpack-"+suffix)
}

// lock takes a lock that dies with its process. The lock file sits beside the
// target because sandboxed agents cannot write under .git. It is removed after
// use, so a waiter must check that the file it locked is still the one there.
func lock(name string) (unlock func(), err error) {
	for {
		if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
			return nil, errors.New(filepath.Base(name) + " is in the way of its lock; move it")
		}
		file := flock.New(name)
		if err := file.Lock(); err != nil {
			return nil, err
		}
		held, heldErr := file.Stat()
		present, presentErr := os.Stat(name)
		if heldErr == nil && presentErr == nil && os.SameFile(held, present) {
			return func() {
				removed := os.Remove(name) == nil
				_ = file.Unlock() // the lock ends with the process anyway
				if !removed {
					_ = os.Remove(name) // Windows removes only a closed file
				}
			}, nil
		}
		if err := errors.Join(heldErr, file.Unlock()); err != nil {
			return nil, err
		}
	}
}

func replace(full, text string) error {
	temp, err := os.OpenFile(sibling(full, rand.Text()[:8]), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }() // already gone after the rename
	if info, statErr := os.Stat(full); statErr == nil {
		err = temp.Chmod(info.Mode().Perm())
	}
	if err == nil {
		_, err = temp.WriteString(text)
	}
	if err == nil {
		err = temp.Sync()
	}
	if closeErr := temp.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return err
	}
	return os.Rename(temp.Name(), full)
}
