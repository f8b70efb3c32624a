package markdown

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/agentpack/agentpack/internal/source"
)

// Parse reads a file as CommonMark with tables. It fails only for a file past
// the limits in guard.go, or one with no line feeds between its lines.
func Parse(file *source.File) (*Document, error) {
	if !strings.Contains(strings.TrimSpace(file.Text), "\n") && strings.Count(strings.TrimSpace(file.Text), "\r") > 1 {
		return nil, fmt.Errorf("%s: its lines end in CR alone, which git reads as one line; save it with LF or CRLF",
			file.Path)
	}
	var limits guard
	if limits.count(0, strings.Count(file.Text, "\n")); limits.refusal != "" {
		return nil, fmt.Errorf("%s: %s", file.Path, limits.refusal)
	}
	doc := &Document{File: file, FrontMatter: frontMatter(file), Conflicts: findConflicts(file)}
	// goldmark reads a BOM as text and front matter as a heading, so it sees neither.
	base := max(file.Start(), doc.FrontMatter.End)
	doc.parsed = []byte(file.Text[base:])
	doc.blankOutNoise(base)

	root := limits.newParser().Parse(text.NewReader(doc.parsed))
	for node := root.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() == ast.KindHeading {
			limits.count(node.Pos(), checkedPiece-1)
		}
	}
	if limits.refusal != "" {
		return nil, fmt.Errorf("%s:%d: %s", file.Path, file.LineNumber(base+limits.offset), limits.refusal)
	}
	builder := builder{doc: doc, base: base, next: base}
	builder.addChildren(root, container{item: None})
	builder.closeHeadings()
	return doc, nil
}

// blankOutNoise overwrites with spaces, so that no offset moves, what would hide
// the structure that the writer meant: conflict markers, which read as headings
// and quotes; a no-break or full-width space after a "#" or a list marker; and
// the CR of an empty list item, which goldmark would take for text.
func (d *Document) blankOutNoise(base int) {
	blank := func(start, length int) { copy(d.parsed[start-base:], strings.Repeat(" ", length)) }
	for _, conflict := range d.Conflicts {
		for _, marker := range conflict.Markers {
			if marker.Start >= base {
				blank(marker.Start, marker.Len())
			}
		}
	}
	start := base
	for line := range strings.Lines(d.Text[base:]) {
		rest := strings.TrimLeft(strings.TrimLeft(line, " "), "#-*+0123456789.")
		if space, size := utf8.DecodeRuneInString(rest); space == '\u00A0' || space == '\u3000' {
			if marker := strings.TrimSpace(line[:len(line)-len(rest)]); marker != "" {
				blank(start+len(line)-len(rest), size)
			}
		}
		if isEmptyItemWithCR(line) {
			blank(start+len(line)-len("\r\n"), 1)
		}
		start += len(line)
	}
}

func isEmptyItemWithCR(line string) bool {
	markers, ok := strings.CutSuffix(line, "\r\n")
	return ok && markers != "" && strings.Trim(markers, " \t>-*+.)0123456789") == ""
}

// frontMatter finds a leading YAML block. Its first line must look like a key,
// or a file that opens with a thematic break would lose its first section.
func frontMatter(file *source.File) source.Range {
	if !strings.HasPrefix(file.Content(), "---") {
		return source.Range{}
	}
	offset, sawKey := file.Start(), false
	for line := range strings.Lines(file.Content()) {
		first := offset == file.Start()
		offset += len(line)
		line = strings.TrimRight(line, " \t\r\n")
		switch {
		case first && line != "---":
			return source.Range{}
		case first:
		case line == "---" && sawKey:
			return source.Range{Start: file.Start(), End: offset}
		case sawKey || line == "" || line[0] == '#':
		case strings.ContainsAny(line, ":：") && !strings.ContainsAny(line[:1], "-*>|`"):
			sawKey = true
		default:
			return source.Range{}
		}
	}
	return source.Range{}
}
