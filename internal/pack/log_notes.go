package pack

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
)

// cutFooter takes off what closes the file, and so passes from each last entry to the
// next: comments, link definitions, and remarks below a rule. The remarks become Notes.
func (e *Entry) cutFooter() []*Entry {
	blocks := e.Doc.BlocksIn(e.Range)
	kept := len(blocks)
	for i := kept - 1; i > 0 && blocks[i].Kind != markdown.HeadingLine && !e.hasFieldIn(blocks[i]); i-- {
		if blocks[i].Kind == markdown.ThematicBreak || i == kept-1 && IsInvisible(e.Doc, blocks[i]) {
			kept = i
		}
	}
	if e.Kind == Row || kept == len(blocks) {
		return nil
	}
	e.Range.End = blocks[kept-1].Range.End
	var notes []*Entry
	for _, block := range blocks[kept:] {
		if !IsInvisible(e.Doc, block) {
			notes = append(notes, newNote(e.Doc, block))
		}
	}
	return notes
}

func (e *Entry) hasFieldIn(block markdown.Block) bool {
	return slices.ContainsFunc(e.Fields, func(field Value) bool { return block.Range.Contains(field.Label.Start) })
}

// IsInvisible reports whether a block shows no words when it is rendered.
func IsInvisible(doc *markdown.Document, block markdown.Block) bool {
	isComment := block.Kind == markdown.HTML && doc.IsComment(doc.Trim(block.Range))
	return isComment || block.Kind == markdown.LinkDefinition || block.Kind == markdown.ThematicBreak
}

// markGroupsAndIndexes turns into Notes the headings that only group other
// entries, and the rows that only point at an entry of the same file.
func (l *Log) markGroupsAndIndexes() {
	ids := map[string]bool{}
	for i, entry := range l.Entries {
		if entry.Kind == Keyed {
			ids[entry.ID()] = true
		}
		if entry.Kind != Note && entry.MayGrow() && i+1 < len(l.Entries) && entry.onlyIntroduces(l.Entries[i+1]) {
			entry.Kind = Note
		}
	}
	for _, entry := range l.Entries {
		if entry.Kind == Row && ids[entry.ID()] {
			entry.Kind = Note
		}
	}
}

// onlyIntroduces reports whether e's heading stands over next, with no decision of its own.
func (e *Entry) onlyIntroduces(next *Entry) bool {
	isRemark := next.Kind == Note && next.firstBlock().Kind != markdown.TableRow
	if isRemark || !e.Heading().Body.Contains(next.Range.Start) {
		return false
	}
	body := e.body()
	// What `decide` appends stands under a level 1 heading by chance.
	mayHaveIntro := e.Heading().Level > 1 && len(e.Fields) == 0
	isListed := func(block markdown.Block) bool { return block.Item != markdown.None }
	return len(body) == 0 || mayHaveIntro && !slices.ContainsFunc(body, isListed)
}

// markStrayParts turns into Notes the topics that are parts of the decision above
// them, though their headings are no deeper. The first is named as a part is.
func (l *Log) markStrayParts() {
	opensParts := strings.Fields("context background problem problemstatement decision 背景 问题 决定")
	followsKeyed, inParts, partLevel := false, false, 0
	for _, entry := range l.Entries {
		switch {
		case entry.Kind == Note || entry.Kind == Row: // they may stand between the parts
		case entry.Kind != Topic || inParts && entry.Heading().Level < partLevel:
			followsKeyed, inParts = entry.Kind == Keyed, false
		case inParts:
			entry.Kind = Note
		case followsKeyed && slices.Contains(opensParts, key(entry.Title)):
			entry.Kind, inParts, partLevel = Note, true, entry.Heading().Level
		default:
			followsKeyed = false
		}
	}
}
