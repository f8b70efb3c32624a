package seal

import (
	"bytes"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/source"
)

// logVersion is the entries of a file in one commit.
type logVersion struct {
	entries    []*entry
	unreadable bool // it is garbled, in conflict or past a limit
}

func isUnreadable(doc *markdown.Document, err error) bool {
	return err != nil || doc.Garbled() || len(doc.LeftConflicts()) > 0
}

// knownEntries lets all versions that spell an entry alike share one reading of it.
type knownEntries struct {
	byText    map[spelling]*entry
	inOwnFile map[*pack.Entry]*entry
}

// spelling is an entry's bytes. The kind tells a table's row from a paragraph that looks like one.
type spelling struct {
	kind markdown.BlockKind
	text string
}

func spellingOf(read *pack.Entry) spelling {
	return spelling{read.Doc.BlocksIn(read.Range)[0].Kind, withLF(read.Doc.Slice(read.Range))}
}

func (k knownEntries) find(read *pack.Entry) *entry {
	known := k.inOwnFile[read]
	if known == nil && !read.OwnFile {
		known = k.byText[spellingOf(read)]
	}
	if known == nil {
		return newEntry(read)
	}
	return known
}

// entryReader reads many versions of a log, and parses only what is new in each.
// Where it knows entries 1 to 900 by their bytes, it parses 1, 900 and the text around them.
type entryReader struct {
	knownEntries
	byFirstLine map[string][]*entry
	// opening is the text above the first entry of the last version that was parsed.
	// If known entries are all that follow it, there is nothing to parse.
	opening []byte
	scratch []*entry
}

func newEntryReader() *entryReader {
	return &entryReader{
		knownEntries: knownEntries{map[spelling]*entry{}, map[*pack.Entry]*entry{}},
		byFirstLine:  map[string][]*entry{},
	}
}

func (r *entryReader) readEntryFile(doc *markdown.Document, err error) (version logVersion) {
	if isUnreadable(doc, err) {
		return logVersion{unreadable: true}
	}
	for _, read := range pack.ReadEntryFile(doc).Entries {
		r.inOwnFile[read] = newEntry(read)
		version.entries = append(version.entries, r.inOwnFile[read])
	}
	return version
}

// skipped is known entries that were cut from a text, at an offset into what is left.
type skipped struct {
	offset  int
	after   *entry // the one that stayed above them
	entries []*entry
}

func (r *entryReader) readLog(text []byte) logVersion {
	if bytes.IndexByte(text, '\r') >= 0 {
		text = []byte(withLF(string(text)))
	}
	if body, ok := bytes.CutPrefix(text, r.opening); ok {
		if run, _, _, end := r.runAt(body, 0); end == len(body) {
			return logVersion{entries: run}
		}
	}
	rest, cuts := r.cutKnown(text)
	version, ok := r.parse(rest, cuts)
	if !ok {
		version, _ = r.parse(string(text), nil)
	}
	return version
}

// parse fails if a cut was not between entries after all, but in a fence or a comment.
func (r *entryReader) parse(rest string, cuts []skipped) (version logVersion, ok bool) {
	doc, err := markdown.Parse(source.New("", rest))
	if isUnreadable(doc, err) {
		return logVersion{unreadable: true}, true
	}
	for i, read := range pack.ReadLog(doc).Entries {
		if i == 0 {
			r.opening = []byte(rest[:read.Range.Start])
		}
		followsCut := len(cuts) > 0 && cuts[0].offset == read.Range.Start && i > 0
		if followsCut && version.entries[len(version.entries)-1] == cuts[0].after {
			version.entries, cuts = append(version.entries, cuts[0].entries...), cuts[1:]
		}
		version.entries = append(version.entries, r.intern(read))
	}
	return version, len(cuts) == 0
}

// withLF lets an entry be recognised by its bytes under autocrlf too.
func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func (r *entryReader) intern(read *pack.Entry) *entry {
	known := r.byText[spellingOf(read)]
	if known == nil {
		known = newEntry(read)
		r.byText[spellingOf(read)] = known
		if first := read.Doc.Slice(read.Doc.LineAt(read.Range.Start)); read.Kind != pack.Note && !mayBeUnclosed(read) {
			r.byFirstLine[first] = append(r.byFirstLine[first], known)
		}
	}
	return known
}

// opensAfter reports whether e is an entry of its own right below another, whose
// text is given with the blank lines after it.
func (e *entry) opensAfter(previous *entry, above []byte) bool {
	switch {
	case e.Kind == pack.Row && e.raw[0] == '|':
		return previous.raw[0] == '|' && len(above) == len(previous.raw)+len("\n")
	case e.Kind == pack.Row:
		return previous.Kind == pack.Row && previous.raw[0] == e.raw[0]
	case e.Kind == pack.Topic && previous.Kind != pack.Row:
		return e.Heading().Level <= previous.Heading().Level
	}
	return true
}

// mayBeUnclosed reports whether the entry could swallow one that followed it.
func mayBeUnclosed(read *pack.Entry) bool {
	last := read.Doc.Blocks[len(read.Doc.Blocks)-1]
	return (last.Kind == markdown.Code || last.Kind == markdown.HTML) && read.Range.Overlaps(last.Range)
}

// cutKnown takes the inside out of each run of known entries. The first and the
// last stay, so that the text around the run is parsed as it would have been.
func (r *entryReader) cutKnown(text []byte) (string, []skipped) {
	var rest strings.Builder
	var cuts []skipped
	copied := 0
	for at := 0; at < len(text); {
		run, second, last, end := r.runAt(text, at)
		if len(run) > 2 {
			rest.Write(text[copied:second])
			cuts, copied = append(cuts, skipped{rest.Len(), run[0], run[1 : len(run)-1]}), last
		}
		line, _, _ := bytes.Cut(text[end:], []byte("\n"))
		at = end + len(line) + 1
	}
	rest.Write(text[copied:])
	return rest.String(), cuts
}

// runAt returns the known entries that follow each other from an offset, where
// the second and the last of them start, and where they end.
func (r *entryReader) runAt(text []byte, at int) (run []*entry, second, last, end int) {
	r.scratch = r.scratch[:0]
	for known := r.knownAt(text[at:]); known != nil; known = r.knownAt(text[at:]) {
		if len(r.scratch) > 0 && !known.opensAfter(r.scratch[len(r.scratch)-1], text[last:at]) {
			break
		}
		if r.scratch, last = append(r.scratch, known), at; len(r.scratch) == 2 {
			second = at
		}
		at = len(text) - len(skipSeparators(text[at+len(known.raw):]))
	}
	return slices.Clone(r.scratch), second, last, at
}

// knownAt returns the longest known entry whose whole lines open text, or nil.
func (r *entryReader) knownAt(text []byte) (longest *entry) {
	first, _, _ := bytes.Cut(text, []byte("\n"))
	for _, known := range r.byFirstLine[string(first)] {
		end := len(known.raw)
		whole := end <= len(text) && string(text[:end]) == known.raw && (end == len(text) || text[end] == '\n')
		if whole && (longest == nil || end > len(longest.raw)) {
			longest = known
		}
	}
	return longest
}

// skipSeparators passes line endings, and a "---" that has a blank line above it.
func skipSeparators(text []byte) []byte {
	rest := bytes.TrimLeft(text, "\n")
	after, isRule := bytes.CutPrefix(rest, []byte("---"))
	if next := bytes.TrimLeft(after, "\n"); isRule && len(next) < len(after) && len(text)-len(rest) > 1 {
		return next
	}
	return rest
}
