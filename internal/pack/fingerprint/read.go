package fingerprint

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/safefile"
)

// maxRead is the largest untracked file that is read. Anything larger is data that
// GitHub would refuse, so it is known by its size and time, not read on every look.
const maxRead = 100 << 20

// readDirty finds what the files that differ from HEAD now hold. It leaves out those that do not count.
func readDirty(repo *git.Repo, status *git.WorkStatus, index git.Index, counts func(string) bool) (versions, error) {
	dirty := versions{}
	var regular, withCRLF []string
	usesSHA256 := sync.OnceValue(func() bool {
		return len(status.Head) == 2*sha256.Size || status.Head == "" && repo.UsesSHA256()
	})
	trustsFileMode := sync.OnceValue(repo.TrustsFileMode)
	for _, file := range status.Files {
		if !counts(file.Path) {
			continue
		}
		full := filepath.Join(repo.Root, file.Path)
		info, err := os.Lstat(full)
		indexed, tracked := index.Find(file.Path)
		var now version
		switch {
		case err != nil && indexed.Sparse: // staged by a merge, and not checked out
			now = versionOf(indexed.Object, indexed.Mode)
		case err != nil || info.IsDir() && !file.Submodule: // gone
		case !file.Untracked && (!tracked || isBehindSymlink(repo, file.Path)): // on disk, but not in the next commit
		case info.IsDir():
			if now.content, err = readSubmodule(repo, file); err != nil {
				return nil, err
			}
		case !info.Mode().IsRegular() || file.Untracked && info.Size() > maxRead:
			now.content = readWithoutGit(full, info, usesSHA256())
		default:
			now.executable = file.Mode == git.ModeExecutable || file.Untracked && isExecutable(info) && trustsFileMode()
			crlf, err := startsWithCRLF(full)
			if err != nil { // one unreadable file would make git give up on all
				now.content = readWithoutGit(full, info, usesSHA256())
			} else if regular = append(regular, file.Path); crlf && !file.Untracked {
				withCRLF = append(withCRLF, file.Path)
			}
		}
		dirty[file.Path] = now
	}
	unconverted, err := repo.KeepingCRLF(withCRLF)
	return dirty, cmp.Or(err, hashInto(dirty, repo, regular, false), hashInto(dirty, repo, unconverted, true))
}

// isExecutable goes by the owner's bit, as git does.
func isExecutable(info fs.FileInfo) bool { return info.Mode().IsRegular() && info.Mode()&0o100 != 0 }

func isBehindSymlink(repo *git.Repo, name string) bool {
	folder, _ := safefile.Resolve(repo.Root, path.Dir(name)) // "" if it leads outside
	return folder != path.Dir(name)
}

func hashInto(dirty versions, repo *git.Repo, names []string, raw bool) error {
	objects, err := repo.HashFiles(names, raw)
	for i, object := range objects {
		dirty[names[i]] = version{contentOf(object), dirty[names[i]].executable}
	}
	return err
}

// startsWithCRLF looks only at the first page, which spares most trees a call to git.
func startsWithCRLF(full string) (bool, error) {
	file, err := os.Open(full)
	if err != nil {
		return false, err
	}
	var page [4096]byte
	n, _ := file.Read(page[:]) // git reports a file that opens and cannot be read
	return bytes.Contains(page[:n], []byte("\r\n")), file.Close()
}

// readSubmodule gives the submodule's commit, as git would, offset by any edits inside it.
func readSubmodule(parent *git.Repo, file git.DirtyFile) (content, error) {
	repo := parent.Submodule(file.Path)
	if repo == nil {
		return contentOf(file.AtHead), nil // not checked out
	}
	status, index, err := repo.Survey(".")
	if err != nil {
		return absent, err
	}
	dirty, err := readDirty(repo, status, index, func(string) bool { return true })
	sum := contentOf(status.Head)
	for name, file := range dirty {
		sum += content(markOf(name, file.content).scattered())
	}
	return sum, err
}

// readFolder stands in for git where there is no repository.
func (s *Snapshot) readFolder() error {
	s.Status, s.dirty = &git.WorkStatus{}, versions{}
	tree, err := s.project.Tree()
	for _, file := range tree.Files {
		full := s.project.Abs(file.Path)
		if info, err := os.Lstat(full); err == nil && !info.IsDir() && s.Covers(file.Path) {
			s.dirty[file.Path] = version{readWithoutGit(full, info, false), isExecutable(info)}
			s.Status.Files = append(s.Status.Files, git.DirtyFile{Path: file.Path, Untracked: true})
		}
	}
	return err
}

// readWithoutGit names a file as git would with no filters.
func readWithoutGit(full string, info fs.FileInfo, usesSHA256 bool) content {
	data := fmt.Appendf(nil, "%d %d", info.Size(), info.ModTime().UnixNano()) // if it is not read
	if target, err := os.Readlink(full); err == nil {
		data = []byte(filepath.ToSlash(target))
	} else if info.Mode().IsRegular() && info.Size() <= maxRead {
		if text, err := os.ReadFile(full); err == nil {
			data = text
		}
	}
	return contentOf(git.BlobID(usesSHA256, data))
}
