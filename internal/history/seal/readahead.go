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
