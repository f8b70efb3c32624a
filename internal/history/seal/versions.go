package seal

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/history"
)

// manyVersions is where asking for sizes, which takes a process, starts to cost
// less than unpacking each version.
const manyVersions = 40

// logVersions reads the log and its archives as any commit has them.
type logVersions struct {
	*entryReader
	repository reader
	byBlob     map[string]logVersion
	visited    map[string]bool // the blobs that at has returned
}

// readVersions reads ahead for the commits, which are given oldest first. It
// starts at the newest, whose entries are nearly all that the others hold.
func (r reader) readVersions(commits []*history.Commit) *logVersions {
	versions := &logVersions{newEntryReader(), r, map[string]logVersion{}, map[string]bool{}}
	var blobs []string
	for _, c := range slices.Backward(commits) {
		for _, id := range r.LogBlobs(c) {
			if _, listed := versions.byBlob[id]; !listed {
				blobs, versions.byBlob[id] = append(blobs, id), logVersion{}
			}
		}
	}
	var sizes map[string]int
	if len(blobs) > manyVersions {
		var err error
		sizes, err = r.Project.Git.Sizes(blobs)
		r.Err = cmp.Or(r.Err, err)
	}
	var text shrinkingText
	for _, id := range blobs {
		if size, known := sizes[id]; !known || !text.shrinkTo(id, size) {
			text.replace([]byte(r.Blob(id)))
		}
		versions.byBlob[id] = versions.read(text.bytes)
	}
	return versions
}

// at returns a commit's archives and then its log, as one.
func (v *logVersions) at(c *history.Commit) logVersion {
	var all logVersion
	for _, id := range slices.Backward(v.repository.LogBlobs(c)) {
		version, known := v.byBlob[id]
		if !known {
			version = v.read([]byte(v.repository.Blob(id)))
		}
		v.byBlob[id], v.visited[id] = version, true
		if len(all.entries) > 0 {
			version.entries = slices.Concat(all.entries, version.entries)
		}
		all = logVersion{version.entries, all.hasPreamble || version.hasPreamble, all.unreadable || version.unreadable}
	}
	return all
}

// isNewIn spares most merges a closer look: their branch has a log that was seen before.
func (v *logVersions) isNewIn(c *history.Commit) bool {
	return slices.ContainsFunc(v.repository.LogBlobs(c), func(id string) bool { return !v.visited[id] })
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
	if same = bytes.LastIndexByte(older[:same], '\n') + 1; len(older) < len(t.bytes) && bytes.HasSuffix(t.bytes, older[same:]) {
		t.head, t.tail = same, len(older)-same
	}
	t.bytes = older
}
