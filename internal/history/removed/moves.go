package removed

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
)

// Destinations maps those of the missing paths that git shows as renamed to where
// they are now. Each rename in a row costs one process for them all, once.
func (l *Log) Destinations(paths []string) map[string]string {
	arrived := map[string]string{}
	trails := map[string]Removal{} // how far each path has been followed, and the age of its last move
	for _, name := range paths {
		trails[name] = Removal{Path: name, age: len(l.turnovers)}
	}
	for len(trails) > 0 {
		moving := l.nextRemovals(trails)
		renames := l.renames(slices.Collect(maps.Values(moving)))
		clear(trails)
		for name, removal := range moving {
			if to := destination(removal, renames[removal.Commit]); to == "" {
				continue
			} else if l.project.Kind(to) != project.Missing {
				arrived[name] = to
			} else {
				trails[name] = Removal{Path: to, age: removal.age}
			}
		}
	}
	return arrived
}

// nextRemovals returns the removal that came after the end of each trail, where one did.
func (l *Log) nextRemovals(trails map[string]Removal) map[string]Removal {
	var ends []string
	for _, end := range trails {
		ends = append(ends, end.Path)
	}
	next, namesakes := map[string]Removal{}, l.Namesakes(ends)
	for name, end := range trails {
		for _, removal := range namesakes[path.Base(end.Path)] {
			if removal.Path == end.Path && removal.age < end.age {
				next[name] = *removal
			}
		}
	}
	return next
}

type renamesKey string

// renames returns what the removals' commits renamed, as old and new names in turn.
func (l *Log) renames(removals []Removal) map[string][]string {
	all, keys := map[string][]string{}, map[string]string{}
	var unknown []git.Turnover
	for _, removal := range removals {
		if keys[removal.Commit] != "" || len(removal.Removed) == 0 {
			continue
		}
		key := removal.Commit
		if key == "" {
			key = l.indexKey(removal.Parent, func(file git.ListedFile) string { return file.Object + file.Path })
		}
		keys[removal.Commit] = key
		if answer, known := l.answers.Get(key); known {
			all[removal.Commit] = strings.Split(answer, "\x00")
		} else {
			unknown = append(unknown, *removal.Turnover)
		}
	}
	if len(unknown) == 0 {
		return all
	}
	defer l.answers.Save()
	// A partial clone lacks the blobs. That costs a suggestion and changes no verdict.
	asked := renamesKey(strings.Join(slices.Sorted(maps.Values(keys)), " "))
	found, err := project.MemoSaved(l.project, asked, func() (map[string][]string, error) {
		return l.project.Git.Renames(unknown)
	})
	for _, turnover := range unknown {
		if err == nil {
			all[turnover.Commit] = found[turnover.Commit]
			l.answers.Put(keys[turnover.Commit], strings.Join(found[turnover.Commit], "\x00"))
		}
	}
	return all
}

// destination returns a file's new name, or a folder's if most of its files
// went to one place and none to another.
func destination(removal Removal, renames []string) string {
	folder, moved, prefix := "", 0, removal.Path+"/"
	for ; len(renames) >= 2; renames = renames[2:] {
		from, to := renames[0], renames[1]
		if from == removal.Path {
			return to
		}
		if rest, inside := strings.CutPrefix(from, prefix); inside {
			to, kept := strings.CutSuffix(to, "/"+rest)
			if kept && to != cmp.Or(folder, to) {
				return ""
			} else if kept {
				folder, moved = to, moved+1
			}
		}
	}
	files := 0
	for _, file := range removal.Removed {
		if strings.HasPrefix(file, prefix) {
			files++
		}
	}
	if 2*moved <= files {
		return ""
	}
	return folder
}
