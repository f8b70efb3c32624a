package paths

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/refs/prose"
	"github.com/agentpack/agentpack/internal/source"
)

// judgeShapes marks the suspects that are dead on the face of it. It asks nothing
// of history, so every clone agrees.
func (c *checker) judgeShapes() {
	excused := map[string]bool{}
	for _, d := range c.suspects {
		start, isSure := c.plainStart(d)
		if place := path.Join(start, d.tail); start == "" || c.isIgnored(place) || c.isMadeUp(d, place) {
			continue
		}
		switch d.start = start; d.stance() {
		case prose.Asserted:
			d.Plain = isSure || c.isListedAsOurs(d) || !c.isAboutElsewhere(d)
		case prose.Negated, prose.Past, prose.Unsure:
			d.Plain = d.Form == Link // it still cannot be followed
		default: // what one sentence creates, makes optional or shows as a sample is excused in the others too
			excused[d.tail] = true
		}
	}
	for _, d := range c.suspects {
		d.Plain = d.Plain && (d.InMap || !excused[d.tail])
	}
}

// plainStart returns the folder that a suspect is read from, if its shape shows that it is a path.
// A link, a misspelling and the pack's own map are sure. A parent is not: many projects have a docs/.
func (c *checker) plainStart(d *Dead) (start string, isSure bool) {
	if c.resolves(d.starts, d.tail) { // only history can tell that another was meant
		return "", false
	}
	if d.Form == Link {
		return c.linkStart(d), true
	}
	if d.Form == Code || !d.isFileOrFolder() {
		return "", false
	}
	// The pack's own map gives paths in full or nested, or a folder that moved down would go unnoticed.
	inFull := d.isOwnEntry() && strings.Contains(d.Path, "/")
	holds := func(folder string) bool { return len(EndingIn(c.project, path.Join(folder, d.tail))) > 0 }
	if c.isShortForm(d, ".") && (!inFull || slices.ContainsFunc(prose.Folders(c.doc.Document, d.Range), holds)) {
		return "", false
	}
	for _, start := range d.starts {
		place := path.Join(start, d.tail)
		if !isOutside(place) && c.isMisspelt(d, place) {
			return start, true
		}
		if c.fitsTheTree(d, start) && (inFull || !c.skipsSourceFolders(place)) {
			return start, d.InOwnMap
		}
	}
	if !c.isListedAsOurs(d) {
		return "", false
	}
	// An entry may be nested under its folder.
	starts := append(c.namedFolders(d), d.starts...)
	if i := slices.IndexFunc(starts, c.isDir); i >= 0 {
		return starts[i], d.InOwnMap
	}
	return "", false
}

// isFileOrFolder is false for a slug, a package, a route, a branch, a.go/b.go and a.H/.cpp.
// The pack's own map may list `cache` without its slash, but not a member or a product.
func (d *Dead) isFileOrFolder() bool {
	isLowerWord := !strings.ContainsFunc(d.Path, func(r rune) bool { return r == '.' || unicode.IsUpper(r) })
	isListed := d.isOwnEntry() && d.Form == Span && isLowerWord
	isPair := hasExtension(path.Dir(d.tail)) || path.Base(d.tail) == path.Ext(d.tail) && isCode(d.tail)
	return (hasExtension(d.tail) || d.isFolder() || isListed) && !isPair
}

// fitsTheTree reports whether a reference is a source file or a folder whose parent exists, or a file
// that is elsewhere under its top folder. Programs make data files as they run, and hidden folders.
func (c *checker) fitsTheTree(d *Dead, start string) bool {
	top, _, nested := strings.Cut(d.tail, "/")
	// A folder in a sentence is often where something is to go, and a path from the root a route or a volume.
	isDestination := !d.InMap && (d.isFolder() && !d.Entry || path.IsAbs(d.Path))
	if !nested || d.Form == Drawn || isDestination || strings.HasPrefix(path.Clean("/"+d.tail), "/.") {
		return false
	}
	if (isCode(d.tail) || d.isFolder()) && c.isDir(path.Join(start, path.Dir(d.tail))) {
		return true
	}
	namesake := c.soleNamesake(d.tail)
	return namesake != "" && project.IsUnder(namesake, path.Join(start, top))
}

// skipsSourceFolders spots cli/Main.kt for cli/src/main/kotlin/org/tool/Main.kt.
func (c *checker) skipsSourceFolders(place string) bool {
	gap := FirstMissing(c.project, place)
	return slices.ContainsFunc(EndingIn(c.project, path.Base(gap)+place[len(gap):]), func(whole string) bool {
		return project.IsUnder(whole, path.Join(path.Dir(gap), "src"))
	})
}

// FirstMissing returns the shortest part of a missing path that is missing too.
func FirstMissing(p *project.Project, name string) string {
	for p.Kind(path.Dir(name)) == project.Missing {
		name = path.Dir(name)
	}
	return name
}

// isListedAsOurs reports whether a list gives a reference as a part of this project: a map
// in which some path does exist, or a list of its other instruction files.
func (c *checker) isListedAsOurs(d *Dead) bool {
	nested := strings.Contains(d.tail, "/")
	switch {
	case path.IsAbs(d.Path):
		return false
	case d.InOwnMap:
		return d.Entry || nested
	case d.Form != Span || !d.Entry || d.tail[0] == '.':
		return false
	}
	return d.InMap && d.isFolder() && c.mapFits || nested && project.IsInstructionName(d.tail)
}

// isMisspelt reports whether place is there under another spelling. Prose capitalises
// names freely, as in Node.js, and a line such as "`README.md` or `readme.md`" knows both.
func (c *checker) isMisspelt(d *Dead, place string) bool {
	if d.Form == Word && !strings.Contains(d.tail, "/") || c.respell(place) == "" {
		return false
	}
	line := c.doc.LineAt(d.Range.Start)
	near := source.Range{Start: max(line.Start, d.Range.Start-maxPath), End: min(line.End, d.Range.End+maxPath)}
	return !slices.ContainsFunc(c.doc.SpansIn(near), func(span markdown.CodeSpan) bool {
		other := strings.TrimSuffix(span.Text, "/")
		return other != d.tail && isSameName(other, d.tail)
	})
}

// linkStart holds a link to the one place where it leads. From the root, it may be a page of
// a site or a path on the author's machine, and a site leaves out a page's extension.
func (c *checker) linkStart(d *Dead) string {
	first, _, nested := strings.Cut(d.tail, "/")
	isOffSite := path.IsAbs(d.Path) && (!hasExtension(d.tail) || nested && !c.resolves(d.starts, first))
	if isOffSite || c.resolves(d.starts, d.tail+".md") || c.resolves(d.starts, d.tail+".mdx") {
		return ""
	}
	return d.starts[0]
}

// isMadeUp reports whether the part of a place that does not exist is a stand-in, a
// tool's output or a person's own file. A real folder called build or my-app excuses nothing.
func (c *checker) isMadeUp(d *Dead, place string) bool {
	absent, name := strings.TrimPrefix(place, path.Dir(FirstMissing(c.project, place))+"/"), path.Base(place)
	isPersonal := strings.Contains(name, ".local.") || strings.Contains(name, ".override.") ||
		strings.HasPrefix(name, ".env")
	isOutput := project.IsInFolder(absent+"/file", project.Installed|project.Output|project.Vendored)
	isStandIn := prose.IsStandIn(absent) || d.Form != Link && IsChineseStandIn(c.project, place)
	return isStandIn && !d.isOwnEntry() || isOutput || isPersonal
}

// IsChineseStandIn reports whether a missing path has a Chinese name in a folder where nothing
// else has one. Such a name describes a file, as src/你的模块.py ("your module") does.
func IsChineseStandIn(p *project.Project, place string) bool {
	hasChinese := func(name string) bool { return strings.ContainsFunc(name, isChinese) }
	tree, err := p.Tree()
	return hasChinese(path.Base(place)) && err == nil &&
		!slices.ContainsFunc(tree.Children(path.Dir(place)), hasChinese)
}
