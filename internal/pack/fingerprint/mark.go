package fingerprint

import (
	"fmt"
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
)

// Sum identifies a set of files: it is the sum of their weights. It detects
// accidents, and need not resist a forger, who could as well edit the card.
type Sum uint64

const sumPrefix = "v1:"

func (s Sum) String() string { return fmt.Sprintf("%s%016x", sumPrefix, uint64(s)) }

// ParseSum reads what String wrote.
func ParseSum(text string) (Sum, bool) {
	digits, ok := strings.CutPrefix(strings.ToLower(text), sumPrefix)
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

// version is one file as git would store it. The zero value is a file that is absent.
type version struct {
	content    content
	executable bool
}

// versions are files by path.
type versions map[string]version

func versionOf(object, mode string) version {
	return version{contentOf(object), mode == git.ModeExecutable}
}

// value folds the executable bit into the content, unless the card was written before that bit counted.
func (v version) value(ignoresModes bool) content {
	if v.executable && !ignoresModes {
		return max(^v.content, 1)
	}
	return v.content
}

// pathKey stands for a path where spelling it out would make the card long.
type pathKey uint32

func keyOf(name string) pathKey {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(name)) // a hash never fails
	return pathKey(hash.Sum32())
}

// mark is a path's key and its content, in one number.
type mark uint64

func markOf(name string, c content) mark { return mark(keyOf(name))<<32 | mark(c) }

func (m mark) key() pathKey     { return pathKey(m >> 32) }
func (m mark) content() content { return content(m) }

// weight is what a file adds to a Sum.
func (m mark) weight() Sum {
	if m.content() == absent {
		return 0
	}
	return m.scattered()
}

// scattered applies MurmurHash3's finalizer. Plain marks would add up to the same if two files traded contents.
func (m mark) scattered() Sum {
	m = (m ^ m>>33) * 0xff51afd7ed558ccd
	m = (m ^ m>>33) * 0xc4ceb9fe1a85ec53
	return Sum(m ^ m>>33)
}
