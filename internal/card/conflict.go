package card

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/handoff"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// Settle resolves a card's merge conflicts. It starts from our side, and adds to
// each section what only their side says there. The facts are left as ours, for
// Write to renew. A hunk may span headings, so each side is read as a whole card.
func Settle(doc *markdown.Document) (*handoff.Card, error) {
	conflicts := doc.LeftConflicts()
	ours, theirs := sideOf(doc, conflicts, true), sideOf(doc, conflicts, false)
	if len(conflicts) == 0 || ours.err != nil {
		return ours.Card, ours.err
	}
	_, weTested := ours.TestCommand()
	if _, theyTested := theirs.TestCommand(); theyTested && !weTested {
		ours.dropNoTestYet()
	}
	theirs.dropDiffLines()
	facts := theirs.factLines(weTested)
	for heading := markdown.None; heading < len(theirs.Doc.Headings); heading++ {
		for _, piece := range theirs.pieces(heading) {
			if !slices.ContainsFunc(facts, piece.Contains) || piece.spansLines(theirs.Doc) {
				ours.adopt(theirs, heading, piece, facts)
			}
		}
	}
	if theirs.err != nil {
		return nil, theirs.err
	}
	return ours.Card, ours.err
}

// sideOf returns the card as one side had it. The common ancestor that diff3
// shows is neither's. Of a conflict that lacks a marker, all the text is kept.
func sideOf(doc *markdown.Document, conflicts []markdown.Conflict, ours bool) *editor {
	e := &editor{Card: handoff.ReadCard(doc)}
	var edits []source.Edit
	for _, conflict := range conflicts {
		markers := conflict.Markers
		whole := len(markers) >= 3 && doc.Text[markers[len(markers)-1].Start] == '>'
		for i, marker := range markers {
			cut := source.Range{Start: marker.Start, End: doc.NextLineStart(marker.Start)}
			if kind := doc.Text[marker.Start]; whole && (kind == '|' || kind == '<' && !ours || kind == '=' && ours) {
				cut.End = markers[i+1].Start
			}
			edits = append(edits, source.Edit{Range: cut})
		}
	}
	e.apply(edits...)
	e.language = e.Language
	return e
}

// factLines returns an offset on each line that holds only what the tool writes.
func (e *editor) factLines(withPass bool) []int {
	var offsets []int
	fields := handoff.Workspace.Fields()
	labels := []label{workLabel(), attemptLabel()}
	if withPass {
		fields, labels = append(fields, handoff.RequiredTestFields()...), append(labels, testedLabel())
	}
	for _, field := range fields {
		if value, ok := e.Field(field); ok {
			offsets = append(offsets, value.Label.Start)
		}
	}
	for _, l := range labels {
		if line, ok := findOwned(e.Card, l); ok {
			offsets = append(offsets, line.Start)
		}
	}
	for _, stamp := range e.Stamps {
		offsets = append(offsets, stamp.Range.Start)
	}
	return offsets
}

// piece is a list item with all that is nested in it, a table, or any other block.
type piece struct {
	source.Range
	first markdown.Block
}

func (p piece) spansLines(doc *markdown.Document) bool {
	return strings.Contains(doc.Slice(p.Range), "\n")
}

// pieces returns what stands directly under a heading.
func (e *editor) pieces(heading int) []piece {
	var pieces []piece
	for i, block := range e.Doc.Blocks {
		last := len(pieces) - 1
		switch {
		case block.Heading != heading || heading != markdown.None && e.Doc.Headings[heading].Block == i:
		case last >= 0 && (pieces[last].Contains(block.Range.Start) || block.Kind == markdown.TableRow && block.Header != i):
			pieces[last].End = max(pieces[last].End, block.Range.End)
		case block.Item != markdown.None:
			pieces = append(pieces, piece{e.outermost(block.Item), block})
		default:
			pieces = append(pieces, piece{block.Range, block})
		}
	}
	return pieces
}

// adopt adds a piece of their side under the same heading, unless it is there already.
func (e *editor) adopt(theirs *editor, theirHeading int, p piece, facts []int) {
	heading := e.counterpart(theirs, theirHeading)
	var lines []string
	for start := p.Start; start < p.End; start = theirs.Doc.NextLineStart(start) {
		if line := theirs.Doc.LineAt(start); !slices.ContainsFunc(facts, line.Contains) {
			lines = append(lines, theirs.Doc.Slice(line))
		}
	}
	text, present := strings.Join(lines, "\n"), e.pieces(heading)
	said := func(other piece) bool { return strings.Contains(words(e.Doc.Slice(other.Range)), words(text)) }
	switch last := len(present) - 1; {
	case slices.ContainsFunc(present, said), last >= 0 && theirs.isVacant(p.first):
	case last == 0 && e.isVacant(present[0].first):
		e.replace(present[0].Range, text)
	case last >= 0 && present[last].first.Item != markdown.None && p.first.Item != markdown.None:
		e.apply(source.Insert(present[last].End, "\n"+text))
	case last >= 0:
		e.insertBlock(present[last].End, text)
	case heading != markdown.None:
		e.insertBlock(e.Doc.Blocks[e.Doc.Headings[heading].Block].Range.End, text)
	default:
		e.apply(source.Insert(max(e.Doc.Start(), e.Doc.FrontMatter.End), text+"\n\n"))
	}
}

// words is text without its list marker and its layout, with a line feed at each end.
func words(text string) string {
	fields := strings.Fields(text)
	if len(fields) > 1 && strings.Trim(fields[0], "0123456789.)-*+") == "" {
		fields = fields[1:]
	}
	return "\n" + strings.Join(fields, " ") + "\n"
}

// counterpart returns our heading for one of theirs, which it adds if we have none.
func (e *editor) counterpart(theirs *editor, index int) int {
	if index == markdown.None {
		return markdown.None
	}
	their := theirs.Doc.Headings[index]
	if _, ok := e.Title(); ok && index == 0 {
		if _, ok := theirs.Title(); ok {
			return 0
		}
	}
	matches := func(h markdown.Heading) bool { return h.Text == their.Text }
	if i := slices.IndexFunc(theirs.Parts, func(p handoff.Part) bool { return p.Heading.Block == their.Block }); i >= 0 && !slices.ContainsFunc(e.Doc.Headings, matches) {
		if part := e.section(theirs.Parts[i].Section); theirs.Parts[i].Inline == "" {
			return e.Doc.Blocks[part.Heading.Block].Heading
		}
	}
	if !slices.ContainsFunc(e.Doc.Headings, matches) {
		end := len(e.Doc.Text)
		if parent := e.counterpart(theirs, their.Parent); parent != markdown.None {
			end = e.Doc.Headings[parent].Body.End
		}
		e.insertBlock(e.endOfText(min(end, len(e.Doc.Text))), strings.Repeat("#", their.Level)+" "+theirs.Doc.Slice(their.Range))
	}
	return slices.IndexFunc(e.Doc.Headings, matches)
}
