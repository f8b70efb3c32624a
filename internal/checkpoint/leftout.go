package checkpoint

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// MaxFileSize is the largest untracked file that is saved. Source files stay far
// below it, and fifty versions of a data file would swell the repository.
const MaxFileSize = 10 << 20

// leavesOut reports whether a file is kept out of checkpoints. A restore never
// touches such a file, since it could not bring it back.
func (s *snapshot) leavesOut(name string, info fs.FileInfo, tracked bool) bool {
	switch {
	case !tracked && hasSecretName(name):
		return true
	case info.Mode()&fs.ModeSymlink != 0:
		return false
	case !info.Mode().IsRegular():
		return true
	case info.Size() > MaxFileSize:
		inLFS, err := s.inLFS()
		if _, found := slices.BinarySearch(inLFS, name); found || err != nil || !tracked {
			return true
		}
	}
	start, err := readStart(s.project.Abs(name))
	return err != nil || !tracked && holdsPrivateKey(name, start)
}

func hasSecretName(name string) bool {
	base := strings.ToLower(path.Base(name))
	extension := path.Ext(base)
	switch extension {
	case ".example", ".sample", ".template", ".dist", ".pub":
		return false
	case ".env", ".envrc", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".tfstate", ".tfvars",
		".netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials", ".secret", ".secrets":
		return true
	case "", ".json", ".yaml", ".yml", ".toml", ".ini", ".txt": // data, where secrets.go would be code
		for _, word := range []string{"credentials", "secret", "secrets", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"} {
			if strings.TrimPrefix(strings.TrimSuffix(base, extension), ".") == word {
				return true
			}
		}
	}
	return strings.HasPrefix(base, ".env.") || strings.HasPrefix(base, ".env-") || base == ".dev.vars"
}

// holdsPrivateKey spots a key file or a service account under any name, but not
// source code that mentions a key.
func holdsPrivateKey(name string, start []byte) bool {
	isKeyFile := bytes.HasPrefix(bytes.TrimSpace(start), []byte("-----BEGIN ")) || path.Ext(name) == ".json"
	return isKeyFile && bytes.Contains(start, []byte("PRIVATE KEY"))
}

func readStart(full string) ([]byte, error) {
	const enoughForHeader = 512
	file, err := os.Open(full)
	if err != nil {
		return nil, err
	}
	start, err := io.ReadAll(io.LimitReader(file, enoughForHeader))
	return start, errors.Join(err, file.Close())
}
