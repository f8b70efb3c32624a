// Package paths finds the paths that a document names and tells the dead ones
// from the many that only look dead.
package paths

import (
	"net/url"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// Document is a file to check, with what the caller knows about its sections.
type Document struct {
	*markdown.Document
	Names []string       // the project paths by which agents reach it
	Maps  []source.Range // sections that list the project's folders
	Own   []source.Range // those of Maps that are the pack's own, where every entry is a path
	Skip  []source.Range // sections that are not about the present
	// InPack is set for the pack's own files. They were written to be checked, so
	// less evidence is needed that their text is a path.
	InPack bool
}

// Form is how a reference is written.
type Form int

// The forms.
const (
	Span  Form = iota // in a code span
	Link              // the destination of a link or an image
	Bare              // a word of plain text
	Drawn             // a line of a directory tree in a fence
)

// Reference is text that is shaped like a path.
type Reference struct {
	Path     string       // without a line number, an anchor or escapes
	Range    source.Range // where Path is written
	Form     Form
	Entry    bool // it opens a list item, a table cell or a line of a map
	Series   int  // where the first span starts in "`a`, `b` and `c`"; 0 for other forms
	InMap    bool
	InOwnMap bool
}

func (r Reference) isOwnEntry() bool { return r.Entry && r.InOwnMap }

// references returns every reference but those in drawings.
func (d *Document) references() []Reference {
	found := slices.Concat(d.links(), d.spans(), d.bareWords())
	return slices.DeleteFunc(found, func(ref Reference) bool { return within(d.Skip, ref.Range.Start) })
}

func within(ranges []source.Range, offset int) bool {
	return slices.ContainsFunc(ranges, func(r source.Range) bool { return r.Contains(offset) })
}

func (d *Document) reference(form Form, name string, start int) Reference {
	return Reference{Path: name, Range: source.Range{Start: start, End: start + len(name)}, Form: form, InMap: within(d.Maps, start), InOwnMap: within(d.Own, start)}
}

func (d *Document) links() []Reference {
	var found []Reference
	for _, link := range d.Links {
		name, err := url.PathUnescape(cutAny(link.Dest, "#?"))
		name = withoutLocation(name)
		// A colon is a scheme, and a word with no slash or dot is a wiki page or a blank.
		if err != nil || strings.ContainsAny(name, ":\\|\x00") || strings.HasPrefix(name, "//") || !strings.ContainsAny(name, "/.") ||
			strings.ContainsAny(name[:1], "~@") || startsWithHost(name) {
			continue
		}
		ref := d.reference(Link, withoutLocation(cutAny(d.Slice(link.DestRange), "#?")), link.DestRange.Start)
		ref.Path = name
		found = append(found, ref)
	}
	return found
}

func (d *Document) spans() []Reference {
	var found []Reference
	series, entry := 0, false
	for i, span := range d.Spans {
		joint := "."
		if i > 0 && span.Block == d.Spans[i-1].Block {
			joint = strings.Trim(d.Text[d.Spans[i-1].Outer.End:span.Outer.Start], " ,、，\r\n")
		}
		// Of "`a` or `b`" only one need exist, so they are no series.
		if !hasWord(" and & 和 与", joint) {
			series, entry = span.Range.Start, entry && hasWord("or /", joint)
		}
		written := d.Trim(span.Range)
		name, ok := pathIn(d.Slice(written))
		// The text of a link is only its label.
		if ok && (strings.ContainsAny(name, "/.") || within(d.Own, written.Start)) && !d.inLink(span.Range.Start) {
			ref := d.reference(Span, name, written.Start)
			// In "`a/`, `b/` and `c/` hold the code", each of the three opens the entry.
			entry = entry || d.opensEntry(&d.Blocks[span.Block], span.Outer.Start)
			ref.Entry, ref.Series = entry, series
			found = append(found, ref)
		}
	}
	return found
}

func (d *Document) inLink(offset int) bool {
	i, _ := slices.BinarySearchFunc(d.Links, offset, func(link markdown.Link, offset int) int { return link.Range.End - 1 - offset })
	return i < len(d.Links) && d.Links[i].Range.Contains(offset)
}

// opensEntry reports whether only decoration comes before offset in its list
// item or table cell, or on its line of a map.
func (d *Document) opensEntry(block *markdown.Block, offset int) bool {
	starts := block.Cells
	switch {
	case block.Kind == markdown.TableRow:
	case within(d.Maps, offset):
		starts = block.Lines
	case block.Item != markdown.None:
		starts = block.Lines[:1]
	}
	i, _ := slices.BinarySearchFunc(starts, offset, func(r source.Range, offset int) int { return r.End - 1 - offset })
	return i < len(starts) && starts[i].Contains(offset) &&
		!strings.ContainsFunc(d.Text[starts[i].Start:offset], func(r rune) bool { return isAlphanumeric(r) || r == '`' })
}
