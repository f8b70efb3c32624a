package pack

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// SettledLog returns a conflicted log with the entries of both sides. Git leaves the
// lines that two entries share outside its markers, so each side is read as a whole
// log, and they are merged entry by entry. ancestor is the text that both began with, if
// it is known: what one side edited or archived then does not come back from the other.
func SettledLog(doc *markdown.Document, ancestor string) (string, error) {
	ours, oursErr := piecesOf(doc.Path, oneSide(doc, false))
	theirs, theirsErr := piecesOf(doc.Path, oneSide(doc, true))
	if err := cmp.Or(oursErr, theirsErr); err != nil {
		return "", err
	}
	inherited, _ := piecesOf(doc.Path, ancestor) // without it, all is kept

	wasThere := placesOf(inherited)
	takeEdits(ours, theirs, wasThere)
	takeEdits(theirs, ours, wasThere)
	merged := mergePieces(ours, theirs, wasThere)
	var text strings.Builder
	for i, p := range merged {
		if i > 0 && p.text != "" && !strings.Contains(p.above, "\n") { // it opened its side's file
			p.above = doc.WithNewlines("\n\n")
		}
		if i > 0 && p.opensList && merged[i-1].isItem {
			p.above = doc.Newline()
		}
		text.WriteString(p.above + p.text)
	}
	settled, err := piecesOf(doc.Path, text.String())
	places := placesOf(settled)
	for _, p := range merged {
		if err == nil && p.isEntry && !holds(places, p) {
			err = fmt.Errorf("%s: the two sides' entries would run into each other; "+
				"resolve its conflict by hand", doc.Path)
		}
	}
	return doc.Text[:doc.Start()] + text.String(), err
}

// piece is a part of a log that is merged as a whole: one decision, or one block or list item of a topic.
type piece struct {
	key               string // the same for the same piece of two versions
	above, text       string // above is the blank lines and rules before it
	isEntry           bool
	isItem, opensList bool
	rank              pieceRank
}

// pieceRank orders what both sides added at one place, so that each stays with what it continues.
type pieceRank int

const (
	continuesTable pieceRank = iota
	continuesSection
	opensSection
	endsFile
)

func piecesOf(name, text string) ([]piece, error) {
	doc, err := markdown.Parse(source.New(name, text))
	if err != nil {
		return nil, err
	}
	var pieces []piece
	end, seen := doc.Start(), map[string]int{}
	add := func(r source.Range, heading string, p piece) {
		p.above, p.text, end = text[end:r.Start], doc.Slice(r), r.End
		p.key = heading + "\n" + cmp.Or(p.key, strings.ReplaceAll(p.text, "\r", ""))
		seen[p.key]++
		p.key += fmt.Sprint("\n", seen[p.key])
		pieces = append(pieces, p)
	}
	for end < doc.FrontMatter.End && doc.NextLineStart(end) < doc.FrontMatter.End {
		add(doc.Line(len(pieces)+1), "", piece{rank: continuesSection})
	}
	entries := ReadLog(doc).Entries
	for _, block := range doc.Blocks {
		if block.Range.Start < end || block.Kind == markdown.ThematicBreak {
			continue
		}
		for len(entries) > 0 && entries[0].Range.Start < block.Range.Start {
			entries = entries[1:]
		}
		p, whole, heading := piece{rank: continuesSection}, block.Range, ""
		switch block.Kind {
		case markdown.TableRow:
			p.rank, p.key = continuesTable, doc.ComparableText(block) // a formatter realigns every row for a new one
			if doc.Blocks[block.Header].Range == block.Range {
				whole.End = doc.LineAt(doc.NextLineStart(whole.End)).End // the dashes below a header
			}
		case markdown.HeadingLine:
			p.rank = opensSection
		}
		opensEntry := len(entries) > 0 && entries[0].Range.Start == block.Range.Start
		switch {
		case opensEntry && !entries[0].MayGrow():
			p.isEntry, whole = true, entries[0].Range
		case opensEntry && p.rank == continuesSection: // a footer is the same under any heading
		case block.Heading != markdown.None:
			heading = headingPath(doc, block.Heading)
		}
		if p.isItem = block.Item != markdown.None; p.isItem {
			p.opensList = len(pieces) == 0 || !pieces[len(pieces)-1].isItem
			whole.End = max(whole.End, doc.Items[block.Item].Range.End)
		}
		add(whole, heading, p)
	}
	return append(pieces, piece{above: text[end:], rank: endsFile}), nil
}

func headingPath(doc *markdown.Document, heading int) (path string) {
	for ; heading != markdown.None && doc.Headings[heading].Level > 1; heading = doc.Headings[heading].Parent {
		path += doc.Headings[heading].Text + "\n"
	}
	return path
}

func placesOf(pieces []piece) map[string]int {
	places := make(map[string]int, len(pieces))
	for i, p := range pieces {
		places[p.key] = i
	}
	return places
}

// takeEdits gives one side the other's version of each entry that only the other edited.
func takeEdits(side, other []piece, inherited map[string]int) {
	firstLine := func(p piece) string { line, _, _ := strings.Cut(p.text, "\n"); return strings.TrimSpace(line) }
	inSide, inOther, edited := placesOf(side), placesOf(other), map[string]piece{}
	for _, p := range other {
		if p.isEntry && !holds(inherited, p) && !holds(inSide, p) {
			edited[firstLine(p)] = p
		}
	}
	for i, p := range side {
		if edit, ok := edited[firstLine(p)]; ok && holds(inherited, p) && !holds(inOther, p) {
			side[i].key, side[i].text = edit.key, edit.text
		}
	}
}

func holds(places map[string]int, p piece) bool {
	_, ok := places[p.key]
	return ok
}

// mergePieces keeps our order. Between two pieces that both sides have, it puts ours and then theirs.
func mergePieces(ours, theirs []piece, inherited map[string]int) (merged []piece) {
	inOurs, inTheirs := placesOf(ours), placesOf(theirs)
	var onlyOurs, onlyTheirs []piece
	next := 0 // the first of theirs that has no place yet
	for _, p := range ours {
		place, isShared := inTheirs[p.key]
		if !isShared {
			if !holds(inherited, p) {
				onlyOurs = append(onlyOurs, p)
			}
			continue
		}
		for ; next < place; next++ {
			if !holds(inOurs, theirs[next]) && !holds(inherited, theirs[next]) {
				onlyTheirs = append(onlyTheirs, theirs[next])
			}
		}
		merged = append(append(merged, interleave(onlyOurs, onlyTheirs)...), p)
		onlyOurs, onlyTheirs = nil, nil
	}
	return merged
}

func interleave(ours, theirs []piece) (both []piece) {
	for rank := range endsFile {
		for _, side := range []*[]piece{&ours, &theirs} {
			for len(*side) > 0 && (*side)[0].rank <= rank {
				both, *side = append(both, (*side)[0]), (*side)[1:]
			}
		}
	}
	return both
}
