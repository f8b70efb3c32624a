// Package prose reads the prose around a path or a command, in English and
// Chinese, to tell whether the document claims that it exists, and where.
//
// Reading costs more than a look-up, so ask only about a reference that did not
// resolve. In doubt the answer is the one that raises no finding.
package prose

import (
	"strings"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// reach is how many bytes on each side of a reference are read. It is longer
// than real sentences and keeps a huge paragraph from costing quadratic time.
const reach = 600

// lookBack is how many blocks or lines are searched for what introduces a
// reference, for the same reason.
const lookBack = 40

// sentence returns the text on each side of r, up to the ends of its sentence.
// A reference in a code span stands for the whole span.
func sentence(doc *markdown.Document, block *markdown.Block, r source.Range) (before, after source.Range) {
	bounds := source.Range{Start: max(block.Range.Start, r.Start-reach), End: min(block.Range.End, r.End+reach)}
	for _, span := range doc.SpansIn(bounds) {
		if span.Outer.Contains(r.Start) {
			r = span.Outer
		}
	}
	before, after = source.Range{Start: r.Start, End: r.Start}, source.Range{Start: r.End, End: r.End}
	for before.Start > bounds.Start && !endsSentence(doc, before.Start-1) {
		before.Start--
	}
	for after.End < bounds.End && !endsSentence(doc, after.End) {
		after.End++
	}
	return before, after
}

// endsSentence reports whether the byte at offset is the last of a sentence.
func endsSentence(doc *markdown.Document, offset int) bool {
	head, tail := doc.Text[:offset+1], doc.Text[offset+1:]
	switch doc.Text[offset] {
	case '.', '!', '?':
		tail = strings.TrimLeft(tail, "*_)")
		isAbbreviation := isOneOf(head[max(len(head)-len("e.g."), 0):], "e.g.|E.g.|i.e.")
		if tail != "" && tail[0] > ' ' || isAbbreviation {
			return false
		}
	case '\n': // lines that each open with a mark or a bold label are a list in all but syntax
		next, _ := utf8.DecodeRuneInString(tail)
		return strings.HasPrefix(tail, "**") || strings.ContainsRune("❌✅✓✗🚫•", next)
	default:
		if last, _ := utf8.DecodeLastRuneInString(head); !strings.ContainsRune("。！？", last) {
			return false
		}
	}
	return !doc.InCode(offset)
}

// lastSentence returns the end of a block, which is what introduces the next.
func lastSentence(doc *markdown.Document, block *markdown.Block) source.Range {
	end := block.Range.Start + len(strings.TrimRight(doc.Slice(block.Range), ".。 \t"))
	before, _ := sentence(doc, block, source.Range{Start: end, End: end})
	return before
}

// leadIns returns the paragraphs that introduce a block, nearest first: the list
// items that it is nested in, then the paragraph above its list, table or fence.
func leadIns(doc *markdown.Document, index int) (leads []*markdown.Block) {
	block := &doc.Blocks[index]
	if block.Kind == markdown.TableRow {
		index = block.Header
	} else if block.Item == markdown.None && block.Kind != markdown.Code {
		return nil
	}
	for item := block.Item; item != markdown.None; item = doc.Items[item].Parent {
		if first := doc.Items[item].FirstBlock; first != index {
			leads = append(leads, &doc.Blocks[first])
		}
	}
	for above := index - 1; above >= max(index-lookBack, 0); above-- {
		if lead := &doc.Blocks[above]; lead.Item == markdown.None || block.Item == markdown.None {
			if lead.Kind == markdown.Paragraph {
				leads = append(leads, lead)
			}
			break
		}
	}
	return leads
}

// comments returns the remarks on a line of code: the one that follows the
// reference, then the nearest comment line above it in the same run of lines.
func comments(doc *markdown.Document, block *markdown.Block, r source.Range) (found []source.Range) {
	line := doc.LineAt(r.Start)
	rest := doc.Text[r.Start:min(line.End, r.Start+reach)]
	for _, marker := range []string{" #", "\t#", " //", "←", "<-"} {
		if i := strings.Index(rest, marker); i >= 0 {
			found = append(found, source.Range{Start: r.Start + i, End: r.Start + len(rest)})
		}
	}
	for n := 0; n < lookBack && line.Start > block.Range.Start && strings.TrimSpace(doc.Slice(line)) != ""; n++ {
		line = doc.LineAt(line.Start - 1)
		text := strings.TrimSpace(doc.Slice(line))
		if strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "❌") {
			return append(found, source.Range{Start: line.Start, End: min(line.End, line.Start+reach)})
		}
	}
	return found
}

// columnTitle returns the header cell above an offset in a table row.
func columnTitle(doc *markdown.Document, row *markdown.Block, offset int) source.Range {
	titles := doc.Blocks[row.Header].Cells
	for i, cell := range row.Cells {
		if cell.Contains(offset) && i < len(titles) {
			return titles[i]
		}
	}
	return source.Range{}
}

// introduces reports whether a paragraph announces what follows it, by ending
// in a colon or by being a bold label.
func introduces(doc *markdown.Document, lead *markdown.Block) bool {
	text := strings.TrimSpace(doc.Slice(lead.Range))
	bare := strings.TrimRight(text, "*_")
	return strings.HasSuffix(bare, ":") || strings.HasSuffix(bare, "：") || bare != text
}
