package pathref

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/mention"
	"github.com/agentpack/agentpack/internal/project"
)

// maxAnchors caps the namesakes of a path's first folder that are tried. A large
// monorepo has hundreds of folders called src.
const maxAnchors = 16

// verdict is the outcome for one reference, before the prose is read.
type verdict int

const (
	fine     verdict = iota // it exists, or is not expected to
	doubtful                // it names nothing, but may not be a path of this repository
	missing
)

// judgePath decides on a path in a span or in plain text. People write such a
// path from wherever they have in mind, so it is missing only if no reading finds
// it, and if something shows that it is meant as a path of this repository.
func (c *checker) judgePath(ref Reference) (Dead, verdict) {
	dead := Dead{Reference: ref, Doc: c.doc, bases: c.bases, tail: path.Clean(strings.TrimPrefix(ref.Path, "/"))}
	if !strings.Contains(ref.Path, "/") && !isFileName(ref.Path) {
		return dead, fine
	}
	if c.resolves(c.bases, dead.tail) {
		c.noteLive(dead)
		return dead, fine
	}
	if c.isShortForm(dead) || c.hasModule(dead) {
		return dead, fine
	}
	near := appendNew(slices.Clone(c.homes), c.project.PackDir)
	anchor := c.anchor(near, dead.tail)
	named, elsewhere := c.namedFolders(ref)
	if len(named) > 0 && c.resolves(named, dead.tail) || anchor == "" && (elsewhere || c.hasPrefixedForm(dead)) {
		return dead, fine
	}
	anchor = cmp.Or(anchor, c.anchor(named, dead.tail))
	dead.bases, dead.Plain = c.likelyBases(anchor, named, dead.tail), anchor != ""
	switch {
	case c.differsInCase(dead):
		dead.Plain = true
	case c.isMadeUp(dead.bases, dead.tail):
		return dead, fine
	case !c.isMeantAsPath(dead):
		return dead, doubtful
	}
	return dead, missing
}

// noteLive keeps the signs that a document, and its map, are about this repository.
func (c *checker) noteLive(live Dead) {
	if strings.Contains(live.Path, "/") && c.resolves(c.homes, live.tail) {
		c.live++
		c.mapFits = c.mapFits || live.InMap
	}
}

// isFileName is false for an ending such as .test.ts and for a product such as Node.js.
func isFileName(name string) bool {
	ext := extension(name)
	return ext != "" && name[0] != '.' && (ext != "js" || !unicode.IsUpper(rune(name[0])))
}

// isShortForm reports whether tail is the end of a deeper path, perhaps without
// its extension or with folders left out, as in core/parser.rs for core/src/parser.rs.
func (c *checker) isShortForm(dead Dead) bool {
	tail := dead.tail
	climbs := strings.HasPrefix(tail, "../")
	for strings.HasPrefix(tail, "../") {
		tail = tail[len("../"):]
	}
	name, dirs := path.Base(tail), path.Dir(tail)
	loose := !climbs && c.anchor(c.bases, tail) == ""
	for listed := range c.index().matching(name, func(listed string) bool { return isNamed(listed, name, dead.isFolder()) }) {
		dir := path.Dir(listed)
		if (dirs == "." || endsIn(dir, dirs) || loose && passesThrough(dir, dirs) || omitsSourceFolder(dir, dirs)) && c.project.Kind(listed) != project.Missing {
			return true
		}
	}
	return false
}

// isNamed accepts what an import or a template would call the file.
func isNamed(listed, name string, folder bool) bool {
	rest, ok := strings.CutPrefix(path.Base(listed), name)
	if folder {
		return ok && rest == ""
	}
	if ok && (rest == "" || rest[0] == '.' && (extension(name) == "" || hasWord(".example .sample .template .tmpl .tpl .in .dist .j2 .erb .tt .hbs .ejs", rest))) {
		return true
	}
	module, compiled := strings.CutSuffix(name, ".js")
	return compiled && (endsIn(listed, module+".ts") || endsIn(listed, module+".tsx")) ||
		extension(name) != "" && endsIn(listed, strings.TrimSuffix(name, path.Ext(name))+".example"+path.Ext(name))
}

// passesThrough reports whether dir has the folders of dirs in order, with any between.
func passesThrough(dir, dirs string) bool {
	dir = "/" + dir + "/"
	for wanted := range strings.SplitSeq(dirs, "/") {
		i := strings.Index(dir, "/"+wanted+"/")
		if i < 0 {
			return false
		}
		dir = dir[i+len(wanted)+1:]
	}
	return true
}

// omitsSourceFolder reports whether dir is dirs but for the src folder of a package.
func omitsSourceFolder(dir, dirs string) bool {
	pkg, rest, found := strings.Cut(dir+"/", "/src/")
	return found && endsIn(path.Join(pkg, rest), dirs)
}

// hasModule reports whether tail is a file without its extension, or a member of
// a package, as in internal/store.Open.
func (c *checker) hasModule(dead Dead) bool {
	bases, tail := dead.bases, dead.tail
	if extension(tail) != "" || dead.isFolder() {
		return false
	}
	for listed := range c.index().matching(tail, func(string) bool { return true }) {
		module := strings.TrimSuffix(listed, path.Ext(listed))
		if slices.ContainsFunc(bases, func(base string) bool { return path.Join(base, strings.TrimSuffix(tail, path.Ext(tail))) == module }) {
			return true
		}
	}
	return false
}

// hasPrefixedForm reports whether a reference is a real path behind the name of
// the repository or of a package, as in myrepo/docs/setup.md.
func (c *checker) hasPrefixedForm(dead Dead) bool {
	first, rest, nested := strings.Cut(dead.tail, "/")
	if !nested || !c.resolves(c.bases, rest) {
		return false
	}
	// Many folders have a file of the same name, so one name alone shows little.
	if !strings.Contains(rest, "/") && (dead.Entry || project.IsInstructionName(rest)) {
		return false
	}
	// Nor is test/unit, in a document in tests/, anything but out of date.
	return !slices.ContainsFunc(c.homes, func(home string) bool { return strings.HasPrefix(path.Base(home), first) })
}

// namedFolders returns the folders that the prose names around a reference, and
// whether it names a place that cannot be seen: ~/.config, a URL or owner/repo.
func (c *checker) namedFolders(ref Reference) (folders []string, elsewhere bool) {
	for _, name := range mention.Folders(c.doc.Document, ref.Range) {
		if name == mention.Root || extension(name) != "" {
			continue
		}
		known := false
		for _, base := range c.bases {
			if folder := path.Join(base, name); c.isDir(folder) {
				folders, known = appendNew(folders, folder), true
			}
		}
		if !known && strings.Contains(name, "/") {
			isSlug := !ref.Entry && strings.Count(name, "/") == 1 && strings.Contains(name, "-") && c.anchor(c.bases, name) == ""
			elsewhere = elsewhere || isSlug || strings.ContainsAny(name[:1], "~$%") || strings.HasPrefix(name, "//") || startsWithHost(name)
		}
	}
	return folders, elsewhere
}

// likelyBases orders the folders that tail may start from.
func (c *checker) likelyBases(anchor string, named []string, tail string) []string {
	var bases []string
	if anchor != "" {
		bases = append(bases, anchor)
	}
	for _, base := range slices.Concat(c.bases, named, c.namesakeBases(tail)) {
		if !isOutside(path.Join(base, tail)) {
			bases = appendNew(bases, base)
		}
	}
	return bases
}

// namesakeBases returns the folders, anywhere, that hold a folder named as tail starts.
func (c *checker) namesakeBases(tail string) []string {
	first, _, nested := strings.Cut(tail, "/")
	var bases []string
	for listed := range c.index().endingIn(first) {
		if !nested || len(bases) == maxAnchors {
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
		slices.ContainsFunc(dead.places(), func(place string) bool { return c.index().inOtherCase(place) != "" })
}

// isMeantAsPath weighs the signs that text is a path in this repository, and not
// a package, a slug, a branch, a route or a file of some other program.
func (c *checker) isMeantAsPath(dead Dead) bool {
	tail := dead.tail
	ext, folder, nested := extension(tail), dead.isFolder(), strings.Contains(tail, "/")
	listed := dead.Entry && dead.InMap
	switch {
	case strings.Contains(path.Dir(tail), ".") && extension(path.Dir(tail)) != "": // a.go/b.go
		return false
	case path.IsAbs(dead.Path):
		return dead.Plain && ext != ""
	case listed:
		return ext != "" || folder || dead.Plain
	case ext == "" && !folder:
		return dead.Plain && dead.Form == Span && c.isPlainFolderName(dead)
	case dead.Plain:
		return true
	case dead.Form == Bare, tail[0] == '.' && !isOutside(tail):
		return false
	case folder:
		return dead.InMap || dead.Entry || nested && len(c.namesakeBases(tail)) > 0
	case nested:
		return c.index().extensions[ext] && (dead.Entry || hasWord(codeExtensions, ext) || len(c.namesakeBases(tail)) > 0)
	}
	return c.index().extensions[ext] && hasWord(codeExtensions, ext) && (dead.Entry || ext != "h") // a header may be the system's
}

// isPlainFolderName is false for a/b/c that offers a choice of names, and for
// what is likely an import, a branch or a member.
func (c *checker) isPlainFolderName(dead Dead) bool {
	base := dead.bases[0]
	dir, rest := c.deepest(base, dead.tail)
	if strings.ContainsAny(rest, "./") || strings.ContainsFunc(rest, unicode.IsUpper) {
		return false
	}
	if dead.Entry || c.project.Kind(path.Join(base, rest)) != project.Missing {
		return dead.Entry
	}
	return dead.InMap || strings.Count(dead.tail, "/") > 1 ||
		slices.ContainsFunc(c.tree.Children(dir), func(child string) bool { return strings.HasSuffix(child, "/") })
}
