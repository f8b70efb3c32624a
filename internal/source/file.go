// Package source holds a file's exact bytes and converts between byte offsets,
// which all other code uses, and the lines and columns that people see.
package source

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// BOM is the UTF-8 byte order mark that some Windows editors put first.
const BOM = "\uFEFF"

// Range is a span of bytes. End is exclusive.
type Range struct{ Start, End int }

// Len is the number of bytes in the range.
func (r Range) Len() int { return r.End - r.Start }

// Contains reports whether the byte at offset is in the range.
func (r Range) Contains(offset int) bool { return r.Start <= offset && offset < r.End }

// Overlaps reports whether the two ranges share a byte.
func (r Range) Overlaps(other Range) bool { return r.Start < other.End && other.Start < r.End }

// Position is a place as people count it: from 1, with columns in code points.
type Position struct{ Line, Column int }

// File is a text exactly as it is stored, BOM and line endings included.
type File struct {
	Path string // from the repository root, with forward slashes
	Text string

	indexOnce  sync.Once
	lineStarts []int
	countOnce  sync.Once
	runeCounts []int // before each multiple of stride
}

// New wraps text that came from path.
func New(path, text string) *File { return &File{Path: path, Text: text} }

// Slice returns the text in r.
func (f *File) Slice(r Range) string { return f.Text[r.Start:r.End] }

// Start is the offset of the first byte after the BOM, if there is one.
func (f *File) Start() int { return len(f.Text) - len(f.Content()) }

// Content is the text without its BOM.
func (f *File) Content() string { return strings.TrimPrefix(f.Text, BOM) }

// IsBlank reports whether the file holds nothing but white space and a BOM.
func (f *File) IsBlank() bool { return strings.TrimSpace(f.Content()) == "" }

// Garbled reports whether the file is not UTF-8 text. UTF-16 without a BOM is
// valid UTF-8, but for its NUL bytes.
func (f *File) Garbled() bool { return !utf8.ValidString(f.Text) || strings.IndexByte(f.Text, 0) >= 0 }

// Newline is the ending of the file's first line, which added text should use.
func (f *File) Newline() string {
	if i := strings.IndexByte(f.Text, '\n'); i > 0 && f.Text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// WithNewlines converts text written with LF to the file's line ending.
func (f *File) WithNewlines(text string) string {
	return strings.ReplaceAll(text, "\n", f.Newline())
}

func (f *File) starts() []int {
	f.indexOnce.Do(func() {
		offset := f.Start()
		f.lineStarts = append(make([]int, 0, strings.Count(f.Text, "\n")+1), offset)
		for line := range strings.Lines(f.Content()) {
			offset += len(line)
			if strings.HasSuffix(line, "\n") {
				f.lineStarts = append(f.lineStarts, offset)
			}
		}
	})
	return f.lineStarts
}

// LineCount counts lines as editors do: a final newline opens one more, empty line.
func (f *File) LineCount() int { return len(f.starts()) }

// LineNumber is the line, from 1, that holds offset.
func (f *File) LineNumber(offset int) int {
	return max(sort.SearchInts(f.starts(), offset+1), 1)
}

// Line is the range of line n, without a BOM or a line ending.
func (f *File) Line(n int) Range {
	starts := f.starts()
	if n >= len(starts) {
		return Range{starts[len(starts)-1], len(f.Text)}
	}
	r := Range{starts[n-1], starts[n] - 1}
	if r.Len() > 0 && f.Text[r.End-1] == '\r' {
		r.End--
	}
	return r
}

// LineAt is the range of the line that holds offset, without its ending.
func (f *File) LineAt(offset int) Range { return f.Line(f.LineNumber(offset)) }

// NextLineStart is the offset just past the ending of the line that holds offset.
func (f *File) NextLineStart(offset int) int {
	if n := f.LineNumber(offset); n < f.LineCount() {
		return f.starts()[n]
	}
	return len(f.Text)
}

// Position converts a byte offset. A BOM takes no column.
func (f *File) Position(offset int) Position {
	line := f.LineNumber(offset)
	start := f.starts()[line-1]
	if offset-start > stride {
		return Position{line, f.runesBefore(offset) - f.runesBefore(start) + 1}
	}
	return Position{line, utf8.RuneCountInString(f.Text[start:max(offset, start)]) + 1}
}

// stride is how many bytes of a line are counted at most, so that many findings on a very long one stay cheap.
const stride = 1024

func (f *File) runesBefore(offset int) int {
	f.countOnce.Do(func() {
		f.runeCounts = []int{0}
		for end := stride; end <= len(f.Text); end += stride {
			count := utf8.RuneCountInString(f.Text[f.RuneStart(end-stride):f.RuneStart(end)])
			f.runeCounts = append(f.runeCounts, f.runeCounts[len(f.runeCounts)-1]+count)
		}
	})
	return f.runeCounts[offset/stride] + utf8.RuneCountInString(f.Text[f.RuneStart(offset/stride*stride):offset])
}

// RuneStart moves offset back, within the text, to the start of a character.
func (f *File) RuneStart(offset int) int {
	offset = min(max(offset, 0), len(f.Text))
	for steps := 1; steps < utf8.UTFMax && offset > 0 && offset < len(f.Text) && !utf8.RuneStart(f.Text[offset]); steps++ {
		offset--
	}
	return offset
}

// Trim narrows r so that it neither starts nor ends with white space.
func (f *File) Trim(r Range) Range {
	text := f.Slice(r)
	trimmed := strings.TrimSpace(text)
	start := r.Start + strings.Index(text, trimmed)
	return Range{start, start + len(trimmed)}
}
