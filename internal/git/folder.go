package git

import (
	"encoding/hex"
	"strings"
)

// FolderEntry is a file or a folder in a tree object. The zero value stands for one that is absent.
type FolderEntry struct {
	Name, Mode string
	rawID      string
}

// ID is empty for an entry that is absent.
func (e FolderEntry) ID() string { return hex.EncodeToString([]byte(e.rawID)) }

// IsFolder reports whether the entry is a tree.
func (e FolderEntry) IsFolder() bool { return e.Mode == "40000" }

// Entries returns what a tree holds, in git's order. Each entry is stored as "MODE NAME", a NUL and the ID in binary.
func (o Object) Entries() []FolderEntry {
	if o.Type != "tree" {
		return nil
	}
	const usualEntrySize = 50
	entries, idSize := make([]FolderEntry, 0, len(o.Content)/usualEntrySize), len(o.ID)/2
	for rest := o.Content; ; {
		header, after, _ := strings.Cut(rest, "\x00")
		if len(after) < idSize {
			return entries
		}
		mode, name, _ := strings.Cut(header, " ")
		entries, rest = append(entries, FolderEntry{name, mode, after[:idSize]}), after[idSize:]
	}
}
