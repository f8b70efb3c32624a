package history

import (
	"bytes"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/source"
)

// entry is a decision in one wording. All versions of the log that spell it
// alike share one.
type entry struct {
	*pack.Entry
	raw    string // as written, with any footer
	blocks []string
	says   string // equal for two entries that differ only in formatting
}

func newEntry(read *pack.Entry) *entry {
	own := withoutFooter(read)
	blocks := own.Says()
	return &entry{Entry: own, raw: read.Doc.Slice(read.Range), blocks: blocks, says: strings.Join(blocks, "\x00")}
}

// withoutFooter leaves out what closes the file, and so passes from each last entry
// to the next: comments, link definitions, and a lone remark below a rule.
func withoutFooter(read *pack.Entry) *pack.Entry {
	doc, blocks := read.Doc, read.Doc.BlocksIn(read.Range)
	kept := len(blocks)
	for ; kept > 1; kept-- {
		last := blocks[kept-1]
		text := doc.Trim(last.Range)
		isComment := last.Kind == markdown.HTML && doc.InComment(text.Start) && doc.InComment(text.End-1)
		isRemark := last.Kind == markdown.Paragraph && last.Item == markdown.None && blocks[kept-2].Kind == markdown.ThematicBreak &&
			!slices.ContainsFunc(read.Fields, func(field pack.Value) bool { return last.Range.Contains(field.Label.Start) })
		if !isComment && !isRemark && last.Kind != markdown.LinkDefinition && last.Kind != markdown.ThematicBreak {
			break
		}
	}
	if kept == len(blocks) {
		return read
	}
	own := *read
	own.Range.End = blocks[kept-1].Range.End
	return &own
}

// opensAfter reports whether e starts an entry right after another, or is only more of that one.
func (e *entry) opensAfter(previous *entry) bool {
	switch {
	case e.Kind == pack.Row:
		return previous.Kind == pack.Row
	case e.Kind == pack.Topic && previous.Kind != pack.Row:
		return e.Heading().Level <= previous.Heading().Level
	}
	return true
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
	// opening is the text above the first entry of the last version that was parsed.
	// If known entries are all that follow it, there is nothing to parse.
	opening []byte
	scratch []*entry
}

func newEntryReader() *entryReader {
	return &entryReader{byText: map[string]*entry{}, byFirstLine: map[string][]*entry{}}
}

// skipped is known entries that were cut from a text, at an offset into what is left.
type skipped struct {
	offset  int
	after   *entry // the one that stayed above them
	entries []*entry
}

func (r *entryReader) read(text []byte) logVersion {
	if bytes.IndexByte(text, '\r') >= 0 {
		text = []byte(withLF(string(text)))
	}
	if body, ok := bytes.CutPrefix(text, r.opening); ok {
		run, _, _, end := r.runAt(body, 0)
		if end == len(body) && !slices.ContainsFunc(run, func(e *entry) bool { return e.Preamble }) {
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
	if err != nil || doc.Garbled() || len(doc.LeftConflicts()) > 0 {
		return logVersion{unreadable: true}, true
	}
	for i, read := range pack.ReadLog(doc).Entries {
		if i == 0 {
			r.opening = []byte(rest[:read.Range.Start])
		}
		if len(cuts) > 0 && cuts[0].offset == read.Range.Start && i > 0 && version.entries[len(version.entries)-1] == cuts[0].after {
			version.entries, cuts = append(version.entries, cuts[0].entries...), cuts[1:]
		}
		version.entries = append(version.entries, r.intern(read))
		version.hasPreamble = version.hasPreamble || read.Preamble
	}
	return version, len(cuts) == 0
}

// withLF lets an entry be recognised by its bytes under autocrlf too.
func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func (r *entryReader) intern(read *pack.Entry) *entry {
	known := r.byText[read.Doc.Slice(read.Range)]
	if known == nil {
		known = newEntry(read)
		r.byText[known.raw] = known
		if first := read.Doc.Slice(read.Doc.LineAt(read.Range.Start)); !mayBeUnclosed(read) {
			r.byFirstLine[first] = append(r.byFirstLine[first], known)
		}
	}
	return known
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
		if len(r.scratch) > 0 && !known.opensAfter(r.scratch[len(r.scratch)-1]) {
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
