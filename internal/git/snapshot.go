package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

// The modes of a regular file.
const (
	ModeFile       = "100644"
	ModeExecutable = "100755"
)

// TreeEntry is a file in a tree. One without a Mode stands for its absence.
type TreeEntry struct {
	Path   string
	Mode   string
	Object string
	Link   string // a symlink's target, for one that has no Object yet
}

// IndexedPath is a path in the index.
type IndexedPath struct {
	Path      string
	Sparse    bool // may be left off the disk
	Unwatched bool // git status does not look at it
}

// IndexedPaths lists the index, sorted by path.
func (r *Repo) IndexedPaths() ([]IndexedPath, error) {
	out, err := r.run("ls-files", "-z", "-v")
	records := splitNUL(out)
	paths := make([]IndexedPath, len(records))
	for i, record := range records {
		tag := record[0] // in lower case for assume-unchanged
		paths[i] = IndexedPath{Path: record[2:], Sparse: tag == 'S' || tag == 's', Unwatched: tag == 'S' || tag >= 'a'}
	}
	return paths, err
}

// ConvertedPaths lists the tracked files whose bytes on disk may differ from
// their blobs though they are unmodified: by line endings, encoding or a filter.
func (r *Repo) ConvertedPaths() ([]string, error) {
	autocrlf, err := r.run("config", "--default=false", "--type=bool-or-str", "core.autocrlf")
	if err != nil {
		return nil, err
	}
	const unfiltered = " !filter !ident !working-tree-encoding)*"
	args := []string{"ls-files", "-z", "--", ":(exclude,attr:-text" + unfiltered}
	if strings.TrimSpace(autocrlf) == "false" {
		args = append(args, ":(exclude,attr:!text !eol !crlf"+unfiltered)
	}
	out, err := r.run(args...)
	return splitNUL(out), err
}

// LargeFileStoragePaths lists the tracked files that Git LFS keeps, sorted.
func (r *Repo) LargeFileStoragePaths() ([]string, error) {
	out, err := r.run("ls-files", "-z", "--", ":(attr:filter=lfs)*")
	return splitNUL(out), err
}

// StoreFiles writes each file's exact bytes as a blob, with no filter applied.
func (r *Repo) StoreFiles(names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	var input strings.Builder
	for _, name := range names {
		input.WriteString(quotePath(name) + "\n")
	}
	out, err := r.runWithInput(input.String(), "hash-object", "-w", "--no-filters", "--stdin-paths")
	return strings.Fields(out), err
}

// quotePath writes a path as git reads it from a line of input.
func quotePath(name string) string {
	if strings.ContainsAny(name, "\\\"\n\r") {
		name = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(name)
	}
	return `"` + name + `"`
}

// Draft is a commit to be written.
type Draft struct {
	Parent  string // empty for none
	Tree    string // what Changes apply to; empty for the parent's tree
	Changes []TreeEntry
	Message string
	Time    time.Time
}

// WriteDraft stores a commit that no ref points at. It needs no index and no
// identity, and reads only the trees that change, however large the rest is.
func (r *Repo) WriteDraft(draft Draft) (commit, tree string, err error) {
	const scratch = "refs/agentpack/draft" // reset at the end, and so never written
	var script strings.Builder
	fmt.Fprintf(&script, "commit %s\nmark :1\ncommitter agentpack <agentpack@localhost> %d %s\ndata %d\n%s\n",
		scratch, draft.Time.Unix(), draft.Time.Format("-0700"), len(draft.Message), draft.Message)
	if draft.Parent != "" {
		fmt.Fprintf(&script, "from %s\n", draft.Parent)
	}
	if draft.Tree != "" {
		fmt.Fprintf(&script, "M 040000 %s \"\"\n", draft.Tree)
	}
	// Removals go first, since a file may give way to a folder of the same name.
	for _, change := range draft.Changes {
		if change.Mode == "" {
			fmt.Fprintf(&script, "D %s\n", quotePath(change.Path))
		}
	}
	for _, change := range draft.Changes {
		if change.Object != "" {
			fmt.Fprintf(&script, "M %s %s %s\n", change.Mode, change.Object, quotePath(change.Path))
		} else if change.Mode != "" {
			fmt.Fprintf(&script, "M %s inline %s\ndata %d\n%s\n", change.Mode, quotePath(change.Path), len(change.Link), change.Link)
		}
	}
	fmt.Fprintf(&script, "\nget-mark :1\nls :1 \"\"\nreset %s\n\ndone\n", scratch)
	out, err := r.runWithInput(script.String(), "fast-import", "--quiet", "--done")
	if err != nil {
		return "", "", err
	}
	_, err = fmt.Sscanf(out, "%s\n040000 tree %s", &commit, &tree)
	return commit, tree, err
}

// TreeChange is a path that differs between two trees.
type TreeChange struct{ Old, New TreeEntry }

// TreeChanges compares the folder dir in two trees or commits.
func (r *Repo) TreeChanges(from, to, dir string) ([]TreeChange, error) {
	out, err := r.diffTrees(from, to, dir, "-z", "--no-renames", "--no-abbrev")
	records := splitNUL(out)
	var changes []TreeChange
	for i := 0; i+1 < len(records); i += 2 {
		entry := func(mode, object string) TreeEntry {
			if mode == "000000" {
				mode, object = "", ""
			}
			return TreeEntry{Path: records[i+1], Mode: mode, Object: object}
		}
		f := strings.Fields(records[i][1:])
		changes = append(changes, TreeChange{Old: entry(f[0], f[2]), New: entry(f[1], f[3])})
	}
	return changes, err
}

// Patch shows how the folder dir differs between two trees, or only how much.
func (r *Repo) Patch(from, to, dir string, summary bool) (string, error) {
	if summary {
		return r.diffTrees(from, to, dir, "--find-renames", "--stat", "--summary")
	}
	return r.diffTrees(from, to, dir, "--find-renames", "--patch")
}

func (r *Repo) diffTrees(from, to, dir string, options ...string) (string, error) {
	args := append([]string{"--literal-pathspecs", "-c", "core.quotePath=false", "diff-tree", "-r", "--ignore-submodules=none"}, options...)
	return r.run(append(args, "--end-of-options", from, to, "--", dir)...)
}

// StreamBlobs hands each entry its content in turn, without holding it in memory.
func (r *Repo) StreamBlobs(entries []TreeEntry, use func(TreeEntry, io.Reader) error) error {
	if len(entries) == 0 {
		return nil
	}
	var input, stderr strings.Builder
	for _, entry := range entries {
		input.WriteString(entry.Object + "\n")
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	args := []string{"cat-file", "--batch=%(objectsize)", "--buffer"}
	cmd := r.command(ctx, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input.String()), &stderr
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return failure(ctx, args, err, "")
	}
	if err := splitBlobs(bufio.NewReader(pipe), entries, use); err != nil {
		cancel()
		_ = cmd.Wait() // it was just ended, and err says why
		return err
	}
	return failure(ctx, args, cmd.Wait(), stderr.String())
}

func splitBlobs(batch *bufio.Reader, entries []TreeEntry, use func(TreeEntry, io.Reader) error) error {
	for _, entry := range entries {
		header, _ := batch.ReadString('\n') // an early end leaves no size to read
		size, err := strconv.ParseInt(strings.TrimSpace(header), 10, 64)
		if err != nil {
			return fmt.Errorf("%s: git does not have its content, object %s", entry.Path, entry.Object)
		}
		content := &exactReader{io.LimitedReader{R: batch, N: size}}
		if err := use(entry, content); err != nil {
			return err
		}
		if _, err := batch.Discard(int(content.N) + len("\n")); err != nil {
			return err
		}
	}
	return nil
}

// exactReader fails if git stops early, so that half a file is never taken for all of it.
type exactReader struct{ io.LimitedReader }

func (e *exactReader) Read(buffer []byte) (int, error) {
	n, err := e.LimitedReader.Read(buffer)
	if errors.Is(err, io.EOF) && e.N > 0 {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}
