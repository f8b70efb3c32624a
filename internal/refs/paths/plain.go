package paths

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/refs/prose"
)

// judgeShapes marks the suspects that are dead on the face of it. It asks nothing
// of history, so every clone agrees.
func (c *checker) judgeShapes() {
	excused, samples := map[string]bool{}, map[string]bool{}
	for _, d := range c.suspects {
		start := c.plainStart(d)
		if place := path.Join(start, d.tail); start == "" || c.isIgnored(place) || c.isMadeUp(d, place) {
			continue
		}
		stance := d.stance()
		if stance == prose.Planned || stance == prose.Conditional || stance == prose.Foreign {
			excused[d.tail] = true
		}
		if stance == prose.Example && d.Form == Link {
			samples[d.tail] = true
		}
		// A link that is denied or past still cannot be followed.
		d.Plain = stance == prose.Asserted || d.Form == Link && (stance == prose.Negated || stance == prose.Past)
		d.start = start
	}
	// A path that one sentence creates or makes optional is excused in the others too.
	// So is a link that one of them shows as a sample.
	for _, d := range c.suspects {
		d.Plain = d.Plain && (!excused[d.tail] || d.InMap || d.Form == Link) && !samples[d.tail] && !c.isInDoubt(d)
	}
}

// plainStart returns the folder that a suspect is read from, if its shape leaves no doubt that it is a path.
func (c *checker) plainStart(d *Dead) string {
	if d.Form == Link {
		return c.linkStart(d)
	}
	if d.Form == Code || !d.isFileOrFolder() {
		return ""
	}
	// The pack's own map gives paths in full, or a folder that moved down would go unnoticed.
	if inFull := d.isOwnEntry() && strings.Contains(d.Path, "/"); !inFull && c.isShortForm(d) {
		return ""
	}
	if start := c.startByShape(d); start != "" && !c.isInNamedFolder(d, c.namesAround(d)) {
		return start
	}
	return ""
}

// isFileOrFolder is false for a slug, a package, a route, a branch and a.go/b.go. The
// pack's own map may list `cache` without its slash, but not a member or a product.
func (d *Dead) isFileOrFolder() bool {
	isLowerWord := !strings.ContainsFunc(d.Path, func(r rune) bool { return r == '.' || unicode.IsUpper(r) })
	isListed := d.isOwnEntry() && d.Form == Span && isLowerWord
	return (extension(d.tail) != "" || d.isFolder() || isListed) && extension(path.Dir(d.tail)) == ""
}

func (c *checker) startByShape(d *Dead) string {
	for _, start := range d.starts {
		place := path.Join(start, d.tail)
		isPlaced := d.isWrittenByHand() && (c.isDir(path.Dir(place)) || c.isUnderPlural(start, d.tail))
		if !isOutside(place) && (isPlaced || c.differsInCase(d, place)) {
			return start
		}
	}
	if i := slices.IndexFunc(d.starts, c.isDir); i >= 0 && !path.IsAbs(d.Path) && c.isListedAsOurs(d) {
		return d.starts[i]
	}
	return ""
}

// isWrittenByHand reports whether a reference gives a source file or a folder with its parent.
// Programs make data files as they run, and keep their state in hidden folders.
func (d *Dead) isWrittenByHand() bool {
	isHidden := strings.HasPrefix(path.Clean("/"+d.tail), "/.")
	return d.Form != Drawn && strings.Contains(d.tail, "/") && (isCode(d.tail) || d.isFolder()) && !isHidden
}

// isInDoubt holds the weakest evidence, a parent that exists, to a plain statement about this
// project. Many projects have a scripts/ or a docs/. An entry of a map is such a statement.
func (c *checker) isInDoubt(d *Dead) bool {
	place := path.Join(d.start, d.tail)
	isByParent := d.Form != Link && c.isDir(path.Dir(place)) && !c.differsInCase(d, place)
	isListed := d.InMap && d.Entry || c.isListedAsOurs(d)
	return isByParent && !isListed && (prose.IsQualified(d.Doc.Document, d.Range) || c.isAboutElsewhere(d))
}

// isUnderPlural spots test/unit/ where the project has tests/unit/.
func (c *checker) isUnderPlural(start, tail string) bool {
	first, rest, _ := strings.Cut(tail, "/")
	return c.isThere(path.Join(start, first+"s", rest))
}

// isListedAsOurs reports whether a list gives a reference as a part of this project:
// a map of its folders, or a list of its other instruction files.
func (c *checker) isListedAsOurs(d *Dead) bool {
	nested := strings.Contains(d.tail, "/")
	switch {
	case d.InOwnMap:
		return d.Entry || nested
	case d.Form != Span || !d.Entry || d.tail[0] == '.':
		return false
	}
	return d.InMap && c.mapFits && d.isFolder() || nested && project.IsInstructionName(d.tail)
}

// differsInCase reports whether place is there under other capitals. A line that
// has both spellings, as in "`README.md` or `readme.md`", knows that.
func (c *checker) differsInCase(d *Dead, place string) bool {
	actual := indexOf(c.project).inOtherCase(place)
	if actual == "" || d.Form == Word && !strings.Contains(d.Path, "/") && !d.InOwnMap {
		return false // prose capitalises names freely: Node.js
	}
	return !slices.ContainsFunc(c.doc.SpansIn(c.doc.LineAt(d.Range.Start)), func(span markdown.CodeSpan) bool {
		return span.Text != d.Path && strings.EqualFold(span.Text, d.Path)
	})
}

// linkStart holds a link to the one place where it leads.
func (c *checker) linkStart(d *Dead) string {
	// From the root, it may be a page of a site, or a path on the author's machine.
	first, _, nested := strings.Cut(d.tail, "/")
	if path.IsAbs(d.Path) && (extension(d.tail) == "" || nested && !c.resolves(d.starts, first)) {
		return ""
	}
	// A documentation site leaves out a page's extension.
	if c.resolves(d.starts, d.tail+".md") || c.resolves(d.starts, d.tail+".mdx") {
		return ""
	}
	return d.starts[0]
}

// isMadeUp reports whether the part of a place that does not exist is a stand-in, a
// tool's output or a person's own file. A real folder called build or my-app excuses nothing.
func (c *checker) isMadeUp(d *Dead, place string) bool {
	dir := path.Dir(place)
	for dir != "." && !c.isDir(dir) {
		dir = path.Dir(dir)
	}
	absent, name := strings.TrimPrefix(place, dir+"/"), path.Base(place)
	isPersonal := strings.Contains(name, ".local.") || strings.Contains(name, ".override.") ||
		strings.HasPrefix(name, ".env")
	isOutput := project.IsInFolder(absent+"/file", project.Installed|project.Output|project.Vendored)
	isStandIn := prose.IsStandIn(absent) || d.Form != Link && !d.InMap && IsChineseStandIn(c.project, place)
	return isStandIn && !d.isOwnEntry() || isOutput || isPersonal
}

// IsChineseStandIn reports whether a missing path has a Chinese name in a folder where nothing
// else has one. Such a name describes a file, as src/你的模块.py ("your module") does.
func IsChineseStandIn(p *project.Project, place string) bool {
	hasChinese := func(name string) bool { return strings.ContainsFunc(name, isChinese) }
	if !hasChinese(path.Base(place)) {
		return false
	}
	tree, err := p.Tree()
	return err == nil && !slices.ContainsFunc(tree.Children(path.Dir(place)), hasChinese)
}

// isShortForm reports whether a reference is the end of a deeper path, perhaps without
// its extension or with src left out, as core/parser.rs is of core/src/parser.rs.
func (c *checker) isShortForm(d *Dead) bool {
	name, dirs := path.Base(d.tail), strings.ReplaceAll(path.Dir(d.tail), "../", "")
	return c.isAnyThere(indexOf(c.project).matching(d.tail, func(listed string) bool {
		dir := path.Dir(listed)
		withoutSrc := path.Clean(strings.Replace(dir+"/", "/src/", "/", 1))
		fitsName := path.Base(listed) == name || !d.isFolder() && isNamed(listed, name)
		return fitsName && (dirs == "." || endsIn(dir, dirs) || endsIn(withoutSrc, dirs))
	}))
}

// isNamed accepts what an import calls a file, and what a sample such as app.json.example becomes.
func isNamed(listed, name string) bool {
	file := strings.Replace(path.Base(listed), ".example.", ".", 1)
	stem := strings.TrimSuffix(file, path.Ext(file))
	module, isCompiled := strings.CutSuffix(name, ".js")
	return file == name || stem == name || isCompiled && (file == module+".ts" || file == module+".tsx")
}
