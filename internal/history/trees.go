package history

import (
	"maps"
	"path"
	"slices"

	"github.com/agentpack/agentpack/internal/git"
)

// treeAt returns the tree of a commit's folder. It is empty if there is none.
func (r *Reader) treeAt(commit, dir string) git.Object {
	if commit == "" {
		return git.Object{}
	}
	if dir == "." {
		dir = ""
	}
	return r.Object(commit + ":" + dir)
}

// treeChanges compares a folder in two commits, and starts no process for it. No commit stands for an empty tree.
func (r *Reader) treeChanges(from, to, dir string) []git.Change {
	return r.compareTrees(nil, dir, r.treeAt(from, dir), r.treeAt(to, dir))
}

func (r *Reader) compareTrees(changes []git.Change, dir string, from, to git.Object) []git.Change {
	if from.ID == to.ID {
		return changes
	}
	before, after := differingEntries(from.Entries(), to.Entries())
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	names = slices.DeleteFunc(names, func(name string) bool { return before[name] == after[name] })
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		oldFile, oldTree := r.fileOrTree(before[name])
		newFile, newTree := r.fileOrTree(after[name])
		name = path.Join(dir, name)
		if oldFile != newFile {
			changes = append(changes, git.Change{
				Path: name, Old: oldFile.ID(), OldMode: oldFile.Mode, New: newFile.ID(), Mode: newFile.Mode,
			})
		}
		changes = r.compareTrees(changes, name, oldTree, newTree)
	}
	return changes
}

// differingEntries leaves out the start and the end that two folders share, which is nearly all of a large one.
func differingEntries(from, to []git.FolderEntry) (before, after map[string]git.FolderEntry) {
	for len(from) > 0 && len(to) > 0 && from[0] == to[0] {
		from, to = from[1:], to[1:]
	}
	for len(from) > 0 && len(to) > 0 && from[len(from)-1] == to[len(to)-1] {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	return byName(from), byName(to)
}

func byName(entries []git.FolderEntry) map[string]git.FolderEntry {
	named := make(map[string]git.FolderEntry, len(entries))
	for _, entry := range entries {
		named[entry.Name] = entry
	}
	return named
}

func (r *Reader) fileOrTree(entry git.FolderEntry) (file git.FolderEntry, tree git.Object) {
	if !entry.IsFolder() {
		return entry, tree
	}
	if tree = r.Object(entry.ID()); tree.ID == "" {
		r.fail(errNoObject)
	}
	return file, tree
}
