package removed

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
)

// Destinations maps those of the missing paths that git shows as renamed to where
// they are now. Each rename in a row costs one process for them all, once.
func (l *Log) Destinations(paths []string) map[string]string {
	moving, arrived := map[string]Removal{}, map[string]string{}
	for _, name := range paths {
		if removal, found := l.Of(name); found {
			moving[name] = removal
		}
	}
	for len(moving) > 0 {
		renames := l.renames(slices.Collect(maps.Values(moving)))
		for name, removal := range moving {
			delete(moving, name)
			to := destination(removal, renames[removal.Commit])
			if to == "" {
				continue
			}
			if l.project.Kind(to) != project.Missing {
				arrived[name] = to
			} else if later, found := l.Of(to); found && later.age < removal.age {
				moving[name] = later
			}
		}
	}
	return arrived
}

type renamesKey string

// renames returns what the removals' commits renamed, as old and new names in turn.
func (l *Log) renames(removals []Removal) map[string][]string {
	defer l.answers.Save()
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
