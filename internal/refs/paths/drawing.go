package paths

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
)

// level is a line of a directory tree that later lines may be nested under.
type level struct {
	column int
	path   string // with the lines that it is nested under
}

// fenceWords returns the references of a fence. In a directory tree, each line's
// first word is in the folder above it, and the rest is a comment.
func (d *Document) fenceWords(block *markdown.Block) []Reference {
	var found []Reference
	isTree, open := d.isTree(block), []level{{column: -1}}
	if !isTree && !shell.MayHoldShell(*block) {
		return nil // a sample of a program or of settings
	}
	for _, line := range block.Lines {
		if name, start, column := d.drawnName(line); isTree && name != "" {
			for open[len(open)-1].column >= column {
				open = open[:len(open)-1]
			}
			under := open[len(open)-1].path
			open = append(open, level{column, path.Join(under, strings.TrimPrefix(name, "/"))})
			if whole, ok := pathIn(name); ok && whole == name {
				found = append(found, d.reference(Drawn, name, start, true))
				found[len(found)-1].Under = under
			}
			line.Start = start + len(name)
		}
		found = append(found, d.codeWords(line)...)
	}
	// The one line at the top of a tree may be the repository's own name, and so is no entry.
	isTop := func(ref Reference) bool { return ref.Form == Drawn && ref.Under == "" }
	if len(found) > 1 && isTop(found[0]) && !slices.ContainsFunc(found[1:], isTop) {
		found[0].Form = Code
	}
	return found
}

// isTree reports whether a fence has branch lines. In a map, indentation is enough.
// A right-hand corner belongs to a diagram of boxes, whose columns are not levels.
func (d *Document) isTree(block *markdown.Block) bool {
	text := d.Slice(block.Range)
	hasBranches := strings.ContainsAny(text, "├└") || strings.Contains(text, "|--")
	isIndented := within(d.Maps, block.Range.Start) && slices.Contains([]string{"", "text", "txt", "tree"}, block.Lang)
	return (hasBranches || isIndented) && !strings.ContainsAny(text, "┐┘")
}

// drawnName returns the first word after a line's branches, its offset and its depth.
func (d *Document) drawnName(line source.Range) (name string, start, column int) {
	text := d.Slice(line)
	rest := strings.TrimLeftFunc(text, func(r rune) bool {
		return strings.ContainsRune(" \t|`+-\\", r) || r >= utf8.RuneSelf && !isAlphanumeric(r)
	})
	// An icon before some names must not make them look deeper than the others.
	indent := text[:len(text)-len(rest)]
	if icon := strings.IndexFunc(indent, func(r rune) bool { return r > '╿' }); icon >= 0 {
		indent = indent[:icon]
	}
	return cutAny(rest, " \t\u00a0\u3000#,（：，←—"), line.End - len(rest), utf8.RuneCountInString(indent)
}

// isDrawnUnder reports whether a line of a tree is inside a dead folder of that tree, which is reported alone.
func (d *Dead) isDrawnUnder(folder Dead) bool {
	isSameTree := folder.Form == Drawn && d.Doc.BlockAt(d.Range.Start) == d.Doc.BlockAt(folder.Range.Start)
	return isSameTree && strings.HasPrefix(d.Under+"/", path.Join(folder.Under, folder.tail)+"/")
}
