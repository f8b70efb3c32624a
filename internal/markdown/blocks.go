package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"github.com/agentpack/agentpack/internal/source"
)

// builder flattens goldmark's tree into a Document.
type builder struct {
	doc  *Document
	base int // offset in the file of the first byte that goldmark saw
	next int // start of the first line that no block has claimed
}

type container struct {
	item   int
	quoted bool
}

func (b *builder) addChildren(parent ast.Node, in container) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.List:
			b.addChildren(node, in)
		case *ast.Blockquote:
			b.addChildren(node, container{in.item, true})
		case *ast.ListItem:
			b.addItem(node, in)
		case *extast.Table:
			b.addTable(node, in)
		case *ast.Heading:
			b.addHeading(node, in)
		case *ast.FencedCodeBlock:
			b.addFence(node, in)
		case *ast.CodeBlock:
			b.add(b.leaf(Code, node), in)
		case *ast.HTMLBlock:
			b.addHTML(node, in)
		case *ast.ThematicBreak:
			b.add(Block{Kind: ThematicBreak, Range: b.markerLine(node, "-*_")}, in)
		case *ast.LinkReferenceDefinition:
			b.add(b.leaf(LinkDefinition, node), in)
			b.addDefinition(node)
		default:
			if node.Lines().Len() > 0 {
				b.add(b.leaf(Paragraph, node), in)
				b.addInlines(node)
			}
		}
	}
}

func (b *builder) add(block Block, in container) {
	block.Heading, block.Item, block.Quoted = len(b.doc.Headings)-1, in.item, in.quoted
	b.doc.Blocks = append(b.doc.Blocks, block)
	b.next = b.doc.NextLineStart(block.Range.End)
}

func (b *builder) segment(s text.Segment) source.Range {
	r := source.Range{Start: b.base + s.Start, End: b.base + max(s.Start, s.Stop)}
	r.End = r.Start + len(strings.TrimRight(b.doc.Slice(r), "\r\n"))
	return r
}

func (b *builder) leaf(kind BlockKind, node ast.Node) Block {
	block := Block{Kind: kind, node: node, Lines: make([]source.Range, node.Lines().Len())}
	for i := range block.Lines {
		block.Lines[i] = b.segment(node.Lines().At(i))
	}
	if n := len(block.Lines); n > 0 {
		first, last := b.doc.LineAt(block.Lines[0].Start), b.doc.LineAt(block.Lines[n-1].Start)
		block.Range = source.Range{Start: first.Start, End: last.End}
	}
	return block
}

// markerLine finds the line of a block that may have no content. After a tab
// goldmark's position can be too far right, even on a later line, so this
// steps back to the nearest line that holds one of the block's markers.
func (b *builder) markerLine(node ast.Node, markers string) source.Range {
	line := b.doc.LineAt(min(max(b.base+node.Pos(), b.next), len(b.doc.Text)))
	for line.Start > b.next && !strings.ContainsAny(b.doc.Slice(line), markers) {
		line = b.doc.LineAt(line.Start - 1)
	}
	return line
}

func (b *builder) addItem(node *ast.ListItem, in container) {
	index, first := len(b.doc.Items), len(b.doc.Blocks)
	item := Item{Range: b.markerLine(node, "-*+.)"), FirstBlock: None, Parent: in.item}
	b.doc.Items = append(b.doc.Items, item)
	b.addChildren(node, container{index, in.quoted})
	if len(b.doc.Blocks) > first {
		item.FirstBlock = first
		item.Range.Start = min(item.Range.Start, b.doc.Blocks[first].Range.Start)
		item.Range.End = b.doc.Blocks[len(b.doc.Blocks)-1].Range.End
	}
	b.doc.Items[index] = item
}

func (b *builder) addTable(table *extast.Table, in container) {
	header := len(b.doc.Blocks)
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		block := Block{Kind: TableRow, Header: header, node: row}
		for cell := row.FirstChild(); cell != nil && cell.Lines().Len() > 0; cell = cell.NextSibling() {
			block.Cells = append(block.Cells, b.segment(cell.Lines().At(0)))
		}
		if len(block.Cells) == 0 {
			continue
		}
		block.Range = b.doc.LineAt(block.Cells[0].Start)
		block.Lines = []source.Range{{Start: block.Cells[0].Start, End: block.Cells[len(block.Cells)-1].End}}
		b.add(block, in)
		b.addInlines(row)
	}
}

func (b *builder) addHeading(node *ast.Heading, in container) {
	block := b.leaf(HeadingLine, node)
	if len(block.Lines) == 0 {
		block.Range = b.markerLine(node, "#")
		block.Lines = []source.Range{{Start: block.Range.End, End: block.Range.End}}
	} else if !strings.Contains(b.doc.Text[block.Range.Start:block.Lines[0].Start], "#") {
		block.Range.End = b.doc.LineAt(b.doc.NextLineStart(block.Range.End)).End // the underline
	}
	if in == (container{item: None}) {
		b.doc.Headings = append(b.doc.Headings, Heading{
			Level: node.Level,
			Text:  b.doc.PlainText(block),
			Range: b.doc.Trim(source.Range{Start: block.Lines[0].Start, End: block.Lines[len(block.Lines)-1].End}),
			Body:  source.Range{Start: b.doc.NextLineStart(block.Range.End), End: len(b.doc.Text)},
			Block: len(b.doc.Blocks),
		})
	}
	b.add(block, in)
	b.addInlines(node)
}

// closeHeadings ends each heading's body and links it to its parent.
func (b *builder) closeHeadings() {
	headings := b.doc.Headings
	for i := range headings {
		open := i - 1
		for ; open != None && headings[open].Level >= headings[i].Level; open = headings[open].Parent {
			headings[open].Body.End = max(headings[open].Body.Start, b.doc.Blocks[headings[i].Block].Range.Start)
		}
		headings[i].Parent = open
	}
}

func (b *builder) addFence(node *ast.FencedCodeBlock, in container) {
	block := b.leaf(Code, node)
	block.Fenced = true
	if len(block.Lines) == 0 {
		block.Range = b.markerLine(node, "`~")
	} else {
		block.Range.Start = b.doc.LineAt(block.Range.Start - 1).Start
	}
	after := b.doc.LineAt(b.doc.NextLineStart(block.Range.End))
	marks := strings.Trim(b.doc.Slice(after), " \t>")
	isFence := len(marks) >= 3 && strings.Trim(marks, "`~") == ""
	if isFence && !b.startsOn(node, after) {
		block.Range.End = after.End
	}
	if node.Info != nil {
		block.Info = b.doc.Slice(b.segment(node.Info.Segment))
		block.Lang = strings.ToLower(string(node.Language(b.doc.parsed)))
	}
	b.add(block, in)
}

// startsOn reports whether the block after node opens on line, as when a fence
// is ended by its list item and the next line opens another.
func (b *builder) startsOn(node ast.Node, line source.Range) bool {
	for ; node != nil; node = node.Parent() {
		if next := node.NextSibling(); next != nil {
			return line.Contains(b.base + next.Pos())
		}
	}
	return false
}

func (b *builder) addHTML(node *ast.HTMLBlock, in container) {
	block := b.leaf(HTML, node)
	if node.HasClosure() {
		closure := b.segment(node.ClosureLine)
		block.Lines = append(block.Lines, closure)
		block.Range.End = closure.End
	}
	b.add(block, in)
	for offset := block.Range.Start; ; {
		open := strings.Index(b.doc.Text[offset:block.Range.End], "<!--")
		if open < 0 {
			return
		}
		comment := source.Range{Start: offset + open, End: block.Range.End}
		if end := strings.Index(b.doc.Slice(comment), "-->"); end >= 0 {
			comment.End = comment.Start + end + len("-->")
		}
		b.doc.Comments = append(b.doc.Comments, comment)
		offset = comment.End
	}
}
