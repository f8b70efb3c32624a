package paths

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/refs/prose"
)

// isMeantAsPath weighs the signs that text is a path in this repository, and not
// a package, a slug, a branch, a route or a file of some other program.
func (c *checker) isMeantAsPath(dead Dead) bool {
	first, _, nested := strings.Cut(dead.tail, "/")
	ext, folder := extension(dead.tail), dead.isFolder()
	switch {
	case extension(path.Dir(dead.tail)) != "": // a.go/b.go
		return false
	case path.IsAbs(dead.Path): // more often a route
		return dead.Plain && ext != ""
	case dead.Entry && dead.InMap:
		return ext != "" || folder || dead.Plain || dead.InOwnMap && dead.Form == Span && dead.Path == strings.ToLower(dead.Path) && !strings.Contains(dead.tail, ".")
	case first[0] == '.' && first != "..":
		return hasWord(writtenByHand, first) && (ext != "" || folder) && (dead.Plain || c.doc.InPack)
	case ext == "" && !folder:
		return dead.Plain && dead.Form == Span && c.isPlainFolderName(dead)
	case dead.Plain, c.isVouchedFor(dead), c.doc.InPack && dead.Form == Span && (nested || folder):
		return true
	case strings.Contains(first, ".") && (nested || folder): // a host or a module
		return false
	case ext == "js" && !dead.InMap: // as often a package or an import: chart.js, ./internals.js
		return dead.Entry && dead.Form == Span
	case dead.Form == Bare && !dead.InMap, dead.Form == Bare && (nested || folder):
		return c.doc.InPack && ext != ""
	case folder:
		return c.isSingledOut(dead) || isWord(first)
	case nested:
		return isWord(first) && c.index().extensions[ext] || c.isSingledOut(dead)
	}
	// A name in passing is as often a dependency's file, or one that the program writes.
	// So is any file of data, but for one in a list of files that exist.
	return c.index().extensions[ext] && (hasWord(codeExtensions, ext) || dead.Entry && c.liveEntries[c.section(dead)] > 2) &&
		(dead.Entry || strings.HasPrefix(dead.Path, "./") || (ext == "md" || c.doc.InPack) && c.isSingledOut(dead))
}

// isVouchedFor reports whether a span needs no folder to show that it is the
// project's. At least half of its series exists; or it is a lone source file that
// is a test, which no dependency or run supplies, or is given as a thing's place.
func (c *checker) isVouchedFor(dead Dead) bool {
	ext := extension(dead.tail)
	switch {
	case dead.Form != Span || project.IsInstructionName(dead.tail):
		return false
	case c.series[dead.Series] >= 0:
		return true
	case strings.Contains(dead.Path, "/") || !hasWord(codeExtensions, ext) || !c.index().extensions[ext]:
		return false
	}
	return isTestName(dead.tail) || isSource(dead.tail) && prose.IsLabelled(c.doc.Document, dead.Range)
}

func isTestName(name string) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	return strings.HasPrefix(stem, "test_") || hasWord(".test .spec", path.Ext(strings.ReplaceAll(stem, "_", ".")))
}

// withoutLoose drops the loose references, unless a firm one is missing the same
// folder. A project that keeps a pack has asked to hear of them all.
func (c *checker) withoutLoose(found []Dead) []Dead {
	if c.doc.InPack || c.project.Kind(c.project.StatePath()) != project.Missing {
		return found
	}
	gap := func(d Dead) string {
		dir, rest := c.deepest(d.bases[0], d.tail)
		return path.Join(dir, cutAny(rest, "/"))
	}
	firm := map[string]bool{}
	for _, d := range found {
		firm[gap(d)] = firm[gap(d)] || !c.isLoose(d)
	}
	return slices.DeleteFunc(found, func(d Dead) bool { return !firm[gap(d)] })
}

// isLoose reports whether a reference is in running prose and has little footing
// in the tree. Such text tells as often where things would go, or what another
// tree has; and git keeps no empty folder.
func (c *checker) isLoose(dead Dead) bool {
	if dead.Form == Link || dead.Form == Drawn {
		return false
	}
	places := dead.Places()
	if !isSource(dead.tail) { // only source code is looked for in each package's folder of that name
		places = places[:1]
	}
	inFolder := extension(dead.tail) != "" && slices.ContainsFunc(places, func(place string) bool { return c.isDir(path.Dir(place)) })
	_, absent := c.deepest(dead.bases[0], dead.tail)
	deep := strings.Count(dead.tail, "/")-strings.Count(absent, "/") >= 2
	firm := inFolder || dead.Plain && (dead.InMap || deep || isSource(dead.tail)) || c.isVouchedFor(dead)
	return !firm && !c.differsInCase(dead) && (!c.isSingledOut(dead) || c.isIllustration(dead))
}

// isIllustration reports whether a deep path starts with a folder that is nowhere
// in the tree, after a label or under an odd name. It shows a convention, or a user's machine.
func (c *checker) isIllustration(dead Dead) bool {
	return !dead.Entry && !dead.InMap && strings.Count(dead.Path, "/") > 1 && len(c.namesakeBases(dead.tail)) == 0 && !dead.Plain &&
		(!isWord(cutAny(dead.tail, "/")) || prose.IsLabelled(c.doc.Document, dead.Range))
}

// writtenByHand are the hidden folders that people edit. In any other, some program keeps its state.
const writtenByHand = ".github .gitlab .circleci .ci .husky .devcontainer .config .claude .codex .gemini .cursor .agents"

// isWord tells a folder such as src or jobs from the name of another project,
// which tends to have a hyphen, a dot or a capital.
func isWord(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLower(r) && !unicode.IsDigit(r) })
}

// isSingledOut reports whether a reference opens an entry or the prose points at it.
func (c *checker) isSingledOut(dead Dead) bool {
	return dead.Entry || prose.PointsAt(c.doc.Document, dead.Range)
}

// isPlainFolderName is false for a/b/c that offers a choice of names, and for
// what is likely an import, a branch or a member.
func (c *checker) isPlainFolderName(dead Dead) bool {
	base := dead.bases[0]
	dir, rest := c.deepest(base, dead.tail)
	switch {
	case strings.Contains(rest, ".") || strings.ContainsFunc(rest, unicode.IsUpper):
		return false
	case dead.Entry:
		return true
	case strings.Contains(rest, "/"):
		return c.isSingledOut(dead)
	case c.project.Kind(path.Join(base, rest)) != project.Missing:
		return false
	}
	// With an underscore, or in a folder that has only files, the name is more likely a function's.
	return c.doc.InPack || dead.InMap ||
		!strings.Contains(rest, "_") && slices.ContainsFunc(c.tree.Children(dir), func(child string) bool { return strings.HasSuffix(child, "/") })
}

// isMadeUp reports whether the part of tail that does not exist is a stand-in
// or a tool's output. A real folder called build or my-app excuses nothing.
func (c *checker) isMadeUp(dead Dead) bool {
	_, absent := c.deepest(dead.bases[0], dead.tail)
	return prose.IsStandIn(absent) && !dead.isOwnEntry() || isMadeByTools(absent) || isPersonal(dead.tail)
}

// isMadeByTools reports whether a path leads through a folder that builds,
// installs or runs fill, which some repositories do not bother to ignore.
func isMadeByTools(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(segment string) bool {
		return hasWord("node_modules vendor dist build out output target coverage tmp logs generated venv .venv .git __pycache__ site-packages", segment)
	})
}

// isPersonal reports whether a file is one that each person makes for themselves.
func isPersonal(name string) bool {
	base := path.Base(name)
	return strings.Contains(base, ".local.") || strings.Contains(base, ".override.") || strings.HasPrefix(base, ".env") ||
		name[0] == '.' && hasWord("settings.json launch.json mcp.json", base)
}
