package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"github.com/agentpack/agentpack/internal/source"
)

// PlainText is what a block says once rendered: no emphasis, escapes, link
// targets or backticks, and a line feed wherever the source breaks a line.
func (d *Document) PlainText(block Block) string { return d.render(block, false) }

// ComparableText is PlainText with what a formatter must not change kept in:
// code spans in backticks, link targets and inline HTML.
func (d *Document) ComparableText(block Block) string { return d.render(block, true) }

func (d *Document) render(block Block, exact bool) string {
	var out strings.Builder
	if block.Kind == Paragraph || block.Kind == HeadingLine || block.Kind == TableRow {
		d.renderInlines(&out, block.node, exact)
		return strings.TrimSpace(out.String())
	}
	for i, line := range block.Lines {
		if i > 0 {
			out.WriteByte('\n')
		}
		out.WriteString(d.Slice(line))
	}
	return out.String()
}

func (d *Document) renderInlines(out *strings.Builder, parent ast.Node, exact bool) {
	exactly := func(text string) {
		if exact {
			out.WriteString(text)
		}
	}
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			writeUnescaped(out, node.Value(d.parsed))
			if node.SoftLineBreak() || node.HardLineBreak() {
				out.WriteByte('\n')
			}
		case *ast.CodeSpan:
			exactly("`")
			out.WriteString(d.spanText(node))
			exactly("`")
		case *ast.AutoLink:
			out.Write(node.Label(d.parsed))
		case *ast.RawHTML:
			exactly(strings.ReplaceAll(string(node.Segments.Value(d.parsed)), "\r", ""))
		case *ast.Link:
			d.renderInlines(out, node, exact)
			exactly("(" + string(node.Destination) + ")")
		case *ast.Image:
			d.renderInlines(out, node, exact)
			exactly("(" + string(node.Destination) + ")")
		case *extast.TableCell:
			if node.PreviousSibling() != nil {
				out.WriteString(" | ")
			}
			d.renderInlines(out, node, exact)
		default:
			d.renderInlines(out, node, exact)
		}
	}
}

// writeUnescaped resolves entities between the backslash escapes, so that an
// escaped ampersand opens none.
func writeUnescaped(out *strings.Builder, text []byte) {
	start := 0
	for i := 0; i <= len(text); i++ {
		if i == len(text) || text[i] == '\\' && i+1 < len(text) && util.IsPunct(text[i+1]) {
			out.Write(util.ResolveEntityNames(util.ResolveNumericReferences(text[start:i])))
			out.Write(text[min(i+1, len(text)):min(i+2, len(text))])
			i, start = i+1, i+2
		}
	}
}

func (d *Document) spanText(span *ast.CodeSpan) string {
	var out strings.Builder
	for node := span.FirstChild(); node != nil; node = node.NextSibling() {
		line := string(node.(*ast.Text).Value(d.parsed))
		if trimmed, broken := strings.CutSuffix(line, "\n"); broken {
			line = strings.TrimSuffix(trimmed, "\r") + " "
		}
		out.WriteString(line)
	}
	if _, inTable := span.Parent().(*extast.TableCell); inTable {
		return strings.ReplaceAll(out.String(), `\|`, "|")
	}
	return out.String()
}

// Plain renders a fragment of Markdown, such as a field's value, as one line.
func Plain(fragment string) string {
	if strings.ContainsAny(fragment, "`*_[<&\\\n") {
		// The leading word keeps the first line from being read as a heading or a list.
		if doc, err := Parse(source.New("", "x "+fragment)); err == nil {
			var blocks []string
			for _, block := range doc.Blocks {
				if block.Kind != HTML {
					blocks = append(blocks, doc.PlainText(block))
				}
			}
			fragment = strings.TrimPrefix(strings.Join(blocks, " "), "x")
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(fragment, "\n", " "))
}
