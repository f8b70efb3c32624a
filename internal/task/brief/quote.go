package brief

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/source"
)

// mostBlocks is more list items than fit a brief, however short they are.
const mostBlocks = MaxBytes / len("- a\n")

// sectionLines quotes a section for the brief: a line for each paragraph, item or
// line of code, without comments and without what says only "None". Subheadings
// become bold, so that they cannot pose as the brief's own.
func sectionLines(outline pack.Outline, part pack.Part, without ...pack.Value) []string {
	doc := outline.Doc
	if blocks := doc.BlocksIn(part.Body); len(blocks) > mostBlocks {
		part.Body.End = blocks[mostBlocks].Range.Start
	}
	var lines []string
	if part.Inline != "" && !pack.IsNone(part.Inline) {
		lines = append(lines, part.Inline)
	}
	fields := outline.Fields(part)
	for _, value := range fields {
		if !value.Shared && (isVacant(doc, value.Range) || value.Field == pack.Progress) {
			without = append(without, value)
		}
	}
	for _, block := range doc.BlocksIn(part.Body) {
		isLeftOut := slices.ContainsFunc(without, func(v pack.Value) bool {
			sharesBlock := func(other pack.Value) bool { return other != v && block.Range.Contains(other.Label.Start) }
			whole := source.Range{Start: v.Label.Start, End: v.Range.End}
			return block.Range.Overlaps(whole) && !slices.ContainsFunc(fields, sharesBlock)
		})
		if !isLeftOut && len(block.Lines)+len(block.Cells) > 0 {
			lines = append(lines, blockLines(doc, block)...)
		}
	}
	return lines
}

func blockLines(doc *markdown.Document, block markdown.Block) []string {
	switch block.Kind {
	case markdown.ThematicBreak, markdown.LinkDefinition:
		return nil
	case markdown.HeadingLine:
		return []string{"**" + doc.PlainText(block) + "**"}
	case markdown.Code:
		var lines []string
		for _, line := range block.Lines {
			lines = append(lines, "    "+doc.Slice(line))
		}
		return lines
	case markdown.TableRow:
		return []string{doc.Slice(block.Range)}
	}
	content := source.Range{Start: block.Lines[0].Start, End: block.Range.End}
	if isVacant(doc, content) {
		return nil
	}
	said := []string{pack.Typed(doc, content)}
	if block.Quoted { // line by line, which leaves out the ">" of each
		said = nil
		for _, line := range block.Lines {
			said = append(said, pack.Typed(doc, line))
		}
	}
	return []string{doc.Text[block.Range.Start:content.Start] + strings.Join(said, " ")}
}

func isSubheading(line string) bool {
	return strings.HasPrefix(line, "**") && strings.HasSuffix(line, "**")
}

func isVacant(doc *markdown.Document, r source.Range) bool {
	text := pack.Typed(doc, r)
	return pack.SaysNothing(text) || pack.IsPointer(text)
}

// mentions reports whether text holds name as a whole word or path.
func mentions(text, name string) bool {
	joins := func(c byte) bool { return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }
	for from := 0; name != ""; from++ {
		i := strings.Index(text[from:], name)
		if i < 0 {
			break
		}
		from += i
		end := from + len(name)
		before := strings.TrimRight(text[:from], ".-") // config.js is not vite.config.js
		startsWord, endsWord := before == "" || !joins(before[len(before)-1]), end == len(text) || !joins(text[end])
		if startsWord && endsWord {
			return true
		}
	}
	return false
}

// lines quotes a section of the card.
func (r *Report) lines(section pack.Section, without ...pack.Value) []string {
	var lines []string
	for _, part := range r.card.All(section) {
		lines = append(lines, sectionLines(r.card.Outline, part, without...)...)
	}
	if len(lines) == 0 { // a card in another layout may have a line such as "Blockers: the key has expired"
		for _, item := range r.card.Items(section) {
			lines = append(lines, "- "+item)
		}
	}
	return lines
}

// gist is the text of a quoted line, without its list marker.
func gist(line string) string {
	line = strings.TrimSpace(line)
	marker, rest, ok := strings.Cut(line, " ")
	if ok && slices.Contains([]string{".", ")", "-", "*", "+"}, strings.TrimLeft(marker, "0123456789")) {
		line = strings.TrimSpace(rest)
	}
	return strings.TrimPrefix(line, "[ ] ")
}
