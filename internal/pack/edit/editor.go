package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/source"
)

// editor changes a card in small steps and reads it again after each, so that no
// step need reason about another's offsets. A card parses in well under a millisecond.
type editor struct {
	*pack.Card
	language pack.Language
	err      error // the first text that could not be parsed; later steps do nothing

	requested bool     // the present step replaces people's text, not the tool's facts
	replaced  []string // the lines that such steps touched, as they were
}

// onRequest runs a step that a person asked for, and notes what it replaces.
func (e *editor) onRequest(step func()) {
	e.requested = true
	step()
	e.requested = false
}

// LinesNotIn returns, trimmed, those of the lines that say something and that none of the texts has.
func LinesNotIn(lines []string, texts ...string) []string {
	held := map[string]bool{}
	for _, text := range texts {
		for line := range strings.Lines(strings.TrimPrefix(text, source.BOM)) {
			held[strings.TrimSpace(line)] = true
		}
	}
	var missing []string
	for _, line := range lines {
		line = strings.TrimSpace(line)
		if !held[line] && !pack.SaysNothing(line) && !pack.IsPointer(line) && !pack.IsUnfilledField(line) {
			missing = append(missing, line)
		}
	}
	return missing
}

func (e *editor) apply(edits ...source.Edit) {
	for i, edit := range edits {
		edits[i].Text = e.Doc.WithNewlines(edit.Text)
		if block, ok := e.Doc.GeneratedAt(max(edit.End-1, 0)); ok && block.Start < edit.End && edit.Start < block.End {
			e.err = cmp.Or(e.err, fmt.Errorf("%s:%d: another tool generates this text, so it cannot be written to; "+
				"move it to a section of its own, and run the command again",
				e.Doc.Path, e.Doc.LineNumber(block.Start)))
		}
		if e.requested && !pack.SaysNothing(e.Doc.Slice(edit.Range)) {
			whole := source.Range{Start: e.Doc.LineAt(edit.Start).Start, End: e.Doc.LineAt(edit.End - 1).End}
			e.replaced = append(e.replaced, strings.Split(e.Doc.Slice(whole), "\n")...)
		}
	}
	text := source.Apply(e.Doc.Text, edits)
	if e.err != nil || text == e.Doc.Text {
		return
	}
	doc, err := markdown.Parse(source.New(e.Doc.Path, text))
	if e.err = err; err == nil {
		e.Card = pack.ReadCard(doc)
	}
}

func (e *editor) replace(r source.Range, text string) { e.apply(source.Edit{Range: r, Text: text}) }

// endOfText is the end of the last line before offset that is not blank.
func (e *editor) endOfText(offset int) int {
	return e.Doc.LineAt(max(len(strings.TrimRight(e.Doc.Text[:offset], " \t\r\n"))-1, 0)).End
}

// section returns a section, which it first adds in its usual place if the card lacks it.
func (e *editor) section(section pack.Section) pack.Part {
	if part, ok := e.Find(section); ok {
		return part
	}
	level := e.sectionLevel()
	heading := strings.Repeat("#", level) + " " + section.Title(e.language)
	comesAfter := func(p pack.Part) bool { return p.Section > section && p.Heading.Level <= level }
	if i := slices.IndexFunc(e.Parts, comesAfter); i >= 0 {
		e.apply(source.Insert(e.Doc.Blocks[e.Parts[i].Heading.Block].Range.Start, heading+"\n\n"))
	} else {
		e.insertBlock(e.endOfText(e.EndOfPresent()), heading)
	}
	part, ok := e.Find(section)
	if !ok {
		e.err = cmp.Or(e.err, fmt.Errorf("%s: a code fence or a comment is never closed, so the section %q "+
			"cannot be added; close it, and run the command again", e.Doc.Path, section.Title(e.language)))
	}
	return part
}

// sectionLevel is that of the card's outermost sections. A lone one may be a subsection of unrelated text.
func (e *editor) sectionLevel() int {
	const usual = 2
	if len(e.Parts) == 0 {
		return usual
	}
	outermost := slices.MinFunc(e.Parts, func(a, b pack.Part) int { return a.Heading.Level - b.Heading.Level }).Heading
	if len(e.Parts) == 1 && outermost.Parent != markdown.None && e.Doc.Headings[outermost.Parent].Level >= usual {
		return usual
	}
	return outermost.Level
}

// content returns the blocks of a part that say something, but not those that another tool generates.
func (e *editor) content(part pack.Part) []markdown.Block {
	return slices.DeleteFunc(slices.Clone(e.Doc.BlocksIn(part.Body)), func(block markdown.Block) bool {
		return pack.IsInvisible(e.Doc, block) || e.Doc.InGenerated(e.Doc.Trim(block.Range).Start) || e.IsFooter(block)
	})
}

// isVacant reports whether a block only holds the place of real text.
func (e *editor) isVacant(block markdown.Block) bool {
	isText := block.Kind == markdown.Paragraph || block.Kind == markdown.HTML
	if !isText || len(block.Lines) == 0 || e.hasChildren(block) {
		return false
	}
	text := e.Doc.Text[block.Lines[0].Start:block.Range.End]
	return pack.SaysNothing(text) || pack.IsPointer(text)
}

func (e *editor) hasChildren(block markdown.Block) bool {
	return block.Item != markdown.None && e.Doc.Items[block.Item].Range != block.Range
}

// add puts list items at the end of a section's list, or in place of its "None".
func (e *editor) add(section pack.Section, items ...string) {
	if len(items) == 0 {
		return
	}
	part := e.section(section)
	blocks := e.content(part)
	if len(blocks) == 1 && e.isVacant(blocks[0]) {
		e.replace(blocks[0].Range, list(section, items))
		return
	}
	for _, block := range slices.Backward(blocks) {
		if block.Item != markdown.None && !block.Quoted {
			e.addAfter(block, items...)
			return
		}
	}
	end := e.Doc.Blocks[part.Heading.Block].Range.End
	if len(blocks) > 0 {
		end = blocks[len(blocks)-1].Range.End
	}
	e.insertBlock(end, list(section, items))
}

// insertBlock puts text after the line that ends at offset, with a blank line on each side.
func (e *editor) insertBlock(offset int, text string) {
	if next := e.Doc.NextLineStart(offset); next < len(e.Doc.Text) && e.Doc.Trim(e.Doc.LineAt(next)).Len() > 0 {
		text += "\n"
	}
	e.apply(source.Insert(offset, "\n\n"+text))
}

// addAfter continues the list that holds a block, in that list's own style.
func (e *editor) addAfter(block markdown.Block, items ...string) {
	item := e.outermost(block.Item)
	first := e.Doc.Slice(e.Doc.LineAt(item.Start))
	indent := first[:len(first)-len(strings.TrimLeft(first, " "))]
	marker, _, _ := strings.Cut(strings.Join(strings.Fields(first), " "), " ")
	gap := e.gapAround(item)
	var text strings.Builder
	for _, content := range items {
		if n, err := strconv.Atoi(marker[:len(marker)-1]); err == nil {
			marker = strconv.Itoa(n+1) + marker[len(marker)-1:]
		}
		text.WriteString(gap + indent + marker + " " + content)
	}
	e.apply(source.Insert(item.End, text.String()))
}

// gapAround is what sets an item apart from the others of its list: a line end, or a blank line too.
func (e *editor) gapAround(item source.Range) string {
	loose := slices.ContainsFunc(e.Doc.Items, func(other markdown.Item) bool {
		start := min(item.End, other.Range.End)
		between := e.Doc.Text[start:max(item.Start, other.Range.Start, start)]
		return strings.TrimSpace(between) == "" && strings.Count(between, "\n") > 1
	})
	if loose {
		return "\n\n"
	}
	return "\n"
}

func (e *editor) outermost(item int) source.Range {
	for e.Doc.Items[item].Parent != markdown.None {
		item = e.Doc.Items[item].Parent
	}
	return e.Doc.Items[item].Range
}

func list(section pack.Section, items []string) string {
	lines := make([]string, len(items))
	for i, item := range items {
		if lines[i] = "- " + item; section == pack.NextSteps {
			lines[i] = strconv.Itoa(i+1) + ". " + item
		}
	}
	return strings.Join(lines, "\n")
}

// setBody replaces what a section says. Comments, rules and generated text stay.
func (e *editor) setBody(section pack.Section, text string) {
	if blocks := e.content(e.section(section)); len(blocks) > 1 {
		e.remove(blocks[1:])
	}
	part := e.section(section)
	if blocks := e.content(part); len(blocks) > 0 {
		e.replace(source.Range{Start: blocks[0].Range.Start, End: blocks[len(blocks)-1].Range.End}, text)
	} else {
		e.insertBlock(e.Doc.Blocks[part.Heading.Block].Range.End, text)
	}
}

// removal is the edit that takes out whole lines, and the blank line above them
// if another follows.
func (e *editor) removal(lines source.Range) source.Edit {
	r := source.Range{Start: lines.Start, End: e.Doc.NextLineStart(lines.End)}
	if above := e.Doc.LineAt(lines.Start - 1); above.Len() == 0 && e.Doc.LineAt(r.End).Len() == 0 {
		r.Start = above.Start
	}
	return source.Edit{Range: r}
}

func (e *editor) none() string { return e.language.Pick("None.", "无。") }

// remove takes out blocks, given in any order.
func (e *editor) remove(blocks []markdown.Block) {
	slices.SortFunc(blocks, func(a, b markdown.Block) int { return a.Range.Start - b.Range.Start })
	index := func(i int) int { return e.Doc.BlockAt(blocks[i].Range.Start) }
	var edits []source.Edit
	for i := 0; i < len(blocks); i++ {
		run := blocks[i].Range
		// Neighbours go together, with the markers between them, such as a table's rule.
		for ; i+1 < len(blocks) && index(i+1) <= index(i)+1; i++ {
			run.End = blocks[i+1].Range.End
		}
		edits = append(edits, e.removal(run))
	}
	e.apply(edits...)
}
