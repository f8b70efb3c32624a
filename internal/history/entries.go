package history

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/handoff"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// entry is a decision in one wording. All versions of the log that spell it
// alike share one.
type entry struct {
	*handoff.Entry
	raw    string
	blocks []string
	says   string // equal for two entries that differ only in formatting
}

func newEntry(read *handoff.Entry) *entry {
	blocks := read.Says()
	return &entry{Entry: read, raw: read.Doc.Slice(read.Range), blocks: blocks, says: strings.Join(blocks, "\x00")}
}

// logVersion is the entries of one file, or of a log and its archives.
type logVersion struct {
	entries []*entry
	// hasPreamble says whether to believe an entry's Preamble, which may be from another version.
	hasPreamble bool
	// unreadable is set for text that is garbled, in conflict or past a limit. It
	// seals nothing, so mending it is no rewrite.
	unreadable bool
}

// entryReader reads many versions of a log, and parses only what is new in each.
type entryReader struct {
	byText      map[string]*entry
	byFirstLine map[string][]*entry
}

func newEntryReader() *entryReader {
	return &entryReader{byText: map[string]*entry{}, byFirstLine: map[string][]*entry{}}
}

// skipped is known entries that were cut from a text, at an offset into what is left.
type skipped struct {
	offset  int
	entries []*entry
}

func (r *entryReader) read(text []byte) logVersion {
	rest, cuts := r.cutKnown(text)
	doc, err := markdown.Parse(source.New("", rest))
	if err != nil || isGarbled(rest) || len(openConflicts(doc)) > 0 {
		return logVersion{unreadable: true}
	}
	var version logVersion
	for _, read := range handoff.ReadLog(doc).Entries {
		for ; len(cuts) > 0 && cuts[0].offset <= read.Range.Start; cuts = cuts[1:] {
			if cuts[0].offset == read.Range.Start { // otherwise the run stood in a fence or a comment
				version.entries = append(version.entries, cuts[0].entries...)
			}
		}
		version.entries = append(version.entries, r.intern(read))
		version.hasPreamble = version.hasPreamble || read.Preamble
	}
	return version
}

func isGarbled(text string) bool { return !utf8.ValidString(text) || strings.IndexByte(text, 0) >= 0 }

// openConflicts leaves out the ones that a log only quotes.
func openConflicts(doc *markdown.Document) []markdown.Conflict {
	return slices.DeleteFunc(slices.Clone(doc.Conflicts), func(c markdown.Conflict) bool { return doc.InCode(c.Range.Start) })
}

func (r *entryReader) intern(read *handoff.Entry) *entry {
	known := r.byText[read.Doc.Slice(read.Range)]
	if known == nil {
		known = newEntry(read)
		first, _, _ := strings.Cut(known.raw, "\n")
		first = strings.TrimSuffix(first, "\r")
		r.byText[known.raw], r.byFirstLine[first] = known, append(r.byFirstLine[first], known)
	}
	return known
}

// cutKnown takes the inside out of each run of known entries. The first and the
// last stay, so that the text around the run is parsed as it would have been.
func (r *entryReader) cutKnown(text []byte) (string, []skipped) {
	var rest strings.Builder
	var cuts []skipped
	copied := 0
	for at := 0; at < len(text); {
		var run []*entry
		second, last := at, at
		for known := r.knownAt(text[at:]); known != nil; known = r.knownAt(text[at:]) {
			if run, last = append(run, known), at; len(run) == 2 {
				second = at
			}
			at = len(text) - len(skipSeparators(text[at+len(known.raw):]))
		}
		if len(run) > 2 {
			rest.Write(text[copied:second])
			cuts, copied = append(cuts, skipped{rest.Len(), run[1 : len(run)-1]}), last
		}
		line, _, _ := bytes.Cut(text[at:], []byte("\n"))
		at += len(line) + 1
	}
	rest.Write(text[copied:])
	return rest.String(), cuts
}

// knownAt returns the longest known entry whose whole lines open text, or nil.
func (r *entryReader) knownAt(text []byte) (longest *entry) {
	first, _, _ := bytes.Cut(text, []byte("\n"))
	for _, known := range r.byFirstLine[string(bytes.TrimSuffix(first, []byte("\r")))] {
		end := len(known.raw)
		whole := end <= len(text) && string(text[:end]) == known.raw && (end == len(text) || text[end] == '\n' || text[end] == '\r')
		if whole && (longest == nil || end > len(longest.raw)) {
			longest = known
		}
	}
	return longest
}

// skipSeparators passes line endings, and a "---" that has a blank line above it.
func skipSeparators(text []byte) []byte {
	rest := bytes.TrimLeft(text, "\r\n")
	after, isRule := bytes.CutPrefix(rest, []byte("---"))
	if next := bytes.TrimLeft(after, "\r\n"); isRule && len(next) < len(after) && bytes.Count(text[:len(text)-len(rest)], []byte("\n")) > 1 {
		return next
	}
	return rest
}
