package pathref

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
)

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
	for listed := range c.index().matching(tail, func(listed string) bool { return isNamed(listed, name, dead.isFolder()) }) {
		dir := path.Dir(listed)
		if (dirs == "." || endsIn(dir, dirs) || loose && passesThrough(dir, dirs) || c.omitsSourceFolder(dir, dirs)) && c.project.Kind(listed) != project.Missing {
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

// omitsSourceFolder reports whether dir is dirs but for the src folder of a
// package, or but for the Python package inside src.
func (c *checker) omitsSourceFolder(dir, dirs string) bool {
	before, rest, found := strings.Cut("/"+dir+"/", "/src/")
	if !found {
		return false
	}
	pkg, inner, _ := strings.Cut(rest, "/")
	src := path.Join(".", before, "src")
	_, isPackage := c.tree.File(path.Join(src, pkg, "__init__.py"))
	return endsIn(path.Join(before, rest), dirs) || isPackage && endsIn(path.Join(src, inner), dirs)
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
