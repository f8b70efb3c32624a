package markdown

import (
	"bytes"
	"fmt"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// goldmark is quadratic on some inputs and cannot be cancelled, so its parsers
// are wrapped in a meter that switches them off.
const (
	// MaxNesting bounds lists and quotes inside each other. People stop near 8.
	MaxNesting = 32
	// maxInlineWork is about 0.3 s of searching for closers that are not there.
	// A 47 KB line with 2,000 emphasised words uses a twentieth of it.
	maxInlineWork = 200_000_000
	// maxPaddedCells bounds the cells that goldmark invents for short table rows.
	maxPaddedCells = 20_000
	// maxPieces bounds lines, cells and inline marks together, since each costs
	// hundreds of bytes. A log of 10,000 decisions stays under it.
	maxPieces = 200_000
	// checkedPiece is what a heading, a code span or a link counts as, since the
	// rules look into each.
	checkedPiece = 8
)

type guard struct {
	refusal string // why the file is refused, if it is
	offset  int

	pieces      int
	inlineWork  int
	paddedCells int
	block       ast.Node // the block whose delimiters are being counted
	delimiters  int
}

func (g *guard) refuse(offset int, reason string) {
	if g.refusal == "" {
		g.offset, g.refusal = offset, reason
	}
}

// count refuses a file that would fill the memory, however small it is on disk.
func (g *guard) count(offset, pieces int) {
	if g.pieces += pieces; g.pieces > maxPieces {
		g.refuse(offset, "the file has too many lines, headings and inline marks to check; split it")
	}
}

func (g *guard) newParser() parser.Parser {
	blocks := parser.DefaultBlockParsers()
	for i, block := range blocks {
		if block.Value == parser.NewBlockquoteParser() || block.Value == parser.NewListParser() {
			blocks[i].Value = guardedContainer{block.Value.(parser.BlockParser), g}
		} else if bytes.IndexByte(block.Value.(parser.BlockParser).Trigger(), '=') >= 0 {
			blocks[i].Value = guardedUnderline{block.Value.(parser.BlockParser), g}
		}
	}
	inlines := parser.DefaultInlineParsers()
	for i, inline := range inlines {
		if inline.Value == parser.NewEmphasisParser() {
			inline.Value = cjkEmphasis{parser.NewEmphasisParser()}
		}
		inlines[i].Value = guardedInline{inline.Value.(parser.InlineParser), g}
	}
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(inlines...),
		parser.WithParagraphTransformers(
			util.Prioritized(guardedDefinitions{parser.LinkReferenceParagraphTransformer, g}, 100),
			util.Prioritized(guardedTable{extension.NewTableParagraphTransformer(), g}, 200),
		),
	)
}

type guardedContainer struct {
	parser.BlockParser
	guard *guard
}

func (c guardedContainer) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		if node.Kind() == ast.KindListItem || node.Kind() == ast.KindBlockquote {
			depth++
		}
	}
	_, position := reader.Position()
	if depth > MaxNesting {
		c.guard.refuse(position.Start, fmt.Sprintf("lists or quotes are nested more than %d deep; flatten them", MaxNesting))
	}
	if c.guard.refusal != "" {
		return nil, parser.NoChildren
	}
	node, state := c.BlockParser.Open(parent, reader, pc)
	if node != nil {
		c.guard.count(position.Start, 1)
	}
	return node, state
}

type guardedUnderline struct {
	parser.BlockParser
	guard *guard
}

// Open takes no line below a table for a heading's underline. goldmark would make
// a heading of the text above the table, and put it after the table.
func (u guardedUnderline) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, position := reader.PeekLine()
	if above, ok := pc.LastOpenedBlock().Node.(*ast.Paragraph); ok && len(bytes.Trim(line, "-= \t\r\n")) == 0 {
		for _, segment := range above.Lines().Sliced(1, above.Lines().Len()) {
			u.guard.count(position.Start, 1)
			row := segment.Value(reader.Source())
			if u.guard.refusal != "" || bytes.Contains(row, []byte("-")) && len(bytes.Trim(row, "|-: \t\r\n")) == 0 {
				return nil, parser.NoChildren
			}
		}
	}
	return u.BlockParser.Open(parent, reader, pc)
}

type guardedInline struct {
	parser.InlineParser
	guard *guard
}

func (p guardedInline) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	g := p.guard
	if g.refusal != "" {
		return nil
	}
	if g.block != parent {
		g.block, g.delimiters = parent, 0
	}
	_, position := reader.Position()
	node := p.InlineParser.Parse(parent, reader, pc)
	g.count(position.Start, 1)
	switch node.(type) {
	case *ast.CodeSpan, *ast.Link, *ast.Image:
		g.count(position.Start, checkedPiece-1)
	case *parser.Delimiter: // may be compared with each one before it
		g.delimiters++
		g.inlineWork += g.delimiters
	case nil, *ast.Text: // may have searched the rest of the block in vain
		lines := parent.Lines()
		g.inlineWork += lines.At(lines.Len()-1).Stop - position.Start
	}
	if g.inlineWork > maxInlineWork {
		g.refuse(position.Start,
			"one paragraph has thousands of unmatched brackets or emphasis marks; put it in a code block")
	}
	return node
}

func (p guardedInline) CloseBlock(parent ast.Node, reader text.Reader, pc parser.Context) {
	if closer, ok := p.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, reader, pc)
	}
}

type guardedDefinitions struct {
	parser.ParagraphTransformer
	guard *guard
}

// Transform meters link definitions: taking each out copies the lines after it.
func (d guardedDefinitions) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	g, lines := d.guard, node.Lines()
	if first := lines.At(0); bytes.Contains(first.Value(reader.Source()), []byte("]:")) {
		if g.inlineWork += lines.Len() * lines.Len(); g.inlineWork > maxInlineWork {
			g.refuse(first.Start, "thousands of link definitions follow each other; put blank lines between them")
		}
	}
	if g.refusal == "" {
		d.ParagraphTransformer.Transform(node, reader, pc)
	}
}

type guardedTable struct {
	parser.ParagraphTransformer
	guard *guard
}

// Transform leaves a table as a paragraph, which loses no text, when padding
// its rows to the widest one would take far more memory than the file does.
func (t guardedTable) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines := node.Lines()
	widest, total := 0, 0
	for i := range lines.Len() {
		line := lines.At(i)
		pipes := bytes.Count(reader.Source()[line.Start:line.Stop], []byte("|"))
		widest, total = max(widest, pipes), total+pipes
	}
	padding := widest*lines.Len() - total
	if total == 0 || padding > total && t.guard.paddedCells+padding > maxPaddedCells {
		return
	}
	t.guard.paddedCells += padding
	if t.guard.count(lines.At(0).Start, total+padding); t.guard.refusal == "" {
		t.ParagraphTransformer.Transform(node, reader, pc)
	}
}
