package git

import (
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
	return LogCache{r.OpenCache("commits-2", maxLogCache), strings.Join(paths, "\x00")}
}

// Listing is the history of some tips.
type Listing struct {
	Tips    string // their IDs
	Horizon string // the last commit, if the listing was cut there
	Commits []Commit
}

// Load returns what Save kept, or nothing.
func (l LogCache) Load() (listing Listing) {
	if l.cache == nil {
		return listing
	}
	text, _ := l.cache.Get(l.key)
	next := func() (field string, more bool) {
		field, text, more = strings.Cut(text, "\x00")
		return field, more
	}
	listing.Tips, _ = next()
	listing.Horizon, _ = next()
	const fieldsOfCommit = 3
	room := make([]Commit, 0, strings.Count(text, "\x00")/fieldsOfCommit)
	listing.Commits, _ = readCommits(room, next, nil) // it fails only where it is told to stop
	return listing
}

// Save replaces the listing.
func (l LogCache) Save(listing Listing) {
	if l.cache == nil {
		return
	}
	text := []byte(listing.Tips + "\x00" + listing.Horizon + "\x00")
	for _, c := range listing.Commits {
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
