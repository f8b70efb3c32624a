package markdown

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark/text"

	"github.com/agentpack/agentpack/internal/source"
)

// Parse reads a file as CommonMark with tables. It fails only for a file past
// the limits in guard.go.
func Parse(file *source.File) (*Document, error) {
	doc := &Document{File: file, FrontMatter: frontMatter(file), Conflicts: findConflicts(file)}
	// goldmark reads a BOM as text and front matter as a heading, so it sees neither.
	base := max(file.Start(), doc.FrontMatter.End)
	doc.parsed = []byte(file.Text[base:])
	// Markers would read as headings and quotes, and one fault would look like many.
	for _, conflict := range doc.Conflicts {
		for _, marker := range conflict.Markers {
			if marker.Start >= base {
				copy(doc.parsed[marker.Start-base:], strings.Repeat(" ", marker.Len()))
			}
		}
	}

	var limits guard
	root := limits.newParser().Parse(text.NewReader(doc.parsed))
	if limits.refusal != "" {
		return nil, fmt.Errorf("%s:%d: %s", file.Path, file.LineNumber(base+limits.offset), limits.refusal)
	}
	builder := builder{doc: doc, base: base, next: base}
	builder.addChildren(root, container{item: None})
	builder.closeHeadings()
	return doc, nil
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
