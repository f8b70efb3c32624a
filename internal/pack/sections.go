package pack

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// Part is a section as a document has it.
type Part struct {
	Section Section
	Heading markdown.Heading
	Body    source.Range // Heading.Body, cut at a deeper heading that opens another section
	Exact   bool         // headed with agentpack's own title, not an alias
	// Inline is the text after the name in a heading such as "Blockers: none".
	Inline string
}

// Outline is the known sections of one document.
type Outline struct {
	Doc   *markdown.Document
	Parts []Part // in source order; a section may come more than once
}

// ReadAgents finds the sections of an instruction file.
func ReadAgents(doc *markdown.Document) Outline {
	return markdown.Derive(doc, func(doc *markdown.Document) Outline { return readOutline(doc, false) })
}

// CardSectionNamed finds the section of STATE.md that a user means by name.
func CardSectionNamed(name string) (Section, bool) { return SectionNamed(name, true) }

// SectionNamed finds the section, of STATE.md or else of AGENTS.md, that has this title.
func SectionNamed(name string, card bool) (Section, bool) {
	part, ok := matchHeading(name, card)
	return part.Section, ok
}

func readOutline(doc *markdown.Document, card bool) Outline {
	outline := Outline{Doc: doc}
	var open []int // the parts whose bodies hold the present heading
	var past []source.Range
	if card {
		past = pastSections(doc)
	}
	for _, heading := range doc.Headings {
		start := doc.Blocks[heading.Block].Range.Start
		if within(past, start) {
			for _, i := range open {
				outline.Parts[i].Body.End = min(outline.Parts[i].Body.End, start)
			}
			open = nil
			continue
		}
		part, ok := matchHeading(heading.Text, card)
		if !ok || card && doc.InGenerated(start) {
			continue
		}
		open = slices.DeleteFunc(open, func(i int) bool { return !outline.Parts[i].Body.Contains(start) })
		if card && !part.Exact && len(open) > 0 {
			continue // a "Done" under "Next steps" is part of the next steps
		}
		for _, i := range open {
			if part.Exact && part.Section != Testing && part.Section != outline.Parts[i].Section {
				outline.Parts[i].Body.End = start
			}
		}
		part.Heading, part.Body = heading, heading.Body
		open = append(open, len(outline.Parts))
		outline.Parts = append(outline.Parts, part)
	}
	return outline
}

// matchHeading tries the whole text, then what stands before a colon, a dash or a comma,
// then each side of a slash.
func matchHeading(text string, card bool) (Part, bool) {
	if part, ok := matchName(text, card); ok {
		return part, true
	}
	for _, separator := range []string{":", "：", " — ", " – ", " - ", "——"} {
		if name, rest, cut := strings.Cut(text, separator); cut {
			if part, ok := matchName(name, card); ok {
				part.Inline = strings.TrimSpace(rest)
				return part, true
			}
		}
	}
	// "Next steps, in order". An alias will not do, as "Done, but not tested" is something else.
	if comma := strings.IndexAny(text, ",，"); comma > 0 && card {
		if part, ok := matchName(text[:comma], card); ok && part.Exact {
			return Part{Section: part.Section}, true
		}
	}
	names := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("/／|｜", r) })
	if len(names) == 2 {
		for _, name := range names {
			if part, ok := matchName(name, card); ok {
				return part, true
			}
		}
	}
	return Part{}, false
}

func matchName(name string, card bool) (Part, bool) {
	candidates := keys(name)
	var found []Part
	for _, candidate := range candidates {
		for _, meaning := range sectionIndex()[candidate] {
			if section := Section(meaning.index); section.InCard() == card {
				found = append(found, Part{Section: section, Exact: meaning.exact})
			}
		}
	}
	if len(found) == 0 {
		return Part{}, false
	}
	// "Docker 常用命令" names one half only, so it is at best an alias.
	found[0].Exact = found[0].Exact && (len(found) > 1 || sectionIndex()[candidates[0]] != nil)
	return found[0], true
}

// All returns each part that is this section.
func (o Outline) All(section Section) (parts []Part) {
	for _, part := range o.Parts {
		if part.Section == section {
			parts = append(parts, part)
		}
	}
	return parts
}

// Find returns the best part for a section: under its own title if there is
// one, and with content if there is any.
func (o Outline) Find(section Section) (best Part, found bool) {
	bestRank := 0
	for _, part := range o.All(section) {
		rank := 1
		if o.HasContent(part) {
			rank += 2
		}
		if part.Exact {
			rank++
		}
		if rank > bestRank {
			best, bestRank = part, rank
		}
	}
	return best, bestRank > 0
}

// At returns the innermost part whose body holds offset.
func (o Outline) At(offset int) (Part, bool) {
	for _, part := range slices.Backward(o.Parts) {
		if part.Body.Contains(offset) {
			return part, true
		}
	}
	return Part{}, false
}

// Missing returns those of the sections that are absent or empty.
func (o Outline) Missing(sections []Section) []Section {
	return slices.DeleteFunc(slices.Clone(sections), func(section Section) bool {
		part, ok := o.Find(section)
		return ok && o.HasContent(part)
	})
}

// HasContent reports whether a part says anything. Comments, rules, subheadings
// and empty list items do not.
func (o Outline) HasContent(part Part) bool {
	return part.Inline != "" || slices.ContainsFunc(o.Doc.BlocksIn(part.Body), func(block markdown.Block) bool {
		switch block.Kind {
		case markdown.HeadingLine, markdown.ThematicBreak, markdown.LinkDefinition:
			return false
		}
		return slices.ContainsFunc(block.Lines, func(line source.Range) bool {
			line = o.Doc.Trim(line)
			return line.Len() > 0 && !o.Doc.IsComment(line)
		})
	})
}

// Text is a part's body as written, without comments, with LF line endings.
func (o Outline) Text(part Part) string {
	var edits []source.Edit
	for _, comment := range o.Doc.Comments {
		if part.Body.Contains(comment.Start) {
			inBody := source.Range{Start: comment.Start - part.Body.Start, End: comment.End - part.Body.Start}
			edits = append(edits, source.Edit{Range: inBody})
		}
	}
	body := strings.ReplaceAll(source.Apply(o.Doc.Slice(part.Body), edits), "\r\n", "\n")
	return strings.TrimSpace(part.Inline + "\n" + body)
}

// Fields reads the labelled values of a part.
// In a card, those that another tool generates are not the card's own.
func (o Outline) Fields(part Part) Values {
	return slices.DeleteFunc(readValues(o.Doc, part.Body, part.Section.Fields()), func(v Value) bool {
		return part.Section.InCard() && o.Doc.InGenerated(v.Label.Start)
	})
}
