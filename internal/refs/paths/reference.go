package paths

import (
	"net/url"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/refs/prose"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
)

// Document is a file to check, with what the caller knows about its sections.
type Document struct {
	*markdown.Document
	Names []string       // the project paths by which agents reach it
	Maps  []source.Range // sections that list the project's folders, under any title
	Own   []source.Range // those of Maps that are titled "Directory map", where every entry is a path
	Skip  []source.Range // sections that are not about the present
}

// Form is how a reference is written.
type Form int

// The forms.
const (
	Span  Form = iota // a code span of one word
	Link              // the destination of a link or an image
	Word              // a word of plain text
	Drawn             // a line of a directory tree in a fence
	Code              // any other word of a fence or of a longer span
)

// Reference is text that is shaped like a path.
type Reference struct {
	Path     string       // without a line number, an anchor or escapes
	Range    source.Range // where Path is written
	Form     Form
	Under    string // in a drawn tree, the lines above it joined into a path
	Entry    bool   // it opens a list item, a table cell, or a line of a map or a tree
	InMap    bool
	InOwnMap bool
}

func (r Reference) isOwnEntry() bool { return r.Entry && r.InOwnMap }

func (r Reference) isFolder() bool { return strings.HasSuffix(r.Path, "/") }

func (d *Dead) labelStart() int {
	return max(strings.LastIndexByte(d.Doc.Text[:d.Range.Start], '['), 0)
}

// heading returns the index of the heading that a reference stands directly under.
func (d *Dead) heading() int {
	if block := d.Doc.BlockAt(d.Range.Start); block != markdown.None {
		return d.Doc.Blocks[block].Heading
	}
	return markdown.None
}

func (d *Dead) stance() prose.Stance {
	whole := d.Range
	if d.Form == Link { // its label is a title, not prose
		whole.Start = d.labelStart()
	}
	return prose.StanceOf(d.Doc.Document, whole)
}

func (d *Document) references() []Reference {
	found := slices.Concat(d.links(), d.spans())
	for i := range d.Blocks {
		if block := &d.Blocks[i]; block.Kind == markdown.Code {
			found = append(found, d.fenceWords(block)...)
		} else {
			for _, line := range block.Lines {
				found = append(found, d.proseWords(block, line)...)
			}
		}
	}
	return slices.DeleteFunc(found, func(ref Reference) bool {
		return within(d.Skip, ref.Range.Start) || d.InGenerated(ref.Range.Start)
	})
}

func within(ranges []source.Range, offset int) bool {
	return slices.ContainsFunc(ranges, func(r source.Range) bool { return r.Contains(offset) })
}

func (d *Document) reference(form Form, name string, start int, entry bool) Reference {
	return Reference{
		Path: name, Range: source.Range{Start: start, End: start + len(name)}, Form: form, Entry: entry,
		InMap: within(d.Maps, start), InOwnMap: within(d.Own, start),
	}
}

func (d *Document) links() []Reference {
	var found []Reference
	for _, link := range d.Links {
		name, err := url.PathUnescape(cutAny(link.Dest, "#?"))
		if name = withoutLocation(name); err == nil && isRelativeLink(name) {
			written := withoutLocation(cutAny(d.Slice(link.DestRange), "#?"))
			ref := d.reference(Link, written, link.DestRange.Start, false)
			ref.Path = name
			found = append(found, ref)
		}
	}
	return found
}

// isRelativeLink is false for a URL, and for a word with no slash or dot, which is a wiki page or a blank.
func isRelativeLink(name string) bool {
	isURL := strings.ContainsAny(name, ":\\|\x00") || strings.HasPrefix(name, "//") || startsWithHost(name)
	return !isURL && strings.ContainsAny(name, "/.") && !strings.ContainsAny(name[:1], "~@")
}

func (d *Document) spans() []Reference {
	var found []Reference
	entry := false
	for i, span := range d.Spans {
		// In "`a/`, `b/` and `c/` hold the code", each of the three opens the entry.
		joined := i > 0 && span.Block == d.Spans[i-1].Block &&
			isJoiner(strings.Trim(d.Text[d.Spans[i-1].Outer.End:span.Outer.Start], " ,、，\r\n"))
		entry = entry && joined || d.opensEntry(&d.Blocks[span.Block], span.Outer.Start)

		written := d.Trim(span.Range)
		name, ok := pathIn(d.Slice(written))
		switch {
		case d.InLink(span.Range.Start): // it is only the link's label
		case strings.Contains(d.Slice(written), " "):
			found = append(found, d.codeWords(written)...)
		case ok && (entry || strings.ContainsAny(name, "/.") || isBuildFile(name)):
			found = append(found, d.reference(Span, name, written.Start, entry))
		}
	}
	return found
}

func isJoiner(text string) bool { return text == "" || shell.InList("and or & / 和 与", text) }

// opensEntry reports whether only decoration comes before offset in its list
// item or table cell, or else on its line of a map.
func (d *Document) opensEntry(block *markdown.Block, offset int) bool {
	starts := block.Cells
	switch {
	case block.Kind == markdown.TableRow:
	case block.Item != markdown.None:
		starts = block.Lines[:1]
	case within(d.Maps, offset) && strings.ContainsAny(cutAny(d.Slice(block.Range), " \n"), "`/"):
		starts = block.Lines // of a list with no bullets, unlike those of a wrapped paragraph
	}
	i, _ := slices.BinarySearchFunc(starts, offset, func(r source.Range, offset int) int { return r.End - 1 - offset })
	return i < len(starts) && starts[i].Contains(offset) &&
		!strings.ContainsFunc(d.Text[starts[i].Start:offset], isAlphanumeric)
}
