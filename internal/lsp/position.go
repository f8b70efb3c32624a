package lsp

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/source"
)

// encoding is the unit in which a client counts columns.
type encoding string

const (
	encodingUTF8  encoding = "utf-8"
	encodingUTF16 encoding = "utf-16"
	encodingUTF32 encoding = "utf-32"
)

// chooseEncoding takes the client's favourite. Every client knows UTF-16.
func chooseEncoding(offered []encoding) encoding {
	for _, e := range offered {
		if e == encodingUTF8 || e == encodingUTF16 || e == encodingUTF32 {
			return e
		}
	}
	return encodingUTF16
}

// next measures the first character of text, in bytes and in columns.
func (e encoding) next(text string) (size, columns int) {
	r, size := utf8.DecodeRuneInString(text)
	switch e {
	case encodingUTF8:
		return size, size
	case encodingUTF16:
		return size, utf16.RuneLen(r)
	}
	return size, 1
}

// grid converts between byte offsets and a client's positions. Unlike
// source.File, the protocol ends a line at a lone carriage return too.
type grid struct {
	text     string
	starts   []int
	encoding encoding
}

// newGrid starts the first line at origin, which is past a BOM that the client does not see.
func newGrid(text string, origin int, e encoding) grid {
	starts := append(make([]int, 0, strings.Count(text, "\n")+1), origin)
	for i := origin; i < len(text); i++ {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			starts = append(starts, i+1)
		}
	}
	return grid{text, starts, e}
}

func (g grid) line(n int) string {
	end := len(g.text)
	if n+1 < len(g.starts) {
		end = g.starts[n+1]
	}
	return strings.TrimRight(g.text[g.starts[n]:end], "\r\n")
}

func (g grid) position(offset int) position {
	at := position{Line: max(sort.SearchInts(g.starts, offset+1)-1, 0)}
	line := g.line(at.Line)
	for i := 0; i < min(offset-g.starts[at.Line], len(line)); {
		size, columns := g.encoding.next(line[i:])
		i, at.Character = i+size, at.Character+columns
	}
	return at
}

func (g grid) textRange(r source.Range) textRange {
	return textRange{g.position(r.Start), g.position(r.End)}
}

// offset reads a position past the end of its line, or of the text, as that end.
func (g grid) offset(at position) int {
	if at.Line >= len(g.starts) {
		return len(g.text)
	}
	n := max(at.Line, 0)
	line, i := g.line(n), 0
	for column := 0; column < at.Character && i < len(line); {
		size, columns := g.encoding.next(line[i:])
		i, column = i+size, column+columns
	}
	return g.starts[n] + i
}

// applyTo returns text after the change.
func (c contentChange) applyTo(text string, e encoding) string {
	if c.Range == nil {
		return c.Text
	}
	g := newGrid(text, 0, e)
	start, end := g.offset(c.Range.Start), g.offset(c.Range.End)
	return text[:min(start, end)] + c.Text + text[max(start, end):]
}
