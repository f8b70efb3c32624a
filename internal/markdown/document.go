// Package markdown turns a file into plain data with exact byte ranges. It is
// the only importer of goldmark.
package markdown

import (
	"sort"
	"sync"

	"github.com/yuin/goldmark/ast"

	"github.com/agentpack/agentpack/internal/source"
)

// None stands for an index that points at nothing.
const None = -1

// Document is a parsed file. Every list is in source order, every range is an
// offset into File.Text, and nothing changes after Parse returns.
type Document struct {
	*source.File
	FrontMatter source.Range // with its "---" lines; empty if there is none
	Blocks      []Block
	Headings    []Heading
	Items       []Item
	Spans       []CodeSpan
	Links       []Link
	Comments    []source.Range // HTML comments with their markers, block or inline, never in code
	InlineHTML  []source.Range // inline tags and autolinks
	Conflicts   []Conflict     // their marker lines are parsed as blank ones

	parsed  []byte // the part of the text that goldmark saw
	derived sync.Map
}

// BlockKind tells the leaf blocks apart.
type BlockKind int

// The kinds of leaf block.
const (
	Paragraph BlockKind = iota // also the text of a list item
	HeadingLine
	Code // fenced or indented
	HTML
	TableRow
	ThematicBreak
	LinkDefinition
)

// Block is a leaf block. Lists, quotes and tables are flattened into their leaves.
type Block struct {
	Kind    BlockKind
	Range   source.Range   // whole lines, markers and fences included, without the last line ending
	Lines   []source.Range // the content of each line, without markers or line ending
	Heading int            // index of the nearest heading at or above it, or None
	Item    int            // index of the innermost list item, or None
	Quoted  bool

	Fenced bool   // Code
	Info   string // Code: all that follows the opening fence
	Lang   string // Code: the first word of Info, in lower case

	Cells  []source.Range // TableRow
	Header int            // TableRow: index of its table's header row, which may be itself

	node ast.Node
}

// Heading is a heading outside any list or quote.
type Heading struct {
	Level  int
	Text   string       // without emphasis, links or escapes
	Range  source.Range // the text as written
	Body   source.Range // from the next line to the next heading of this level or above
	Block  int
	Parent int // index of the enclosing heading, or None
}

// Item is a list item.
type Item struct {
	Range      source.Range // whole lines, nested items included, without the last line ending
	FirstBlock int          // None for an empty item
	Parent     int          // index of the enclosing item, or None
}

// CodeSpan is inline code.
type CodeSpan struct {
	Text  string       // line breaks read as spaces
	Range source.Range // between the backticks
	Outer source.Range // with the backticks
	Block int
}

// Link is an inline link, an image or a link definition.
type Link struct {
	Dest      string       // with backslash escapes resolved
	DestRange source.Range // the destination as written
	Range     source.Range // from the opening bracket to the end of the destination
	Image     bool
	Block     int
}

// BlockAt returns the index of the block that holds offset, or None.
func (d *Document) BlockAt(offset int) int {
	i := sort.Search(len(d.Blocks), func(i int) bool { return d.Blocks[i].Range.End > offset })
	if i < len(d.Blocks) && d.Blocks[i].Range.Start <= offset {
		return i
	}
	return None
}

// BlocksIn returns the blocks that start in r.
func (d *Document) BlocksIn(r source.Range) []Block {
	return startingIn(d.Blocks, r, func(b *Block) int { return b.Range.Start })
}

// SpansIn returns the code spans that start in r.
func (d *Document) SpansIn(r source.Range) []CodeSpan {
	return startingIn(d.Spans, r, func(s *CodeSpan) int { return s.Outer.Start })
}

// InLink reports whether offset is in a link or an image, with its label.
func (d *Document) InLink(offset int) bool {
	_, found := holding(d.Links, offset, func(link *Link) source.Range { return link.Range })
	return found
}

// InCode reports whether offset is in a code span or a code block.
func (d *Document) InCode(offset int) bool {
	if block := d.BlockAt(offset); block != None && d.Blocks[block].Kind == Code {
		return true
	}
	_, found := holding(d.Spans, offset, func(span *CodeSpan) source.Range { return span.Outer })
	return found
}

// InComment reports whether offset is in an HTML comment.
func (d *Document) InComment(offset int) bool {
	_, found := rangeAt(d.Comments, offset)
	return found
}

// IsComment reports whether r starts and ends in a comment.
func (d *Document) IsComment(r source.Range) bool {
	return d.InComment(r.Start) && d.InComment(r.End-1)
}

func rangeAt(ranges []source.Range, offset int) (source.Range, bool) {
	return holding(ranges, offset, func(r *source.Range) source.Range { return *r })
}

// holding returns the range that holds offset. The ranges are in order, and do not overlap.
func holding[T any](all []T, offset int, rangeOf func(*T) source.Range) (source.Range, bool) {
	i := sort.Search(len(all), func(i int) bool { return rangeOf(&all[i]).End > offset })
	if i < len(all) && rangeOf(&all[i]).Contains(offset) {
		return rangeOf(&all[i]), true
	}
	return source.Range{}, false
}

func startingIn[T any](all []T, r source.Range, start func(*T) int) []T {
	from := sort.Search(len(all), func(i int) bool { return start(&all[i]) >= r.Start })
	to := sort.Search(len(all), func(i int) bool { return start(&all[i]) >= r.End })
	return all[from:max(from, to)]
}
