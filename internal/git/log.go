package git

import (
	"bufio"
	"errors"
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
	Path          string
	Old, New      string // blob IDs; empty where the file is absent
	OldMode, Mode string // Mode is the new one
}

// historyCommand reads history as every clone has it, without local
// replacements. The limit keeps git's memory flat on a long walk; its default
// would hold 96 MiB of trees that are never needed twice.
func historyCommand(args ...string) []string {
	return append([]string{
		"--no-replace-objects", "--literal-pathspecs", "-c", "core.deltaBaseCacheLimit=16m", "-c", "log.follow=false",
	}, args...)
}

// commitFormat spells out each choice that a user's git config could otherwise make.
func commitFormat() []string {
	return []string{
		"--format=%H %at %ct %P%x00%an <%ae>%x00%s", "-z", "--raw", "-r", "--root", "--no-abbrev", "--no-renames",
		"--no-color", "--no-relative", "--no-show-signature", "--no-notes",
		"--encoding=UTF-8", "--ignore-submodules=none", "-O/dev/null",
	}
}

// Log lists every commit that the tips reach, with its changes to the given files
// and folders. A tip that names nothing is passed over. The order is by
// date, so a parent may come before its child.
func (r *Repo) Log(tips, paths []string) ([]Commit, error) { return r.LogUntil(tips, paths, nil) }

// LogUntil is Log, ended early once enough is true of the commits listed so far.
// It is asked after each commit but the last.
func (r *Repo) LogUntil(tips, paths []string, enough func([]Commit) bool) ([]Commit, error) {
	log := historyCommand("log", "--full-history", "--sparse", "--diff-merges=first-parent", "--ignore-missing")
	args := slices.Concat(log, commitFormat(), []string{"--end-of-options"}, tips, []string{"--"}, paths)
	return r.commits("", args, enough)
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
	args := slices.Concat(historyCommand("diff-tree", "--stdin", "--always"), commitFormat(), []string{"--", dir})
	return r.commits(input.String(), args, nil)
}

// errEnough ends git before the end of the log.
var errEnough = errors.New("enough commits were read")

func (r *Repo) commits(input string, args []string, enough func([]Commit) bool) (commits []Commit, err error) {
	err = r.stream(input, args, func(out *bufio.Reader) (err error) {
		commits, err = readCommits(nil, func() (string, bool) {
			field, err := out.ReadString(0) // git's exit status tells a failure from the end
			return strings.TrimSuffix(field, "\x00"), err == nil
		}, enough)
		return err
	})
	if errors.Is(err, errEnough) {
		return commits, nil
	}
	return commits, err
}

// readCommits appends what it reads of commitFormat: three fields for a commit, then two for each change.
func readCommits(commits []Commit, field func() (string, bool), enough func([]Commit) bool) ([]Commit, error) {
	more := true
	next := func() (text string) {
		text, more = field()
		return text
	}
	for more {
		fields := strings.Split(strings.TrimSpace(next()), " ")
		switch {
		case len(fields) == 5 && strings.HasPrefix(fields[0], ":") && len(commits) > 0:
			last := &commits[len(commits)-1]
			last.Changes = append(last.Changes, Change{
				Path: next(), OldMode: fields[0][1:], Mode: fields[1],
				Old: objectOrNone(fields[2]), New: objectOrNone(fields[3]),
			})
		case len(fields) < 3:
		case enough != nil && len(commits) > 0 && enough(commits):
			return commits, errEnough
		default:
			commits = append(commits, Commit{
				ID: fields[0], Authored: unixTime(fields[1]), Committed: unixTime(fields[2]), Parents: fields[3:],
				Author: next(), Subject: next(),
			})
		}
	}
	return commits, nil
}

func unixTime(text string) time.Time {
	seconds, _ := strconv.ParseInt(text, 10, 64) // git prints nothing for a corrupt date
	return time.Unix(seconds, 0).UTC()
}

// ShortID is how people are shown a commit. It is long enough to stay unique in
// all but the very largest repositories.
func ShortID(id string) string { return id[:min(len(id), 10)] }
