package paths

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/refs/prose"
	"github.com/agentpack/agentpack/internal/source"
)

// node is a line of a directory tree.
type node struct {
	Reference
	column   int
	children []*node
}

// drawing reads a fence as a directory tree and returns its top level. Outside a
// map it must have branch lines; in one, indentation is enough. A right-hand
// corner belongs to a diagram of boxes, whose columns are not levels.
func (d *Document) drawing(block *markdown.Block) []*node {
	text := d.Slice(block.Range)
	branches := strings.ContainsAny(text, "├└┣┗") || strings.Contains(text, "|--") || strings.Contains(text, "+--")
	if strings.ContainsAny(text, "┐┘╮╯") || !branches && (!within(d.Maps, block.Range.Start) || !hasWord(" text txt plain plaintext tree", block.Lang)) {
		return nil
	}
	open := []*node{{column: -1}}
	for _, line := range block.Lines {
		n := d.drawnLine(line)
		if n == nil {
			continue
		}
		for open[len(open)-1].column >= n.column {
			open = open[:len(open)-1]
		}
		parent := open[len(open)-1]
		parent.children, open = append(parent.children, n), append(open, n)
	}
	return open[0].children
}

func (d *Document) drawnLine(line source.Range) *node {
	text := d.Slice(line)
	rest := strings.TrimLeftFunc(text, func(r rune) bool {
		return strings.ContainsRune(" \t|`+-\\", r) || r >= utf8.RuneSelf && !isAlphanumeric(r)
	})
	name := cutAny(rest, " \t\u00a0\u3000#,（：，←—")
	if name == "" || strings.HasPrefix(name, "//") {
		return nil
	}
	// An icon before some names must not make them look deeper than the others.
	indent := strings.TrimRightFunc(text[:len(text)-len(rest)], func(r rune) bool { return r > '╿' })
	if icon := strings.IndexFunc(indent, func(r rune) bool { return r > '╿' && r != '\u3000' }); icon >= 0 {
		indent = indent[:icon]
	}
	return &node{Reference: d.reference(Drawn, name, line.End-len(rest)), column: utf8.RuneCountInString(indent)}
}

func (c *checker) drawnSuspects() []Dead {
	var found []Dead
	for i := range c.doc.Blocks {
		if block := &c.doc.Blocks[i]; block.Kind == markdown.Code && !within(c.doc.Skip, block.Range.Start) {
			c.drawnFiles = 0
			if dead := c.judgeDrawing(block); !c.isSketch(dead) {
				found = append(found, dead...)
			}
		}
	}
	return found
}

// isSketch reports whether a tree has real folders but mostly absent files, as a
// style guide's has. A few absent files show nothing of the kind.
func (c *checker) isSketch(dead []Dead) bool {
	absent := 0
	for _, d := range dead {
		if !d.isFolder() && !d.InOwnMap {
			absent++
		}
	}
	return absent > max(c.drawnFiles, 4)
}

// judgeDrawing finds the folder that a tree depicts, and reports what is missing
// from it. A tree that fits no folder is a proposal or another project's.
func (c *checker) judgeDrawing(block *markdown.Block) []Dead {
	top := c.doc.drawing(block)
	if len(top) == 0 || prose.StanceOf(c.doc.Document, source.Range{Start: block.Range.Start, End: block.Range.Start}) != prose.Asserted {
		return nil
	}
	named, _ := c.namedFolders(top[0].Reference)
	bases := slices.Concat(c.bases, named)
	if !slices.ContainsFunc(top, func(n *node) bool { return len(n.children) > 0 }) {
		return c.judgeLevel(top, bases)
	}
	var dead []Dead
	for _, root := range top {
		dead = append(dead, c.judgeLevel(root.children, c.foldersFor(root, bases, len(top) == 1))...)
	}
	// Several roots are themselves a level, whose missing folders count too.
	if base := c.bestFit(top, bases); base != "" && len(top) > 1 {
		return c.missingFrom(base, top)
	}
	return dead
}

// foldersFor returns the folders that the first line of a tree may stand for. A
// lone one that names none is the repository's own name, or ".".
func (c *checker) foldersFor(root *node, bases []string, lone bool) []string {
	name := path.Clean(strings.TrimPrefix(root.Path, "/"))
	if strings.ContainsAny(name, "<{[*$~") {
		return nil
	}
	var folders []string
	for _, base := range bases {
		if folder := path.Join(base, name); c.isDir(folder) {
			folders = append(folders, folder)
		}
	}
	for folder := range c.index().endingIn(name) {
		if len(folders) < maxAnchors && c.isDir(folder) {
			folders = appendNew(folders, folder)
		}
	}
	if lone && !prose.IsStandIn(name) {
		folders = append(folders, c.homes...)
	}
	return folders
}

func (c *checker) judgeLevel(level []*node, folders []string) []Dead {
	if folder := c.bestFit(level, folders); folder != "" {
		return c.missingFrom(folder, level)
	}
	return nil
}

// bestFit returns the folder that has the most of a level's names, if that is at
// least half of them and, outside a map, at least two.
func (c *checker) bestFit(level []*node, folders []string) string {
	best, most := "", (len(level)-1)/2
	if len(level) > 0 && !level[0].InMap {
		most = max(most, 1)
	}
	for _, folder := range folders {
		count := 0
		for _, n := range level {
			if c.project.Kind(path.Join(folder, n.Path)) != project.Missing {
				count++
			}
		}
		if count > most {
			best, most = folder, count
		}
	}
	return best
}

// missingFrom reports a missing folder once, and not each name under it.
func (c *checker) missingFrom(folder string, level []*node) []Dead {
	var dead []Dead
	for _, n := range level {
		name, ok := pathIn(n.Path)
		tail := path.Clean(strings.TrimPrefix(n.Path, "/"))
		suspect := Dead{Reference: n.Reference, Doc: c.doc, bases: []string{folder}, tail: tail}
		switch place := path.Join(folder, tail); {
		case c.isDir(place):
			dead = append(dead, c.missingFrom(place, n.children)...)
		case !ok || name != n.Path || !strings.HasSuffix(name, "/") && (name[0] != '/' || len(n.children) == 0) && !isFileName(path.Base(name)) || extension(path.Dir(tail)) != "":
		case c.resolves(suspect.bases, tail):
			c.drawnFiles++
		case c.isMadeUp(suspect) || c.isBelow(folder, tail, suspect.isFolder()):
		case strings.Contains(tail, "/") && c.resolves(c.bases, tail): // the line gives its path in full
		case prose.StanceOf(c.doc.Document, n.Range) == prose.Asserted:
			dead = append(dead, suspect)
		}
	}
	return dead
}

// isBelow allows for a drawing that leaves levels out, or shows a file by the
// name that its template will give it.
func (c *checker) isBelow(folder, tail string, isFolder bool) bool {
	for listed := range c.index().matching(tail, func(listed string) bool { return isNamed(listed, path.Base(tail), isFolder) }) {
		dir := path.Dir(listed)
		if dir == path.Join(folder, path.Dir(tail)) && listed != path.Join(folder, tail) ||
			folder != "." && strings.HasPrefix(dir, folder+"/") && endsIn(listed, tail) {
			return true
		}
	}
	return false
}
