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
func (l *Log) walk(head string, more func(*git.Turnover) bool) (complete bool) {
	repo := l.project.Git
	cache, shallowEnds := repo.OpenCache("turnovers-1", maxCommits), repo.ShallowEnds()
	defer cache.Save()

	// The index is compared while git starts on the commits.
	staged := sync.OnceValue(func() *git.Turnover { return l.staged(head) })
	go staged()
	wanted := sync.OnceValue(func() bool { return more(staged()) })

	next := head // empty when the walk is over
	take := func(turnover git.Turnover) {
		if next = ""; wanted() && more(&turnover) {
			next = turnover.Parent
		}
	}
	for next != "" && !slices.Contains(shallowEnds, next) {
		if known, found := cache.Get(next); found {
			take(decode(next, known))
			continue
		}
		from := next
		err := repo.Turnovers(from, func(turnover git.Turnover) bool {
			turnover = trimmed(turnover)
			cache.Put(turnover.Commit, encode(turnover))
			take(turnover)
			_, isKnown := cache.Get(next)
			return next != "" && !isKnown && !slices.Contains(shallowEnds, next)
		})
		if err != nil || next == from { // a partial clone lacks the trees
			break
		}
	}
	return !wanted() || next == ""
}

// staged compares the index with head. That rests on the index's paths alone.
func (l *Log) staged(head string) *git.Turnover {
	key := l.indexKey(head, func(file git.ListedFile) string { return file.Path })
	if known, found := l.answers.Get(key); found {
		turnover := decode("", known)
		return &turnover
	}
	turnover, err := l.project.Git.Staged(head)
	if turnover = trimmed(turnover); err == nil {
		l.answers.Put(key, encode(turnover))
	}
	return &turnover
}

// indexKey names head and one part of each entry of the index.
func (l *Log) indexKey(head string, part func(git.ListedFile) string) string {
	tree, _ := l.project.Tree() // the caller has it
	hash, buffer := sha256.New(), make([]byte, 0, 4096)
	for _, file := range tree.Files {
		if file.Object != "" {
			buffer = append(append(buffer[:0], part(file)...), 0)
			hash.Write(buffer)
		}
	}
	hash.Write([]byte(head))
	return string(hash.Sum(nil))
}

// trimmed drops what no question needs, to keep the cache small.
func trimmed(turnover git.Turnover) git.Turnover {
	removedNames := map[string]bool{}
	for _, name := range turnover.Removed {
		removedNames[path.Base(name)] = true
	}
	turnover.Added = slices.DeleteFunc(turnover.Added, func(name string) bool {
		return !mayBeDocument(name) && !removedNames[path.Base(name)]
	})
	if len(turnover.Removed) == 0 {
		turnover.Date, turnover.Subject = "", ""
	}
	return turnover
}

// mayBeDocument accepts Markdown, and a link's target such as .cursorrules or RULES.
func mayBeDocument(name string) bool {
	ext := strings.ToLower(path.Ext(strings.TrimPrefix(path.Base(name), ".")))
	return ext == "" || ext == ".md" || ext == ".mdc" || ext == ".txt"
}

// encode joins the fields with NULs. An empty one parts the added files from the removed.
func encode(t git.Turnover) string {
	return strings.Join(slices.Concat([]string{t.Parent, t.Date, t.Subject}, t.Added, []string{""}, t.Removed), "\x00")
}

func decode(commit, text string) git.Turnover {
	fields := strings.Split(text, "\x00")
	files := fields[3:]
	gap := slices.Index(files, "")
	return git.Turnover{
		Commit: commit, Parent: fields[0], Date: fields[1], Subject: fields[2],
		Added: files[:gap], Removed: files[gap+1:],
	}
}
