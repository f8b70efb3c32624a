package pack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// Link is an entry's Supersedes or Amends line.
type Link struct {
	Field Field
	Name  string
	Range source.Range
}

// Links returns the entries that this one names, a nested list giving one each.
func (e *Entry) Links() []Link {
	var links []Link
	for _, value := range e.Fields {
		isLink := value.Field == Supersedes || value.Field == Amends
		switch {
		case !isLink || letters(value.Text()) == "" || IsNone(value.Text()): // "—" names nothing
		case value.Shared || value.onLabelLine():
			value.Range = e.withoutTextBelow(value.Range)
			links = append(links, Link{value.Field, value.Text(), value.Range})
		default:
			for _, block := range e.Doc.BlocksIn(source.Range{Start: value.Label.End, End: value.Range.End}) {
				if block.Kind == markdown.Paragraph {
					at := source.Range{Start: block.Lines[0].Start, End: block.Range.End}
					links = append(links, Link{value.Field, strings.ReplaceAll(e.Doc.PlainText(block), "\n", " "), at})
				}
			}
		}
	}
	return links
}

// withoutTextBelow ends a name with its block. A wrapped name is indented, so text
// at the margin below a list item is something else.
func (e *Entry) withoutTextBelow(name source.Range) source.Range {
	block := e.Doc.Blocks[e.Doc.BlockAt(name.Start)]
	name.End = min(name.End, block.Range.End)
	next := e.Doc.NextLineStart(name.Start)
	if block.Item != markdown.None && next < name.End && e.Doc.Text[next] > ' ' {
		name.End = e.Doc.LineAt(name.Start).End
	}
	return name
}

// UnclearName is a Supersedes or Amends that names no entry, or several.
type UnclearName struct {
	Message, Help string
	Fits          []*Entry // set if there are several
}

// Resolve returns the one entry that a link names, or why there is none. from is the
// entry that holds the link, or nil for a draft. sealed may add the entries that were
// once sealed, since a link can name one whose removal was amended.
func (c *Catalog) Resolve(link Link, from *Entry, sealed *Catalog) (*Entry, *UnclearName) {
	found := c.findDecisions(link, from)
	if len(found) == 0 && sealed != nil {
		// One entry may have been sealed in several wordings.
		haveOneName := func(a, b *Entry) bool { return a.Name() == b.Name() }
		found = slices.CompactFunc(sealed.Find(link.Name, from), haveOneName)
	}
	said := fmt.Sprintf("%s %q", link.Field.Label(English), display.Shorten(link.Name, 120))
	switch {
	case len(found) == 0:
		return nil, &UnclearName{Message: said + " names no entry", Help: c.nearestName(link.Name, from)}
	case len(found) > 1:
		last := found[len(found)-1]
		help := fmt.Sprintf("give the date and the whole title, as in %q", last.Name())
		if name := c.UniqueName(last); name != last.Name() {
			help = fmt.Sprintf("give the name of its file, as in %q", name)
		}
		return nil, &UnclearName{fmt.Sprintf("%s fits %d entries", said, len(found)), help, found}
	case link.Field == Supersedes && from != nil && comesAfter(found[0], from):
		const help = "put the line in the later entry, naming this one"
		return nil, &UnclearName{Message: said + " names a later entry", Help: help}
	}
	return found[0], nil
}

// UniqueName is the entry's name or, where two branches chose the same one, its file's.
func (c *Catalog) UniqueName(entry *Entry) string {
	if entry.OwnFile && len(c.findDecisions(Link{Name: entry.Name()}, nil)) > 1 {
		return entry.FileName()
	}
	return entry.Name()
}

func (c *Catalog) nearestName(name string, from *Entry) string {
	var names []string
	for _, entry := range c.Entries {
		if entry != from && entry.Kind != Note {
			names = append(names, entry.Name(), entry.Title)
		}
	}
	return cmp.Or(display.DidYouMean(name, names), "`agentpack decisions --all` lists their titles")
}

// comesAfter wants the date and the place to agree: some logs grow at the top,
// and a writer in another zone may be a day behind.
func comesAfter(entry, other *Entry) bool {
	isBelow := entry.Doc == other.Doc && entry.Range.Start > other.Range.Start
	return isBelow && other.Date.Date != "" && entry.Date.Date > other.Date.Date
}
