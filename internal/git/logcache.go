package git

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"
)

// logCacheFile is where the commits are kept that were listed for some paths. It is ""
// in a shallow or grafted repository, the only kind in which a commit's parents can change.
func (r *Repo) logCacheFile(paths []string) string {
	shared := r.sharedDir()
	for _, name := range []string{"shallow", "info/grafts"} {
		if _, err := os.Stat(filepath.Join(shared, name)); err == nil {
			return ""
		}
	}
	key := fnv.New64a()
	_, _ = key.Write([]byte(strings.Join(paths, "\x00"))) // a hash never fails
	return filepath.Join(shared, "agentpack", fmt.Sprintf("commits-v1-%016x", key.Sum64()))
}

// CachedLog returns what CacheLog kept for the same paths. It returns nothing if that is absent or damaged.
func (r *Repo) CachedLog(paths []string) []Commit {
	data, _ := os.ReadFile(r.logCacheFile(paths))
	if len(data) < crc32.Size || binary.BigEndian.Uint32(data) != crc32.ChecksumIEEE(data[crc32.Size:]) {
		return nil
	}
	commits, _ := readCommits(bufio.NewReader(bytes.NewReader(data[crc32.Size:])), nil)
	return commits
}

// CacheLog keeps commits in the form that git prints them in. A failure only costs time, so it is not reported.
func (r *Repo) CacheLog(paths []string, commits []Commit) {
	name := r.logCacheFile(paths)
	if name == "" || os.MkdirAll(filepath.Dir(name), 0o777) != nil {
		return
	}
	data := make([]byte, crc32.Size)
	for _, c := range commits {
		data = fmt.Appendf(data, "%s %d %d %s\x00%s\x00%s\x00",
			c.ID, c.Authored.Unix(), c.Committed.Unix(), strings.Join(c.Parents, " "), c.Author, c.Subject)
		for _, change := range c.Changes {
			data = fmt.Appendf(data, ":%s %s %s %s M\x00%s\x00",
				change.OldMode, change.Mode, cmp.Or(change.Old, "0"), cmp.Or(change.New, "0"), change.Path)
		}
	}
	binary.BigEndian.PutUint32(data, crc32.ChecksumIEEE(data[crc32.Size:]))
	_ = os.WriteFile(name, data, 0o666) // a torn or raced write fails the checksum
}
