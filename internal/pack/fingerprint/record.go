package fingerprint

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
)

// maxValues keeps a record under 1.1 KB, an eighth of what a card may take.
const maxValues = 96

// Record is what a card keeps so that the changed files can be named later, on
// any machine: a commit, and a mark for each file that differed from it. With
// too many such files it keeps their sums by bucket instead, which narrow a
// change down to the few files that share its bucket.
type Record struct {
	anchor  string
	all     Sum
	marks   []mark
	buckets []Sum
	// ignoresModes is set in a record of version 1, whose sums leave the executable bit out.
	ignoresModes bool
}

// Record describes the snapshot against a commit. shared should be one that every
// clone will have after this branch is squashed or if it is never pushed.
func (s *Snapshot) Record(shared string) (Record, error) {
	for _, anchor := range slices.Compact([]string{shared, s.Status.Head}) {
		changes, err := s.Since(anchor)
		if err != nil {
			return Record{}, err
		}
		if len(changes) > maxValues {
			continue
		}
		record := Record{anchor: anchor, all: s.All}
		for _, change := range changes {
			record.marks = append(record.marks, markOf(change.Path, s.content(change.Path)))
		}
		return record, nil
	}
	return Record{anchor: s.Status.Head, all: s.All, buckets: s.buckets(maxValues)}, nil
}

// Anchor is the commit that the record starts from, shortened. It is empty before the first commit and outside git.
func (r Record) Anchor() string { return r.anchor }

// Marks reports whether the record lists a file as differing from the anchor.
func (r Record) Marks(name string) bool {
	return slices.ContainsFunc(r.marks, func(m mark) bool { return m.key() == keyOf(name) })
}

// Holds reports whether the record marks a file as a change left it.
func (r Record) Holds(change git.Change) bool {
	return slices.Contains(r.marks, markOf(change.Path, versionOf(change.New, change.Mode).value(r.ignoresModes)))
}

func (r Record) marksByKey() map[pathKey]mark {
	marks := make(map[pathKey]mark, len(r.marks))
	for _, m := range r.marks {
		marks[m.key()] = m
	}
	return marks
}

func (s *Snapshot) buckets(count int) []Sum {
	sums := make([]Sum, count)
	for name, c := range s.files {
		sums[bucketOf(name, count)] += markOf(name, c).weight()
	}
	return sums
}

func bucketOf(name string, count int) int { return int(uint64(keyOf(name)) % uint64(count)) }

// recordPrefix is the version of a record. Whatever changes the value of a mark needs a new one.
const recordPrefix = "v2:"

// anchorDigits names one commit in a repository the size of Linux's.
const anchorDigits = 12

// String is one line without Markdown's special characters: the version and the
// sum, then `@` and the commit, then `m:` and the marks or `b:` and the buckets.
func (r Record) String() string {
	text := r.all.String()
	if !r.ignoresModes {
		text = recordPrefix + strings.TrimPrefix(text, sumPrefix)
	}
	if r.anchor != "" {
		text += "@" + r.anchor[:anchorDigits]
	}
	return text + encode(",m:", r.marks) + encode(",b:", r.buckets)
}

func encode[T ~uint64](prefix string, values []T) string {
	if len(values) == 0 {
		return ""
	}
	var data []byte
	for _, value := range values {
		data = binary.BigEndian.AppendUint64(data, uint64(value))
	}
	return prefix + base64.RawStdEncoding.EncodeToString(data)
}

// ParseRecord reads what String wrote. It refuses another version or a damaged record.
func ParseRecord(text string) (Record, bool) {
	head, values, _ := strings.Cut(text, ",")
	sum, anchor, anchored := strings.Cut(head, "@")
	digits, isCurrent := strings.CutPrefix(sum, recordPrefix)
	if isCurrent {
		sum = sumPrefix + digits
	}
	record := Record{anchor: anchor, ignoresModes: !isCurrent}
	isCommit := len(anchor) == anchorDigits && strings.Trim(anchor, "0123456789abcdef") == ""
	var ok bool
	if record.all, ok = ParseSum(sum); !ok || anchored && !isCommit {
		return Record{}, false
	}
	switch kind, data, _ := strings.Cut(values, ":"); kind {
	case "":
	case "m":
		record.marks, ok = decode[mark](data)
	case "b":
		record.buckets, ok = decode[Sum](data)
	default:
		ok = false
	}
	return record, ok
}

func decode[T ~uint64](text string) ([]T, bool) {
	data, err := base64.RawStdEncoding.DecodeString(text)
	if err != nil || len(data)%8 != 0 {
		return nil, false
	}
	var values []T
	for chunk := range slices.Chunk(data, 8) {
		values = append(values, T(binary.BigEndian.Uint64(chunk)))
	}
	return values, true
}
