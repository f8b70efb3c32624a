package paths

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/refs/prose"
	"github.com/agentpack/agentpack/internal/source"
)

// maxAnchors caps the namesakes of a path's first folder that are tried. A large
// monorepo has hundreds of folders called src.
const maxAnchors = 16

func (c *checker) suspect(ref Reference) Dead {
	return Dead{Reference: ref, Doc: c.doc, bases: c.bases, tail: path.Clean(strings.TrimPrefix(ref.Path, "/"))}
}

// isSettled reports whether a span or a word is no path, or is found without reading the prose.
func (c *checker) isSettled(ref Reference) bool {
	if ref.Form == Link {
		return false
	}
	nested := strings.Contains(ref.Path, "/")
	if !nested && !isFileName(ref.Path) && !ref.isOwnEntry() {
		return true
	}
	// The pack's own map gives paths in full, or a folder that moved down would go unnoticed.
	inFull := nested && ref.isOwnEntry()
	dead := c.suspect(ref)
	switch {
	case c.resolves(c.bases, dead.tail):
		c.series[ref.Series]++
	case inFull || !c.isShortForm(dead):
		c.series[ref.Series]--
		return false
	case isSource(dead.tail): // any other short form may well be a chance namesake
		c.series[ref.Series]++
	}
	c.noteLive(dead)
	return true
}

// judgePath reports whether a path in a span or in plain text is missing. People
// write such a path from wherever they have in mind, so it is missing only if no
// reading finds it, and if something shows that it is meant as a path of this repository.
func (c *checker) judgePath(ref Reference) (Dead, bool) {
	dead := c.suspect(ref)
	anchor := c.anchor(appendNew(slices.Clone(c.homes), c.project.PackDir), dead.tail)
	if anchor == "" && extension(dead.tail) == "" && !dead.isFolder() && !dead.Entry {
		return dead, false // a slug, a package, a route or a branch
	}
	named, elsewhere := c.namedFolders(ref)
	if len(named) > 0 && (c.resolves(named, dead.tail) || c.isShortForm(dead)) || anchor == "" && (elsewhere || c.hasPrefixedForm(dead)) {
		return dead, false
	}
	anchor = cmp.Or(anchor, c.anchor(named, dead.tail))
	dead.bases = c.likelyBases(anchor, named, dead.tail)
	wrongCase := c.differsInCase(dead)
	dead.Plain = anchor != "" || wrongCase
	if wrongCase {
		return dead, !c.isOtherSpelling(ref)
	}
	return dead, !c.isMadeUp(dead) && c.isMeantAsPath(dead)
}

// noteLive keeps the signs that a document, its lists and its map are about this repository.
func (c *checker) noteLive(live Dead) {
	if live.Entry {
		c.liveEntries[c.section(live)]++
	}
	if strings.Contains(live.Path, "/") && c.resolves(c.homes, live.tail) {
		c.live++
		c.mapFits = c.mapFits || live.InMap
	}
}

// namedFolders returns the folders that the prose names around a reference, and
// whether it names a place that cannot be seen, such as ~/.config, plugins/<id> or owner/some-repo.
func (c *checker) namedFolders(ref Reference) (folders []string, elsewhere bool) {
	for _, name := range prose.Folders(c.doc.Document, ref.Range) {
		if name == prose.Root || extension(name) != "" {
			continue
		}
		for _, base := range c.bases {
			if folder := path.Join(base, name); c.isDir(folder) {
				folders = appendNew(folders, folder)
			}
		}
		isSlug := !ref.Entry && !c.doc.InPack && name[0] != '@' && strings.Count(name, "/") == 1 && strings.Contains(name, "-") && c.anchor(c.bases, name) == ""
		elsewhere = elsewhere || isSlug || strings.ContainsAny(name, "~$%<{") && strings.Contains(name, "/")
	}
	return folders, elsewhere
}

// likelyBases orders the folders that tail may start from.
func (c *checker) likelyBases(anchor string, named []string, tail string) []string {
	var bases, namesakes []string
	// Only a document that speaks for the whole tree may mean any package's src.
	if anchor == "" || anchor == c.project.PackDir {
		namesakes = c.namesakeBases(tail)
	}
	for _, base := range slices.Concat([]string{anchor}, c.bases, named, namesakes) {
		if base != "" && !isOutside(path.Join(base, tail)) {
			bases = appendNew(bases, base)
		}
	}
	return bases
}

// namesakeBases returns the folders, anywhere, that hold a folder named as tail starts.
func (c *checker) namesakeBases(tail string) []string {
	first, _, nested := strings.Cut(tail, "/")
	if !nested {
		return nil
	}
	var bases []string
	for listed := range c.index().endingIn(first) {
		if len(bases) == maxAnchors {
			break
		}
		if c.isDir(listed) {
			bases = append(bases, path.Dir(listed))
		}
	}
	return bases
}

// differsInCase reports whether a file is there under other capitals. Without a
// file's extension, Read/Write would be a finding next to read/write.
func (c *checker) differsInCase(dead Dead) bool {
	return (extension(dead.tail) != "" || dead.isFolder()) &&
		slices.ContainsFunc(dead.Places(), func(place string) bool { return c.index().inOtherCase(place) != "" })
}

// isOtherSpelling reports whether a line gives a name in two spellings, as in
// "`README.md` or `readme.md`". Its author knows that one is not here.
func (c *checker) isOtherSpelling(ref Reference) bool {
	line := c.doc.LineAt(ref.Range.Start)
	near := source.Range{Start: max(line.Start, ref.Range.Start-maxPath), End: min(line.End, ref.Range.End+maxPath)}
	return slices.ContainsFunc(c.doc.SpansIn(near), func(span markdown.CodeSpan) bool {
		return span.Text != ref.Path && strings.EqualFold(span.Text, ref.Path)
	})
}

// judgeLink holds a link to the one place where it leads.
func (c *checker) judgeLink(ref Reference) (Dead, bool) {
	dead := Dead{Reference: ref, Doc: c.doc, Plain: true, bases: c.homes, tail: path.Clean(ref.Path)}
	if path.IsAbs(ref.Path) {
		// It may be a page of a site, or a path on the author's machine.
		dead.bases, dead.tail = []string{".", c.project.PackDir}, path.Clean(ref.Path[1:])
		if extension(ref.Path) == "" || strings.Contains(dead.tail, "/") && c.anchor(dead.bases, dead.tail) == "" {
			return dead, false
		}
	}
	// A documentation site leaves out a page's extension.
	found := slices.ContainsFunc([]string{"", ".md", ".mdx"}, func(ext string) bool { return c.resolves(dead.bases, dead.tail+ext) })
	return dead, !found && !c.isMadeUp(dead)
}
