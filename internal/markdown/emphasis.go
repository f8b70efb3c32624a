package markdown

import (
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// cjkEmphasis reads "**选择：**整数" as its writer meant it. CommonMark wants a
// space between such a mark and the next word, and Chinese has no spaces.
type cjkEmphasis struct{ parser.InlineParser }

func (p cjkEmphasis) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	before := reader.PrecendingCharacter()
	node := p.InlineParser.Parse(parent, reader, pc)
	if mark, ok := node.(*parser.Delimiter); ok && mark.OriginalLength > 1 {
		rest, _ := reader.PeekLine()
		after, _ := utf8.DecodeRune(rest)
		if isCJK(before) || isCJK(after) {
			mark.CanOpen = mark.CanOpen || len(rest) > 0 && !unicode.IsSpace(after)
			mark.CanClose = mark.CanClose || !unicode.IsSpace(before)
		}
	}
	return node
}

// isCJK takes in the full-width punctuation too.
func isCJK(r rune) bool { return 0x3001 <= r && r <= 0x9FFF || 0xFF01 <= r && r <= 0xFF60 }
