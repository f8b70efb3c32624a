package pathref

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/mention"
	"github.com/agentpack/agentpack/internal/project"
)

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
		return ext != "" || folder || dead.Plain || dead.InOwnMap && dead.Form == Span && dead.Path == strings.ToLower(dead.Path) && !strings.Contains(tail, ".")
	case nested && isProgramFolder(cutAny(tail, "/")):
		return false
	case ext == "" && !folder:
		return dead.Plain && dead.Form == Span && c.isPlainFolderName(dead)
	case dead.Plain:
		return true
	case dead.Form == Bare && nested, dead.Form == Bare && folder, tail[0] == '.' && !isOutside(tail):
		return false
	case folder:
		return dead.InMap || dead.Entry || nested && len(c.namesakeBases(tail)) > 0 || c.isPointedAt(dead)
	case nested:
		// In passing, a path from an unknown folder is as often another project's.
		return c.index().extensions[ext] && (dead.Entry || len(c.namesakeBases(tail)) > 0) || c.isPointedAt(dead)
	}
	// A name in passing is as often a dependency's file, or one that the program writes.
	return c.index().extensions[ext] && hasWord(codeExtensions, ext) && (dead.Entry || strings.HasPrefix(dead.Path, "./") || ext != "h" && c.isPointedAt(dead))
}

func (c *checker) isPointedAt(dead Dead) bool { return mention.PointsAt(c.doc.Document, dead.Range) }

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

// isMadeUp reports whether the part of tail that does not exist is a stand-in
// or a tool's output. A real folder called build or my-app excuses nothing.
func (c *checker) isMadeUp(bases []string, tail string) bool {
	absent := tail
	for _, base := range bases {
		if _, rest := c.deepest(base, tail); len(rest) < len(absent) {
			absent = rest
		}
	}
	return mention.IsStandIn(absent) || isMadeByTools(absent) || isPersonal(tail)
}

// isMadeByTools reports whether a path leads through a folder that builds,
// installs or runs fill, which many repositories do not bother to ignore.
func isMadeByTools(name string) bool {
	for segment := range strings.SplitSeq(name, "/") {
		if hasWord("node_modules vendor dist build out output outputs target obj coverage htmlcov tmp temp logs cache artifacts generated gen "+
			"venv .venv .cache .git .next __pycache__ site-packages worktrees .worktrees", segment) {
			return true
		}
	}
	return false
}

// isProgramFolder reports whether a folder is a hidden one in which some program
// keeps its state, and not one that people write by hand.
func isProgramFolder(name string) bool {
	return name[0] == '.' && !hasWord(".. .github .gitlab .circleci .ci .husky .devcontainer .config .claude .codex .gemini .cursor .agents", name)
}

// isPersonal reports whether a file is one that each person makes for themselves.
func isPersonal(name string) bool {
	base := path.Base(name)
	return strings.Contains(base, ".local.") || strings.Contains(base, ".override.") || strings.HasPrefix(base, ".env") ||
		name[0] == '.' && hasWord("settings.json launch.json mcp.json", base)
}
