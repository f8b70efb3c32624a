package git

import (
	"bufio"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// HeadID returns the commit that is checked out, or "" before the first one. It
// starts a process only if the refs are not kept in plain files.
func (r *Repo) HeadID() string {
	read := func(dir, name string) string {
		content, _ := os.ReadFile(filepath.Join(dir, name)) // git is asked if none of them is there
		return strings.TrimSpace(string(content))
	}
	id := read(r.Dir(), "HEAD")
	if ref, isBranch := strings.CutPrefix(id, "ref: "); isBranch {
		if id = read(r.sharedDir(), ref); id == "" {
			before, _, found := strings.Cut(read(r.sharedDir(), "packed-refs")+"\n", " "+ref+"\n")
			if found {
				id = before[strings.LastIndexByte(before, '\n')+1:]
			}
		}
	}
	if id == "" || strings.Trim(id, "0123456789abcdef") != "" {
		id, _ = r.run("rev-parse", "--quiet", "--verify", "HEAD")
	}
	return strings.TrimSpace(id)
}

// ShallowEnds returns the commits whose parents this clone lacks. It starts no process.
func (r *Repo) ShallowEnds() []string {
	content, _ := os.ReadFile(filepath.Join(r.sharedDir(), "shallow")) // a full clone has none
	return strings.Fields(string(content))
}

// FileDelta is the files that a commit added to its first parent's, and those that it removed.
type FileDelta struct {
	Commit, Parent string
	Date, Subject  string
	Added, Removed []string
}

// FileDeltas gives each commit from tip back along first parents, until more returns
// false. A commit without a parent lists no files.
func (r *Repo) FileDeltas(tip string, more func(FileDelta) bool) error {
	args := historyCommand("-c", "log.showRoot=false", "log", "--first-parent", "--diff-merges=first-parent",
		"--format=%H %P%x00%cs%x00%s", "-z", "--name-status", "--no-renames", "--no-color", "--no-relative",
		"--no-show-signature", "--no-notes", "--encoding=UTF-8", "--ignore-submodules=none", "-O/dev/null", tip, "--")
	var last FileDelta
	err := r.stream("", args, func(out *bufio.Reader) error {
		next := func() string {
			field, _ := out.ReadString(0) // git's exit status tells a failure from the end
			return strings.TrimSuffix(field, "\x00")
		}
		for field := next(); field != ""; field = next() {
			switch field = strings.TrimSpace(field); {
			case field == "A":
				last.Added = append(last.Added, next())
			case field == "D":
				last.Removed = append(last.Removed, next())
			case len(field) == 1:
				next()
			case last.Commit != "" && !more(last):
				return errEnough
			default:
				ids := append(strings.Fields(field), "")
				last = FileDelta{Commit: ids[0], Parent: ids[1], Date: next(), Subject: next()}
			}
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		return nil
	}
	if err == nil {
		more(last)
	}
	return err
}

// Staged returns what the index adds to a commit and removes from it.
func (r *Repo) Staged(commit string) (FileDelta, error) {
	out, err := r.run(historyCommand("diff-index", "--cached", "--no-renames", "--name-status", "-z", commit, "--")...)
	staged := FileDelta{Parent: commit}
	for fields := splitNUL(out); len(fields) >= 2; fields = fields[2:] {
		switch fields[0] {
		case "A":
			staged.Added = append(staged.Added, fields[1])
		case "D":
			staged.Removed = append(staged.Removed, fields[1])
		}
	}
	return staged, err
}

// Renames returns what each commit renamed since the parent that is given for it, as old and new
// names in turn. It takes one process for all commits, and one for the index, whose commit is "".
func (r *Repo) Renames(parents map[string]string) (map[string][]string, error) {
	options := []string{"--find-renames", "-l1000", "--diff-filter=R", "--raw", "--no-abbrev", "-z"}
	var commits, out string
	var err error
	for commit, parent := range parents {
		if commit != "" {
			commits += commit + " " + parent + "\n"
			continue
		}
		out, err = r.run(append(append(historyCommand("diff-index", "--cached"), options...), parent, "--")...)
	}
	if commits != "" && err == nil {
		var committed string
		committed, err = r.runWithInput(commits, append(historyCommand("diff-tree", "--stdin", "-r"), options...)...)
		out += committed
	}
	renames, commit := map[string][]string{}, ""
	for fields := splitNUL(out); len(fields) > 0; fields = fields[1:] {
		raw := strings.Fields(fields[0]) // two modes, two blobs and a score
		if len(raw) < 5 || len(fields) < 3 {
			commit = fields[0]
			continue
		}
		if !IsBlob(raw[2]) { // git pairs any two empty files
			renames[commit] = append(renames[commit], fields[1], fields[2])
		}
		fields = fields[2:]
	}
	return renames, err
}
