package pack

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
)

// Statement is what one block of an entry says. Its status is no part of that.
type Statement struct {
	Text string // for a person to read
	// Says is equal for two blocks that differ only in formatting: wrapping, list
	// markers, emphasis, escapes and line endings. Code stays exact.
	Says string
	// Under is the subheading and the line that introduce the block. The same words
	// mean something else under "Chosen" than under "Rejected".
	Under string
}

// Statements returns what the entry says, block by block, with the heading first.
func (e *Entry) Statements() []Statement {
	var all []Statement
	var subheading, leadIn string
	items := map[int]string{}
	statuses := slices.DeleteFunc(slices.Clone(e.Fields), func(field Value) bool { return field.Field != Status })
	for _, block := range e.Doc.BlocksIn(e.Range) {
		text := e.withoutStatus(block, statuses)
		statement := Statement{Text: text, Says: text, Under: subheading}
		if block.Kind != markdown.Code {
			statement.Says = Squeeze(text)
		}
		if statement.Says == "" {
			continue
		}
		// The opening words are enough, and let the line that has them grow.
		opening := statement.Says[:min(len(statement.Says), shortLabel)]
		switch {
		case block.Kind == markdown.HeadingLine && !block.Range.Contains(e.Head.Start):
			statement.Under, subheading, leadIn = "", statement.Says, ""
		case block.Item != markdown.None:
			statement.Under += "\n" + leadIn + "\n" + items[e.Doc.Items[block.Item].Parent]
			items[block.Item] = opening
		case block.Kind == markdown.Paragraph && strings.HasSuffix(statement.Says, ":"):
			leadIn = opening
		default:
			leadIn = ""
		}
		all = append(all, statement)
	}
	return all
}

// withoutStatus returns a block's text without what is free to change.
func (e *Entry) withoutStatus(block markdown.Block, statuses Values) string {
	text := e.Doc.ComparableText(block)
	switch {
	case block.Kind == markdown.Code:
		return text
	case block.Kind == markdown.ThematicBreak,
		block.Kind == markdown.HTML && isDirective(text),
		e.Kind == Note && e.Range == block.Range && isUpdateStamp(text),
		slices.ContainsFunc(statuses, func(field Value) bool { return fillsWithStatus(field, block) }):
		return ""
	case block.Kind == markdown.TableRow:
		return e.withoutStatusColumn(text, e.Doc.Blocks[block.Header])
	case block.Kind == markdown.HeadingLine && block.Range.Contains(e.Head.Start):
		if e.isStruck {
			text = strings.Replace(text, "~~", "", 2)
		}
		if e.Kind == Keyed || e.statusInHead != "" {
			text, _ = cutStatus(text)
		}
	case block.Kind == markdown.Paragraph:
		text = withoutStatusLine(text)
	}
	return text
}

// isDirective spots a comment that is meant for a linter or a formatter.
func isDirective(html string) bool {
	words, isComment := strings.CutPrefix(strings.TrimSpace(html), "<!--")
	tool, _, _ := strings.Cut(strings.TrimSpace(words), "-")
	return isComment && slices.Contains([]string{"agentpack", "markdownlint", "prettier"}, tool)
}

// isUpdateStamp spots a footer's "Last updated: …".
func isUpdateStamp(text string) bool {
	opening := strings.TrimPrefix(letters(text), "last")
	return len(text) < longestLabel && hasAnyPrefix(opening, "updated", "最后更新")
}

// fillsWithStatus reports whether a status field leaves nothing else in
// the block: a "Status" heading, what stands below it, or a row "| Status | Accepted |".
func fillsWithStatus(field Value, block markdown.Block) bool {
	if field.Shared {
		return false
	}
	isBelowLabel := field.Label.Start < block.Range.Start && field.Range.Overlaps(block.Range)
	return isBelowLabel || block.Kind != markdown.Paragraph && block.Range.Contains(field.Label.Start)
}

func (e *Entry) withoutStatusColumn(row string, header markdown.Block) string {
	cells := strings.Split(row+" ", " | ") // the space stands for an empty last cell
	if len(cells) != len(header.Cells) {
		return row
	}
	var kept []string
	for i, cell := range header.Cells {
		if !labelIs(e.Doc.Slice(cell), Status) {
			kept = append(kept, cells[i])
		}
	}
	return strings.TrimSpace(strings.Join(kept, " | "))
}

// withoutStatusLine drops a status line, and the lines that it wraps onto, from a paragraph.
func withoutStatusLine(text string) string {
	var kept []string
	dropping := false
	for line := range strings.SplitSeq(text, "\n") {
		label, labelled := cutLabel(line)
		// Below the first line, only its capital tells "Superseded by" from a wrapped sentence.
		supersededBy := len(kept) == 0 && saysSupersededBy(line) || strings.HasPrefix(line, "Superseded by")
		switch {
		case supersededBy || labelled && labelIs(label, Status):
			dropping = true
		case labelled && len(label) < shortLabel:
			dropping = false
		}
		if !dropping {
			line, _ = cutStatusAfterDate(line)
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}
