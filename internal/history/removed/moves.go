package removed

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
)

// Destinations maps those of the missing paths that git shows as renamed to where
// they are now. Each rename in a row costs one process for them all, once.
func (l *Log) Destinations(paths []string) map[string]string {
	return l.follow(paths, nil)
}

// follow takes one rename of each path, and calls itself for the new names. Those are followed
// through their first removal after they arrived, since a later file may have taken the name.
func (l *Log) follow(paths []string, arrivedAt map[string]int) map[string]string {
	if len(paths) == 0 {
		return nil
	}
	ends, removals, namesakes := map[string]string{}, map[string]*Removal{}, l.Namesakes(paths)
	for _, name := range paths {
		age, hasArrived := arrivedAt[name]
		exists := l.project.Kind(name) != project.Missing
		for _, removal := range namesakes[path.Base(name)] {
			isNext := hasArrived && removal.age < age || !hasArrived && removals[name] == nil
			if removal.Path == name && isNext && (!exists || !removal.IsFolder) {
				removals[name] = removal
			}
		}
		if exists && removals[name] == nil {
			ends[name] = name
		}
	}
	renames, moves, arrivals := l.renames(removals), map[string]string{}, map[string]int{}
	for name, removal := range removals {
		if to := destination(removal, renames[removal.Commit]); to != "" {
			moves[name], arrivals[to] = to, max(arrivals[to], removal.age)
		}
	}
	further := l.follow(slices.Collect(maps.Keys(arrivals)), arrivals)
	for name, to := range moves {
		ends[name] = further[to]
	}
	return ends
}

type renamesKey string

// renames returns what the removals' commits renamed, as old and new names in turn.
func (l *Log) renames(removals map[string]*Removal) map[string][]string {
	all, unknown := map[string][]string{}, map[string]string{}
	for _, removal := range removals {
		if _, isRead := all[removal.Commit]; !isRead && len(removal.Removed) > 0 {
			answer, known := l.answers.Get(removal.Commit)
			if all[removal.Commit] = strings.Split(answer, "\x00"); !known {
				unknown[removal.Commit] = removal.Parent
			}
		}
	}
	if len(unknown) == 0 {
		return all
	}
	defer l.answers.Save()
	// A partial clone lacks the blobs. That costs a suggestion and changes no verdict.
	found, err := project.MemoSaved(l.project, renamesKey(fmt.Sprint(unknown)), func() (map[string][]string, error) {
		return l.project.Git.Renames(unknown)
	})
	for commit := range unknown {
		if all[commit] = found[commit]; err == nil && commit != "" {
			l.answers.Put(commit, strings.Join(found[commit], "\x00"))
		}
	}
	return all
}

// destination returns a file's new name, or a folder's if most of its files went to one place.
func destination(removal *Removal, renames []string) string {
	files, moved := 0, map[string]int{}
	for _, file := range removal.Removed {
		if project.IsUnder(file, removal.Path) {
			files++
		}
	}
	for ; len(renames) >= 2; renames = renames[2:] {
		to, keptRest := strings.CutSuffix(renames[1], strings.TrimPrefix(renames[0], removal.Path))
		if keptRest && project.IsUnder(renames[0], removal.Path) {
			if moved[to]++; 2*moved[to] > files {
				return to
			}
		}
	}
	return ""
}
