package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/source"
)

// maxSettleCost limits sections times bytes, since each section may cost a reading of
// the whole card. It allows 64 sections in 128 KiB, sixteen times what a card should take.
const maxSettleCost = 8 << 20

// Parse reads a card with its merge conflicts settled, and reports whether it had any.
func Parse(file *source.File) (c *pack.Card, conflicted bool, err error) {
	if file.Garbled() {
		return nil, false, fmt.Errorf("%s is not UTF-8 text, so it was left as it is; save it as UTF-8, and run the command again", file.Path)
	}
	doc, err := markdown.Parse(file)
	if err != nil {
		return nil, false, err
	}
	c, err = resolveConflicts(doc)
	return c, len(doc.LeftConflicts()) > 0, err
}

// resolveConflicts starts from our side of the card, and adds to
// each section what only their side says there. The facts are left as ours, for
// Write to renew. A hunk may span headings, so each side is read as a whole card.
func resolveConflicts(doc *markdown.Document) (*pack.Card, error) {
	conflicts := doc.LeftConflicts()
	ours, theirs := sideOf(doc, conflicts, true), sideOf(doc, conflicts, false)
	if len(conflicts) == 0 || ours.err != nil {
		return ours.Card, ours.err
	}
	if len(doc.Headings)*len(doc.Text) > maxSettleCost {
		return nil, fmt.Errorf("%s is too large for its merge conflict to be settled; resolve it by hand, and run the command again", doc.Path)
	}
	_, weTested := ours.TestCommand()
	if _, theyTested := theirs.TestCommand(); theyTested && !weTested {
		ours.dropNoTestYet()
	}
	theirs.dropDiffLines()
	facts := theirs.factLines(weTested)
	for heading := markdown.None; heading < len(theirs.Doc.Headings); heading++ {
		ours.adopt(theirs, heading, facts)
	}
	if theirs.err != nil {
		return nil, theirs.err
	}
	return ours.Card, ours.err
}

// sideOf returns the card as one side had it. The common ancestor that diff3
// shows is neither's. Of a conflict that lacks a marker, all the text is kept.
func sideOf(doc *markdown.Document, conflicts []markdown.Conflict, ours bool) *editor {
	e := &editor{Card: pack.ReadCard(doc)}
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
	fields := pack.Workspace.Fields()
	labels := []pack.OwnedLabel{pack.WorkLabel(), pack.AttemptLabel()}
	if withPass {
		fields, labels = append(fields, pack.RequiredTestFields()...), append(labels, pack.TestedLabel())
	}
	for _, field := range fields {
		if value, ok := e.Field(field); ok {
			offsets = append(offsets, value.Label.Start)
		}
	}
	for _, l := range labels {
		if line, ok := pack.FindOwned(e.Card, l); ok {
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

func (p piece) isItem() bool { return p.first.Item != markdown.None }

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

// prose returns the pieces under a heading that people wrote, and the text of each.
func (e *editor) prose(heading int, facts []int) (pieces []piece, texts []string) {
	for _, p := range e.pieces(heading) {
		var lines []string
		for start := p.Start; start < p.End; start = e.Doc.NextLineStart(start) {
			if line := e.Doc.LineAt(start); !slices.ContainsFunc(facts, line.Contains) {
				lines = append(lines, e.Doc.Slice(line))
			}
		}
		if len(lines) > 0 {
			pieces, texts = append(pieces, p), append(texts, strings.Join(lines, "\n"))
		}
	}
	return pieces, texts
}

// adopt adds, in one edit, what only their side says under one of its headings.
func (e *editor) adopt(theirs *editor, theirHeading int, facts []int) {
	offered, texts := theirs.prose(theirHeading, facts)
	if len(offered) == 0 && len(theirs.pieces(theirHeading)) > 0 {
		return // it holds only facts; a heading with nothing under it is prose itself
	}
	heading := e.counterpart(theirs, theirHeading)
	present := e.pieces(heading)
	said := map[string]bool{}
	for _, p := range present {
		said[words(e.Doc.Slice(p.Range))] = true
	}
	var taken []piece
	var joined strings.Builder
	for i, p := range offered {
		if said[words(texts[i])] || len(present)+len(offered) > 1 && theirs.isVacant(p.first) {
			continue
		}
		if len(taken) > 0 && taken[len(taken)-1].isItem() && p.isItem() {
			joined.WriteString("\n")
		} else if len(taken) > 0 {
			joined.WriteString("\n\n")
		}
		joined.WriteString(texts[i])
		taken = append(taken, p)
	}

	switch last, text := len(present)-1, joined.String(); {
	case len(taken) == 0:
	case last == 0 && e.isVacant(present[0].first):
		e.replace(present[0].Range, text)
	case last >= 0 && present[last].isItem() && taken[0].isItem():
		e.apply(source.Insert(present[last].End, "\n"+text))
	case last >= 0:
		e.insertBlock(present[last].End, text)
	case heading != markdown.None:
		e.insertBlock(e.Doc.Blocks[e.Doc.Headings[heading].Block].Range.End, text)
	default:
		e.apply(source.Insert(max(e.Doc.Start(), e.Doc.FrontMatter.End), text+"\n\n"))
	}
}

// words is text without its list marker and its layout.
func words(text string) string {
	fields := strings.Fields(text)
	if len(fields) > 1 && strings.Trim(fields[0], "0123456789.)-*+") == "" {
		fields = fields[1:]
	}
	return strings.Join(fields, " ")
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
	if i := slices.IndexFunc(theirs.Parts, func(p pack.Part) bool { return p.Heading.Block == their.Block }); i >= 0 && !slices.ContainsFunc(e.Doc.Headings, matches) {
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
