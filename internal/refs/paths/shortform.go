package paths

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
		if (dirs == "." || endsIn(dir, dirs) || loose && passesThrough(dir, dirs) || endsIn(strings.Replace(dir+"/", "/src/", "/", 1), dirs+"/")) && c.project.Kind(listed) != project.Missing {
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

// hasPrefixedForm reports whether a reference is a real path behind the name of
// the repository or of a package, as in myrepo/docs/setup.md.
func (c *checker) hasPrefixedForm(dead Dead) bool {
	first, rest, nested := strings.Cut(dead.tail, "/")
	if !nested || !c.resolves(c.bases, rest) {
		return false
	}
	// Many folders have a file of the same name, so one name alone shows little.
	if !strings.Contains(rest, "/") && (dead.Entry || c.doc.InPack || project.IsInstructionName(rest)) {
		return false
	}
	// Nor is test/unit, in a document in tests/, anything but out of date.
	return !slices.ContainsFunc(c.homes, func(home string) bool { return strings.HasPrefix(path.Base(home), first) })
}
