package seal

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/source"
)

// manyVersions is where asking for sizes, which takes a process, starts to cost
// less than unpacking each version.
const manyVersions = 40

// mainFile is the name under which the log and its archives count as one file.
const mainFile = ""

// versions reads the log's files as any commit has them, each blob once.
type versions struct {
	*history.Reader
	*entryReader
	layouts []pack.LogLayout // each that the log has had
	byBlob  map[string]logVersion
}

func newVersions(r *history.Reader) *versions {
	v := &versions{Reader: r, entryReader: newEntryReader(), byBlob: map[string]logVersion{}}
	p := r.Project
	paths := map[string]bool{p.DecisionsPath(): true, p.FromPack(r.Settings.Decisions.Path): true}
	if target, err := p.Resolve(p.DecisionsPath()); err == nil {
		paths[target] = true
	}
	for _, c := range r.Order {
		for _, change := range c.Changes {
			if change.Path != p.ConfigPath() || change.New == "" {
				continue
			}
			if former, err := config.Parse(source.New(change.Path, r.Object(change.New).Content)); err == nil {
				paths[p.FromPack(former.Decisions.Path)] = true
			}
		}
	}
	for path := range paths {
		v.layouts = append(v.layouts, pack.LogLayout{Path: path, Team: p.Config.Team || r.Settings.Team})
	}
	return v
}

// changedFile is a file of the log with its blobs in two commits.
type changedFile struct {
	name          string
	before, after []string
}

// changedFiles compares any two commits, of which the first may be nil. Listing
// each commit's entry files would take quadratic time, so it adds up their changes instead.
func (v *versions) changedFiles(from, to *history.Commit) []changedFile {
	var files []changedFile
	main := changedFile{name: mainFile, after: v.LogBlobs(to)}
	if from != nil {
		main.before = v.LogBlobs(from)
	}
	if !slices.Equal(main.before, main.after) {
		files = append(files, main)
	}
	// Both go back along first parents until they meet.
	atFork, inFrom, inTo := map[string]string{}, map[string][]string{}, map[string][]string{}
	for from != to {
		c, latest := &to, inTo
		if to == nil || from != nil && from.Index > to.Index {
			c, latest = &from, inFrom
		}
		for _, change := range (*c).Changes {
			if !v.isEntryFile(change) {
				continue
			}
			if _, isSet := latest[change.Path]; !isSet {
				latest[change.Path] = blobIfAny(change.New)
			}
			atFork[change.Path] = change.Old
		}
		*c = (*c).FirstParent()
	}
	for _, name := range slices.Sorted(maps.Keys(atFork)) {
		blobIn := func(latest map[string][]string) []string {
			if blobs, isSet := latest[name]; isSet {
				return blobs
			}
			return blobIfAny(atFork[name])
		}
		if file := (changedFile{name, blobIn(inFrom), blobIn(inTo)}); !slices.Equal(file.before, file.after) {
			files = append(files, file)
		}
	}
	return files
}

func (v *versions) isEntryFile(change git.Change) bool {
	return change.Mode != git.ModeSymlink && change.Mode != git.ModeSubmodule &&
		slices.ContainsFunc(v.layouts, func(layout pack.LogLayout) bool { return layout.IsEntryFile(change.Path) })
}

func blobIfAny(id string) []string {
	if id == "" {
		return nil
	}
	return []string{id}
}

// between returns what differs in the files that can be read in both commits.
func (v *versions) between(from, to *history.Commit) (diff difference) {
	for _, file := range v.changedFiles(from, to) {
		before, after := v.read(file.name, file.before), v.read(file.name, file.after)
		if !before.unreadable && !after.unreadable {
			diff.add(before.entries, after.entries)
		}
	}
	return diff.net()
}

// fork returns the last commit that two have in common, or nil.
func (v *versions) fork(a, b *history.Commit) *history.Commit {
	ofA, ofB := v.Ancestors(a), v.Ancestors(b)
	return v.Newest(func(c *history.Commit) bool { return ofA.Has(c) && ofB.Has(c) })
}

// add takes in two versions of one file, less the entries that both start and end with.
func (d *difference) add(before, after []*entry) {
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	d.removed, d.added = append(d.removed, before...), append(d.added, after...)
}

// net leaves out the entries that only moved, or changed their formatting.
func (d difference) net() difference {
	without := func(entries, others []*entry) []*entry {
		keys := make(map[string]bool, len(others))
		for _, e := range others {
			keys[e.key] = true
		}
		return slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return keys[e.key] })
	}
	return difference{without(d.removed, d.added), without(d.added, d.removed)}
}

// read returns the entries of a file's blobs.
func (v *versions) read(name string, blobs []string) (all logVersion) {
	for _, id := range slices.Backward(blobs) { // archives first
		version, isKnown := v.byBlob[id+name]
		if !isKnown && name == mainFile {
			version = v.readLog([]byte(v.Blob(id)))
		} else if !isKnown {
			version = v.readEntryFile(v.entryFile(name, id))
		}
		if v.byBlob[id+name] = version; len(blobs) == 1 {
			return version
		}
		all = logVersion{append(all.entries, version.entries...), all.unreadable || version.unreadable}
	}
	return all
}

// entryFile spares git and the parser the usual case: the working tree has that very blob.
func (v *versions) entryFile(name, id string) (*markdown.Document, error) {
	if file, err := v.Project.Read(name); err == nil && git.IsBlob(id, []byte(file.Text)) {
		return v.Project.Markdown(name)
	}
	return markdown.Parse(source.New(name, v.Blob(id)))
}

// readAhead reads the main file's versions newest first, since the newest holds
// nearly all the entries of the others.
func (v *versions) readAhead(steps [][]*history.Commit) {
	var blobs []string
	for _, commits := range slices.Backward(steps) {
		c := commits[len(commits)-1]
		needed := v.LogBlobs(c)
		if c.IsMerge() {
			needed = append(needed, v.LogBlobs(c.Parents[1])...)
		}
		for _, id := range needed {
			if _, isListed := v.byBlob[id]; !isListed {
				blobs, v.byBlob[id] = append(blobs, id), logVersion{}
			}
		}
	}
	var sizes map[string]int
	if len(blobs) > manyVersions {
		var err error
		sizes, err = v.Project.Git.Sizes(blobs)
		v.Err = cmp.Or(v.Err, err)
	}
	var text shrinkingText
	for _, id := range blobs {
		if size, isKnown := sizes[id]; !isKnown || !text.shrinkTo(id, size) {
			text.replace([]byte(v.Blob(id)))
		}
		v.byBlob[id] = v.readLog(text.bytes)
	}
}

// shrinkingText follows a log back in time. An older version is nearly always
// the newer one less a piece at the place where the log grows, and a blob's ID
// proves such a guess several times faster than git can unpack the blob.
type shrinkingText struct {
	bytes []byte
	// The log grows after its first head bytes, or else before its last tail bytes.
	head, tail int
	atHead     bool
}

// shrinkTo reports whether it has become the blob.
func (t *shrinkingText) shrinkTo(id string, size int) bool {
	gap := len(t.bytes) - size
	for range 2 {
		start := size - t.tail
		if t.atHead {
			start = t.head
		}
		if gap > 0 && 0 <= start && start <= size && git.IsBlob(id, t.bytes[:start], t.bytes[start+gap:]) {
			t.bytes = append(t.bytes[:start], t.bytes[start+gap:]...)
			return true
		}
		t.atHead = !t.atHead
	}
	return false
}

// replace learns the place from the first line in which the two versions differ.
func (t *shrinkingText) replace(older []byte) {
	same := 0
	for same < min(len(older), len(t.bytes)) && older[same] == t.bytes[same] {
		same++
	}
	same = bytes.LastIndexByte(older[:same], '\n') + 1
	if len(older) < len(t.bytes) && bytes.HasSuffix(t.bytes, older[same:]) {
		t.head, t.tail = same, len(older)-same
	}
	t.bytes = older
}
