package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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
	drafts, err := Lock(full)
	if err != nil {
		return pathError(name, err)
	}
	defer drafts.Release()

	old, readErr := Read(root, target)
	if readErr != nil && !errors.Is(readErr, fs.ErrNotExist) {
		return readErr
	}
	text, err := change(old)
	if err != nil || text == old && readErr == nil {
		return err
	}
	// An editor takes no lock, and may have saved while change was at work.
	if present, _ := Read(root, target); present != old {
		return pathError(name, ErrChanged)
	}
	if err := drafts.Write(full, text); err != nil {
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
