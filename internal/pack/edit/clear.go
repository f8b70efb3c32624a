package edit

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/source"
)

// lastingSections are true of the project, so they outlive a task.
func lastingSections() []pack.Section {
	return []pack.Section{pack.LastTest, pack.NeedsHuman, pack.VerifiedFacts}
}

// clearTask takes out all that belongs to the card's task. The lasting sections,
// unknown sections and comments stay, and so do the required headings.
func (e *editor) clearTask() {
	var blocks []markdown.Block
	var headings []source.Edit
	for _, part := range e.Parts {
		if part.Inline != "" && !slices.Contains(lastingSections(), part.Section) { // as in "## Goal: ship it"
			headings = append(headings, source.Edit{Range: part.Heading.Range, Text: part.Section.Title(e.language)})
		}
	}
	e.apply(headings...)
	for _, part := range e.Parts {
		if slices.Contains(lastingSections(), part.Section) {
			continue
		}
		// A pointer to the card's other text stays, since that text does. The facts are renewed where they stand.
		blocks = append(blocks, slices.DeleteFunc(e.content(part), func(block markdown.Block) bool {
			return pack.IsPointer(e.Doc.PlainText(block)) || part.Section == pack.Workspace && e.isFact(part, block)
		})...)
		if !slices.Contains(pack.RequiredCardSections(), part.Section) && !e.holdsGenerated(part) {
			blocks = append(blocks, e.Doc.Blocks[part.Heading.Block])
		}
	}
	e.remove(blocks)
	if e.Goal() != "" { // it stands in a section that stays, and must not pass for the new task's
		e.setProse(pack.Doing, e.none())
	}
}

// isFact reports whether a block of Workspace is one line under a label that the tool writes.
func (e *editor) isFact(workspace pack.Part, block markdown.Block) bool {
	isOwn := func(v pack.Value) bool { return v.Exact && block.Range.Contains(v.Label.Start) }
	return len(block.Lines) == 1 && slices.ContainsFunc(e.Fields(workspace), isOwn)
}

func (e *editor) holdsGenerated(part pack.Part) bool {
	return slices.ContainsFunc(e.Doc.BlocksIn(part.Body), func(block markdown.Block) bool {
		return e.Doc.InGenerated(block.Range.Start)
	})
}

// Lasting returns the first text of a new card in the folder dir: the sections
// of an earlier card that outlive a task, with their links made to work from there.
func Lasting(earlier *pack.Card, dir string) string {
	var text strings.Builder
	for _, section := range lastingSections() {
		if part, ok := earlier.Find(section); ok && earlier.HasContent(part) {
			body := strings.Trim(relinked(earlier.Doc, part.Body, dir), "\r\n")
			text.WriteString("## " + section.Title(earlier.Language) + "\n\n")
			text.WriteString(strings.TrimLeft(part.Inline+"\n\n"+body, "\n") + "\n\n")
		}
	}
	return strings.TrimSuffix(strings.ReplaceAll(text.String(), "\r\n", "\n"), "\n")
}

// Moved returns a whole card as it must read in the folder dir.
func Moved(card *pack.Card, dir string) string {
	return relinked(card.Doc, source.Range{End: len(card.Doc.Text)}, dir)
}

// relinked returns a part of a document as it must read in dir, which is the
// document's own folder or one directly below it.
func relinked(doc *markdown.Document, body source.Range, dir string) string {
	var edits []source.Edit
	for _, link := range doc.Links {
		isRelative := link.Dest != "" && !strings.ContainsAny(link.Dest[:1], "#/") && !strings.Contains(link.Dest, ":")
		if isRelative && body.Contains(link.DestRange.Start) && path.Dir(doc.Path) != dir {
			edits = append(edits, source.Insert(link.DestRange.Start-body.Start, "../"))
		}
	}
	return source.Apply(doc.Slice(body), edits)
}
