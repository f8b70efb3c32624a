package git

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Commit is one commit, with what it changed from its first parent.
type Commit struct {
	ID        string
	Parents   []string // none for a root, or at a shallow clone's boundary
	Author    string   // "Name <email>", untouched by a mailmap
	Authored  time.Time
	Committed time.Time
	Subject   string
	Changes   []Change
}

// Change is one file's change. A rename is a removal and an addition.
type Change struct {
	Path     string
	Old, New string // blob IDs; empty where the file is absent
	Mode     string // the new mode
}

// historyCommand reads history as every clone has it, without local
// replacements. The limits keep git's memory flat on a long walk; its defaults
// would hold 96 MiB of trees that are never needed twice.
func historyCommand(args ...string) []string {
	return append([]string{"--no-replace-objects", "-c", "core.deltaBaseCacheLimit=16m", "-c", "log.follow=false"}, args...)
}

// commitFormat spells out each choice that a user's git config could otherwise make.
func commitFormat() []string {
	return []string{
		"--format=%H %at %ct %P%x00%an <%ae>%x00%s", "-z", "--raw", "-r", "--root", "--no-abbrev", "--no-renames", "--no-color",
		"--no-relative", "--no-show-signature", "--no-notes", "--encoding=UTF-8", "--ignore-submodules=none", "-O/dev/null",
	}
}

// Log lists every commit that the tips reach, with its changes to the given files
// and folders. A tip that names nothing is passed over. The order is by
// date, so a parent may come before its child.
func (r *Repo) Log(tips, paths []string) ([]Commit, error) {
	options := []string{"--full-history", "--sparse", "--diff-merges=first-parent", "--ignore-missing", "--end-of-options"}
	return r.commits("", slices.Concat(historyCommand("log"), commitFormat(), options, tips, []string{"--"}, paths))
}

// Comparison names two commits by their IDs. Old is empty to compare a root with nothing.
type Comparison struct{ Old, New string }

// Diff returns, for each comparison, the new commit with its changes under dir.
// It takes one process for them all.
func (r *Repo) Diff(dir string, comparisons []Comparison) ([]Commit, error) {
	var input strings.Builder
	for _, c := range comparisons {
		input.WriteString(strings.TrimSpace(c.New+" "+c.Old) + "\n")
	}
	return r.commits(input.String(), slices.Concat(historyCommand("diff-tree", "--stdin", "--always"), commitFormat(), []string{"--", dir}))
}

// commits takes paths literally, and keeps git from flushing after each commit.
func (r *Repo) commits(input string, args []string) ([]Commit, error) {
	out, err := r.WithEnv("GIT_LITERAL_PATHSPECS=1", "GIT_GLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0", "GIT_FLUSH=0").runWithInput(input, args...)
	return parseCommits(out), err
}

// parseCommits reads commitFormat: three fields for a commit, then two for each change.
func parseCommits(out string) []Commit {
	next := func() (field string) {
		field, out, _ = strings.Cut(out, "\x00")
		return field
	}
	commits := make([]Commit, 0, strings.Count(out, "\x00")/3)
	for out != "" {
		fields := strings.Split(strings.TrimSpace(next()), " ")
		switch {
		case len(fields) == 5 && strings.HasPrefix(fields[0], ":") && len(commits) > 0:
			last := &commits[len(commits)-1]
			last.Changes = append(last.Changes, Change{Path: next(), Old: objectOrNone(fields[2]), New: objectOrNone(fields[3]), Mode: fields[1]})
		case len(fields) >= 3:
			commits = append(commits, Commit{
				ID: fields[0], Authored: unixTime(fields[1]), Committed: unixTime(fields[2]), Parents: fields[3:], Author: next(), Subject: next(),
			})
		}
	}
	return commits
}

func unixTime(text string) time.Time {
	seconds, _ := strconv.ParseInt(text, 10, 64) // git prints nothing for a corrupt date
	return time.Unix(seconds, 0).UTC()
}
