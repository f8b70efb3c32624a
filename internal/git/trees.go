package git

import (
	"fmt"
	"slices"
	"strings"
)

// TreeEntry is a file in a tree. One without a Mode stands for its absence.
type TreeEntry struct {
	Path   string
	Mode   string
	Object string
	Text   string // the content of one that has no Object yet, such as a symlink's target
}

// WriteTree stores the tree that changes make of base, which is empty for none.
// It needs no index, and reads only the trees that change, however large the rest is.
func (s *Store) WriteTree(base string, changes []TreeEntry) (tree string, err error) {
	const scratch = "refs/agentpack/draft" // reset at the end, and so never written
	var script strings.Builder
	fmt.Fprintf(&script, "commit %s\nmark :1\ncommitter agentpack <agentpack@localhost> 0 +0000\ndata 0\n\n", scratch)
	if base != "" {
		fmt.Fprintf(&script, "M 040000 %s \"\"\n", base)
	}
	// Removals go first, since a file may give way to a folder of the same name.
	for _, change := range changes {
		if change.Mode == "" {
			fmt.Fprintf(&script, "D %s\n", quotePath(change.Path))
		}
	}
	for _, change := range changes {
		name := quotePath(change.Path)
		if change.Object != "" {
			fmt.Fprintf(&script, "M %s %s %s\n", change.Mode, change.Object, name)
		} else if change.Mode != "" {
			fmt.Fprintf(&script, "M %s inline %s\ndata %d\n%s\n", change.Mode, name, len(change.Text), change.Text)
		}
	}
	fmt.Fprintf(&script, "\nls :1 \"\"\nreset %s\n\ndone\n", scratch)
	// Unpacking the result would take a second process.
	args := []string{"-c", "fastimport.unpackLimit=0", "fast-import", "--quiet", "--done"}
	out, err := s.alone.runWithInput(script.String(), args...)
	if err != nil {
		return "", err
	}
	_, err = fmt.Sscanf(out, "040000 tree %s", &tree)
	return tree, err
}

// TreeOf returns a commit's tree.
func (r *Repo) TreeOf(commit string) (string, error) {
	out, err := r.run("rev-parse", "--verify", commit+"^{tree}")
	return strings.TrimSpace(out), err
}

// TreeChange is a path that differs between two trees.
type TreeChange struct{ Old, New TreeEntry }

// TreeChanges compares some files or folders in two trees or commits.
func (r *Repo) TreeChanges(from, to string, paths ...string) ([]TreeChange, error) {
	out, err := r.diffTrees(from, to, paths, "-z", "--no-renames", "--no-abbrev")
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

// Patch shows how some files or folders differ between two trees, or only how much.
func (r *Repo) Patch(from, to string, paths []string, summary bool) (string, error) {
	if summary {
		return r.diffTrees(from, to, paths, "--find-renames", "--stat", "--summary")
	}
	return r.diffTrees(from, to, paths, "--find-renames", "--patch")
}

func (r *Repo) diffTrees(from, to string, paths []string, options ...string) (string, error) {
	args := []string{"--literal-pathspecs", "-c", "core.quotePath=false", "diff-tree", "-r", "--ignore-submodules=none"}
	return r.run(slices.Concat(args, options, []string{"--end-of-options", from, to, "--"}, paths)...)
}
