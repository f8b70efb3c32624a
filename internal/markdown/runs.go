package markdown

import (
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"

	"github.com/agentpack/agentpack/internal/source"
)

// TextRuns lists the stretches of plain text in a paragraph, heading or table
// row. Markup and line ends part them: "a **b** `c` [d](e)" has "a ", "b", " ",
// " " and "d". An image's description is not text.
func (d *Document) TextRuns(block Block) []source.Range {
	if block.Kind != Paragraph && block.Kind != HeadingLine && block.Kind != TableRow {
		return nil
	}
	var runs []source.Range
	base := len(d.Text) - len(d.parsed)
	_ = ast.Walk(block.node, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it returns only our errors
		if node.Kind() == ast.KindCodeSpan || node.Kind() == ast.KindImage {
			return ast.WalkSkipChildren, nil
		}
		if text, ok := node.(*ast.Text); ok && entering {
			run := source.Range{Start: base + text.Segment.Start, End: base + text.Segment.Stop}
			if last := len(runs) - 1; last >= 0 && (runs[last].End == run.Start || d.opensOnlyInChinese(text)) {
				runs[last].End = run.End
			} else {
				runs = append(runs, run)
			}
		}
		return ast.WalkContinue, nil
	})
	return runs
}

// opensOnlyInChinese reports whether text starts an emphasis that cjkEmphasis
// allows and other readers do not, as in "见**@a**".
func (d *Document) opensOnlyInChinese(text *ast.Text) bool {
	emphasis, ok := text.Parent().(*ast.Emphasis)
	if !ok || text.PreviousSibling() != nil {
		return false
	}
	before, _ := utf8.DecodeLastRune(d.parsed[:max(text.Segment.Start-emphasis.Level, 0)])
	first, _ := utf8.DecodeRune(text.Value(d.parsed))
	return unicode.IsLetter(before) && unicode.IsPunct(first)
}
