package removed

import (
	"crypto/sha256"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/agentpack/agentpack/internal/git"
)

// maxCommits bounds the cache of commits. It holds about 100,000 of them.
const maxCommits = 16 << 20

// walk gives the staged changes and then each commit, until more returns false or
// the first commit is reached. It reports whether the clone had all that was asked for.
func (l *Log) walk(more func(*git.FileDelta) bool) (complete bool) {
	repo := l.project.Git
	head := repo.HeadID()
	if head == "" {
		return true
	}
	cache, shallowEnds := repo.OpenCache("turnovers-3", maxCommits), repo.ShallowEnds()
	defer cache.Save()

	// The index is compared while git starts on the commits.
	staged := sync.OnceValue(func() *git.FileDelta { return l.staged(head) })
	go staged()
	wanted := sync.OnceValue(func() bool { return more(staged()) })

	next := head // empty when the walk is over
	take := func(change git.FileDelta) {
		if next = ""; wanted() && more(&change) {
			next = change.Parent
		}
	}
	for next != "" && !slices.Contains(shallowEnds, next) {
		if known, found := cache.Get(next); found {
			take(decode(next, known))
			continue
		}
		from := next
		err := repo.FileDeltas(from, func(change git.FileDelta) bool {
			change = trimmed(change)
			cache.Put(change.Commit, encode(change))
			take(change)
			_, isKnown := cache.Get(next)
			return next != "" && !isKnown && !slices.Contains(shallowEnds, next)
		})
		if err != nil || next == from { // a partial clone lacks the trees
			break
		}
	}
	return !wanted() || next == ""
}

// staged compares the index with head. That rests on the index's paths alone, so their hash is the key.
func (l *Log) staged(head string) *git.FileDelta {
	hash, buffer := sha256.New(), make([]byte, 0, 4096)
	for _, file := range l.tree.Files {
		if file.Object != "" {
			hash.Write(append(append(buffer, file.Path...), 0))
		}
	}
	key := head + string(hash.Sum(nil))
	if known, found := l.answers.Get(key); found {
		change := decode("", known)
		return &change
	}
	change, err := l.project.Git.Staged(head)
	if change = trimmed(change); err == nil {
		l.answers.Put(key, encode(change))
	}
	return &change
}

// trimmed drops what no question needs, to keep the cache small.
func trimmed(change git.FileDelta) git.FileDelta {
	removedNames := map[string]bool{}
	for _, name := range change.Removed {
		removedNames[path.Base(name)] = true
	}
	change.Added = slices.DeleteFunc(change.Added, func(name string) bool {
		return !mayBeDocument(name) && !removedNames[path.Base(name)]
	})
	if len(change.Removed) == 0 {
		change.Date, change.Subject = "", ""
	}
	return change
}

// mayBeDocument accepts Markdown, and a link's target such as .cursorrules or RULES.
func mayBeDocument(name string) bool {
	ext := strings.ToLower(path.Ext(strings.TrimPrefix(path.Base(name), ".")))
	return ext == "" || ext == ".md" || ext == ".mdc" || ext == ".txt"
}

// encode joins the fields with NULs. An empty one ends each list of files.
func encode(t git.FileDelta) string {
	end := []string{""}
	fields := slices.Concat([]string{t.Parent, t.Date, t.Subject}, t.Added, end, t.Removed, end)
	return strings.Join(fields, "\x00")
}

func decode(commit, text string) git.FileDelta {
	fields := strings.Split(text, "\x00")
	t, files := git.FileDelta{Commit: commit, Parent: fields[0], Date: fields[1], Subject: fields[2]}, fields[3:]
	for _, list := range []*[]string{&t.Added, &t.Removed} {
		end := slices.Index(files, "")
		*list, files = files[:end], files[end+1:]
	}
	return t
}
