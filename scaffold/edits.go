package scaffold

import (
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// AddSections returns the insertions that give a document, AGENTS.md or
// STATE.md, what init would write for each of the sections. An empty section is
// filled where it stands, and an absent one goes at the end.
func AddSections(
	p *project.Project, language pack.Language, outline pack.Outline, sections []pack.Section,
) []source.Edit {
	var additions []addition
	for _, section := range sections {
		additions = append(additions, writer{p, language}.section(outline, section))
	}
	return insertions(outline.Doc.File, additions)
}

// addition is whole blocks of Markdown to put in at the start of a line, or at
// the end of the file.
type addition struct {
	name   string // for the report
	offset int
	text   string // with LF and no final newline
}

func (w writer) section(outline pack.Outline, section pack.Section) addition {
	title := section.Title(w.language)
	if part, ok := outline.Find(section); ok {
		return w.outsideGenerated(outline.Doc, section, addition{title, part.Body.Start, w.body(outline, section)})
	}
	return w.asSection(outline.Doc, section, addition{name: title, text: w.body(outline, section)})
}

// outsideGenerated moves an addition that another tool would write over to a section of its own.
func (w writer) outsideGenerated(doc *markdown.Document, section pack.Section, added addition) addition {
	if block, found := doc.GeneratedAt(added.offset); found && added.offset > block.Start {
		return w.asSection(doc, section, added)
	}
	return added
}

// asSection puts an addition at the end of the file, under the section's heading.
func (w writer) asSection(doc *markdown.Document, section pack.Section, added addition) addition {
	return addition{added.name, len(doc.Text), sectionMarker(doc) + " " + section.Title(w.language) + "\n\n" + added.text}
}

// sectionMarker is "##", unless the document heads its own sections with "#".
func sectionMarker(doc *markdown.Document) string {
	for i, heading := range doc.Headings {
		if i > 0 && heading.Level == 1 {
			return "#"
		}
	}
	return "##"
}

// insertions sets the additions off with one blank line on each side, in the
// file's own line ending. Those at the end of the file keep their order, but
// one that fills the last section comes first.
func insertions(file *source.File, additions []addition) []source.Edit {
	var offsets []int
	texts := map[int]string{}
	for _, added := range additions {
		earlier, seen := texts[added.offset]
		if !seen {
			offsets = append(offsets, added.offset)
		}
		if strings.HasPrefix(earlier, "#") && !strings.HasPrefix(added.text, "#") {
			texts[added.offset] = paragraphs(added.text, earlier)
		} else {
			texts[added.offset] = paragraphs(earlier, added.text)
		}
	}
	var edits []source.Edit
	for _, offset := range offsets {
		text := gapBefore(file, offset) + texts[offset] + "\n"
		joinsList := strings.HasPrefix(texts[offset], "- ") && strings.HasPrefix(file.Text[offset:], "- ")
		if offset < len(file.Text) && file.Trim(file.LineAt(offset)).Len() > 0 && !joinsList {
			text += "\n"
		}
		edits = append(edits, source.Insert(offset, file.WithNewlines(text)))
	}
	return edits
}

func gapBefore(file *source.File, offset int) string {
	switch {
	case offset == file.Start():
		return ""
	case file.Text[offset-1] != '\n':
		return "\n\n"
	case file.Trim(file.LineAt(offset-1)).Len() > 0:
		return "\n"
	}
	return ""
}

func withAdditions(file *source.File, additions ...addition) string {
	return source.Apply(file.Text, insertions(file, additions))
}
