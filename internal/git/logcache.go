package git

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// LogCache keeps the commits that were last listed for some paths, in the form that git prints them in.
type LogCache struct {
	cache *Cache // nil where nothing may be kept
	key   string
}

// maxLogCache holds some 200,000 commits.
const maxLogCache = 32 << 20

// OpenLogCache keeps nothing in a shallow or grafted repository, the only kind in which a commit's parents can change.
func (r *Repo) OpenLogCache(paths []string) LogCache {
	for _, name := range []string{"shallow", "info/grafts"} {
		if _, err := os.Stat(filepath.Join(r.sharedDir(), name)); err == nil {
			return LogCache{}
		}
	}
	return LogCache{r.OpenCache("commits-1", maxLogCache), strings.Join(paths, "\x00")}
}

// Commits returns what Save kept, or nothing.
func (l LogCache) Commits() []Commit {
	if l.cache == nil {
		return nil
	}
	text, _ := l.cache.Get(l.key)
	commits, _ := readCommits(bufio.NewReader(strings.NewReader(text)), nil) // it fails only where it is told to stop
	return commits
}

// Save replaces the commits.
func (l LogCache) Save(commits []Commit) {
	if l.cache == nil {
		return
	}
	var text []byte
	for _, c := range commits {
		text = fmt.Appendf(text, "%s %d %d %s\x00%s\x00%s\x00",
			c.ID, c.Authored.Unix(), c.Committed.Unix(), strings.Join(c.Parents, " "), c.Author, c.Subject)
		for _, change := range c.Changes {
			text = fmt.Appendf(text, ":%s %s %s %s M\x00%s\x00",
				change.OldMode, change.Mode, cmp.Or(change.Old, "0"), cmp.Or(change.New, "0"), change.Path)
		}
	}
	l.cache.Put(l.key, string(text))
	l.cache.Save()
}
