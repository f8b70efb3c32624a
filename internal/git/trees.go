package git

import (
	"fmt"
	"strings"
	"time"
)

// TreeEntry is a file in a tree. One without a Mode stands for its absence.
type TreeEntry struct {
	Path   string
	Mode   string
	Object string
	Link   string // a symlink's target, for one that has no Object yet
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
