package fingerprint

import (
	"fmt"
	"hash/fnv"
	"strconv"
	"strings"
)

// version marks every stored form. Whatever changes a value in this file needs a new one.
const version = "v1"

// Sum identifies the content of a set of files. It is the sum of their weights,
// so one file can be swapped without visiting the rest. It detects accidents, and
// need not resist a forger, who could as well edit the card.
type Sum uint64

func (s Sum) String() string { return fmt.Sprintf("%s:%016x", version, uint64(s)) }

// ParseSum reads what String wrote.
func ParseSum(text string) (Sum, bool) {
	digits, ok := strings.CutPrefix(strings.ToLower(text), version+":")
	value, err := strconv.ParseUint(digits, 16, 64)
	return Sum(value), ok && err == nil && len(digits) == 16
}

// content is the first 32 bits of a file's git object: one edit in four billion goes unseen.
type content uint32

const (
	absent  content = 0
	unknown content = 1 // there, but not known to hold anything in particular
)

func contentOf(object string) content {
	if object == "" {
		return absent
	}
	value, _ := strconv.ParseUint(object[:8], 16, 32) // git prints only hex
	return max(content(value), 1)
}

// pathKey stands for a path where spelling it out would make the card long.
type pathKey uint32

func keyOf(name string) pathKey {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(name)) // a hash never fails
	return pathKey(hash.Sum32())
}

// mark is one file in one state.
type mark uint64

func markOf(key pathKey, c content) mark { return mark(key)<<32 | mark(c) }

func (m mark) key() pathKey     { return pathKey(m >> 32) }
func (m mark) content() content { return content(m) }

// The multipliers of MurmurHash3's finalizer, and their inverses modulo 2^64.
const (
	mixA, unmixA = 0xff51afd7ed558ccd, 0x4f74430c22a54005
	mixB, unmixB = 0xc4ceb9fe1a85ec53, 0x9cb4b2f8129337db
)

// weight scatters a mark, so that two files cannot trade contents unseen.
func (m mark) weight() Sum {
	if m.content() == absent {
		return 0
	}
	return Sum(scatter(uint64(m), mixA, mixB))
}

// markWeighing is the inverse of weight.
func markWeighing(weight Sum) mark { return mark(scatter(uint64(weight), unmixB, unmixA)) }

func scatter(x, first, second uint64) uint64 {
	x = (x ^ x>>33) * first
	x = (x ^ x>>33) * second
	return x ^ x>>33
}
