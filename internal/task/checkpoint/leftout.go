package checkpoint

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/secret"
)

// MaxFileSize is the largest untracked file that is saved. Source files stay far
// below it, and fifty versions of a data file would fill the disk.
const MaxFileSize = 10 << 20

// maxSearched is how much of a file is searched for credentials. Settings files are shorter.
const maxSearched = 32 << 10

// leavesOut reports whether a file is kept out of checkpoints. A restore never
// touches such a file, since it could not bring it back.
func (s *snapshot) leavesOut(name string, info fs.FileInfo, filter string) bool {
	indexed, tracked := s.index.Find(name)
	// People hide a tracked file from git status to keep their own credentials in it.
	private := !tracked || indexed.Unwatched
	switch {
	case s.named[name] && info.Mode().IsRegular():
		return false
	case private && secret.IsFileName(name), encrypts(filter):
		return true
	case info.Mode()&fs.ModeSymlink != 0:
		return false
	case !info.Mode().IsRegular(), info.Size() > MaxFileSize && (!tracked || filter == "lfs"):
		return true
	case !private:
		_, err := readStart(s.project.Abs(name), 0)
		return err != nil
	}
	start, err := readStart(s.project.Abs(name), maxSearched)
	return err != nil || isKeyFile(name, start) || len(secret.Find(start)) > 0
}

// encrypts knows git-crypt, transcrypt, git-agecrypt, SOPS and strongbox. Their
// files are plain text on disk, and are to be so nowhere else.
func encrypts(filter string) bool {
	return strings.Contains(filter, "crypt") || strings.Contains(filter, "sops") || filter == "strongbox"
}

// isKeyFile spots a key or a service account under any name, but not source code that mentions a key.
func isKeyFile(name, start string) bool {
	isData := strings.HasPrefix(strings.TrimSpace(start), "-----BEGIN ") || path.Ext(name) == ".json"
	return isData && strings.Contains(start, "PRIVATE KEY")
}

func readStart(full string, limit int64) (string, error) {
	file, err := os.Open(full)
	if err != nil {
		return "", err
	}
	start, err := io.ReadAll(io.LimitReader(file, limit))
	return string(start), errors.Join(err, file.Close())
}
