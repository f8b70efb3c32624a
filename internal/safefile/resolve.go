// Package safefile reads and replaces files without leaving the repository,
// breaking a symlink or exposing a half-written file.
package safefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// MaxSize is the largest file that is read. Real instruction files reach
// 200 KB, and Claude Code itself skips a file larger than this.
const MaxSize = 4 << 20

// maxLinks is the number of symlinks that Linux follows before it gives up.
const maxLinks = 40

// Why a path cannot be used.
var (
	ErrOutside  = errors.New("it leads outside the repository")
	ErrLinkLoop = errors.New("its symlinks form a loop")
	ErrTooLarge = fmt.Errorf("it is larger than the limit of %d MiB; split it", MaxSize>>20)
	ErrNotFile  = errors.New("it is not a regular file")
)

// Resolve follows the symlinks in name and returns the real path, which need
// not exist. Both are slash-separated and relative to root, a real path itself.
func Resolve(root, name string) (string, error) {
	if filepath.IsAbs(name) {
		return "", pathError(name, ErrOutside)
	}
	var done []string
	todo := strings.Split(filepath.ToSlash(name), "/")
	for links := 0; len(todo) > 0; {
		part := todo[0]
		todo = todo[1:]
		switch {
		case part == "" || part == ".":
			continue
		case part == ".." && len(done) == 0:
			return "", pathError(name, ErrOutside)
		case part == "..":
			done = done[:len(done)-1]
			continue
		}
		target, err := os.Readlink(filepath.Join(root, filepath.Join(done...), part))
		if err != nil {
			done = append(done, part)
			continue
		}
		if links++; links > maxLinks {
			return "", pathError(name, ErrLinkLoop)
		}
		if filepath.IsAbs(target) {
			if target, err = filepath.Rel(root, target); err != nil {
				return "", pathError(name, ErrOutside)
			}
			done = nil
		}
		todo = append(strings.Split(filepath.ToSlash(target), "/"), todo...)
	}
	// Git's own folder holds credentials and hooks, so it counts as outside.
	if len(done) > 0 && strings.EqualFold(done[0], ".git") {
		return "", pathError(name, ErrOutside)
	}
	if len(done) == 0 {
		return ".", nil
	}
	return strings.Join(done, "/"), nil
}

// Read returns the content of name. An absent file gives fs.ErrNotExist.
func Read(root, name string) (string, error) {
	target, err := Resolve(root, name)
	if err != nil {
		return "", err
	}
	full := filepath.Join(root, target)
	info, err := os.Stat(full)
	switch {
	case errors.Is(err, syscall.ENOTDIR):
		return "", pathError(name, fs.ErrNotExist)
	case err != nil:
		return "", pathError(name, err)
	case !info.Mode().IsRegular():
		return "", pathError(name, ErrNotFile)
	case info.Size() > MaxSize:
		return "", pathError(name, ErrTooLarge)
	}
	data, err := os.ReadFile(full)
	if err != nil {
		return "", pathError(name, err)
	}
	return string(data), nil
}

// ReadAll reads a stream under the same size limit as a file.
func ReadAll(name string, r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err == nil && len(data) > MaxSize {
		err = ErrTooLarge
	}
	if err != nil {
		return "", pathError(name, err)
	}
	return string(data), nil
}

// pathError names the file as the user knows it, not by its absolute path.
func pathError(name string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("%s: %w; check the permissions of the file and its folder", name, err)
	}
	return fmt.Errorf("%s: %w", name, err)
}
