package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/agentpack/agentpack/internal/source"
)

// addInlines records the spans, links and tags of the block that was added last.
func (b *builder) addInlines(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.CodeSpan:
			b.addSpan(node)
		case *ast.RawHTML:
			b.addTag(node)
		case *ast.AutoLink:
			start := b.base + node.Pos()
			end := start + len(node.Label(b.doc.parsed)) + len("<>")
			b.doc.InlineHTML = append(b.doc.InlineHTML, source.Range{Start: start, End: end})
		case *ast.Link:
			b.addInlines(node)
			if node.Reference == nil {
				b.addLink(node, node.Destination, false)
			}
		case *ast.Image:
			b.addInlines(node)
			if node.Reference == nil {
				b.addLink(node, node.Destination, true)
			}
		default:
			b.addInlines(node)
		}
	}
}

func (b *builder) addSpan(node *ast.CodeSpan) {
	first, ok := node.FirstChild().(*ast.Text)
	if !ok {
		return
	}
	text := b.doc.Text
	inner := source.Range{Start: b.base + first.Segment.Start, End: b.base + node.LastChild().(*ast.Text).Segment.Stop}
	start := b.base + node.Pos()
	fence := len(text[start:]) - len(strings.TrimLeft(text[start:], "`"))
	end := inner.End + strings.IndexByte(text[inner.End:], '`') + fence
	b.doc.Spans = append(b.doc.Spans, CodeSpan{
		Text:  b.doc.spanText(node),
		Range: inner,
		Outer: source.Range{Start: start, End: end},
		Block: len(b.doc.Blocks) - 1,
	})
}

func (b *builder) addTag(node *ast.RawHTML) {
	last := node.Segments.At(node.Segments.Len() - 1)
	tag := source.Range{Start: b.base + node.Segments.At(0).Start, End: b.base + last.Stop}
	if strings.HasPrefix(b.doc.Slice(tag), "<!--") {
		b.doc.Comments = append(b.doc.Comments, tag)
	} else {
		b.doc.InlineHTML = append(b.doc.InlineHTML, tag)
	}
}

func (b *builder) addDefinition(node *ast.LinkReferenceDefinition) {
	b.addLink(node, node.Destination, false)
}

// addLink locates the destination without searching: goldmark hands it over as
// a slice of the source, so its capacity tells where it starts.
func (b *builder) addLink(node ast.Node, dest []byte, image bool) {
	offset := cap(b.doc.parsed) - cap(dest)
	if len(dest) == 0 || offset < 0 || offset >= len(b.doc.parsed) || &b.doc.parsed[offset] != &dest[0] {
		return
	}
	written := source.Range{Start: b.base + offset, End: b.base + offset + len(dest)}
	b.doc.Links = append(b.doc.Links, Link{
		Dest:      string(util.UnescapePunctuations(dest)),
		DestRange: written,
		Range:     source.Range{Start: min(b.base+max(node.Pos(), 0), written.Start), End: written.End},
		Image:     image,
		Block:     len(b.doc.Blocks) - 1,
	})
}
