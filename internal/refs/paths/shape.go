package paths

import (
	"path"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/shell"
)

// maxPath is the longest path that Windows takes by default. Longer text is data.
const maxPath = 260

// pathIn returns the start of a word if that is shaped like a path. Of a pattern
// such as src/api/*.ts, it is the folder.
func pathIn(word string) (string, bool) {
	if len(word) > maxPath {
		return "", false
	}
	name := withoutLocation(cutAny(word, "#"))
	if hasExtension(name) { // a file as Windows spells it, and not a namespace or an escape
		name = strings.ReplaceAll(name, `\`, "/")
	}
	if star := strings.IndexByte(name, '*'); star >= 0 {
		name = name[:strings.LastIndexByte(name[:star], '/')+1]
		if strings.Count(strings.TrimPrefix(name, "./"), "/") < 2 {
			return "", false
		}
	}
	isOdd := func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("/._-+[]()", r) }
	if !strings.ContainsFunc(name, unicode.IsLetter) || strings.ContainsFunc(name, isOdd) {
		return "", false
	}
	isURL := strings.Contains(name, "//") || strings.Contains(name, "/") && startsWithHost(name) // unlike Procfile.dev
	return name, !isURL && name[0] != '-'
}

// withoutLocation drops the ":12", ":main" or "::test_one" after a file's name.
func withoutLocation(word string) string {
	if name := cutAny(word, ":"); hasExtension(name) {
		return name
	}
	return word
}

func cutAny(text, separators string) string {
	if i := strings.IndexAny(text, separators); i >= 0 {
		return text[:i]
	}
	return text
}

func isAlphanumeric(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// startsWithHost spots a URL or a module path such as example.com/x.
func startsWithHost(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	ending := strings.TrimPrefix(path.Ext(first), ".")
	return strings.HasPrefix(first, "www.") ||
		first != "."+ending && shell.InList("com org net io dev ai cn co app in", ending)
}

// The extensions that make a word a file's name. Any other dot is more likely
// a version or a member, as in core/crud.ListQuery. A header counts as data,
// because a lone stdio.h is seldom the project's own.
const (
	codeExtensions = " go rs py pyi rb ts tsx mts cts js jsx mjs cjs vue svelte astro java kt kts scala groovy cs fs " +
		"c cc cpp cxx hpp m mm swift php ex exs erl hs ml clj cljs cljc cr elm gd R dart lua zig nix nim jl pl sol sh bash zsh ps1 bat cmd " +
		"proto graphql prisma sql tf css scss less erb xaml razor md MD mdx mdc rst adoc "
	dataExtensions = " h json jsonc json5 jsonl yaml yml toml ini cfg conf xml html txt csv lock mod sum gradle " +
		"properties csproj sln slnx props cmake mk tmpl tpl j2 ipynb png jpg jpeg gif svg webp ico pdf " +
		"example plist gemspec rake bats "
)

// hasExtension reports whether a name ends in one of those.
func hasExtension(name string) bool { return isCode(name) || endsInOneOf(name, dataExtensions) }

func isCode(name string) bool { return endsInOneOf(name, codeExtensions) }

func isSource(name string) bool { return isCode(name) && path.Ext(name) != ".md" }

func endsInOneOf(name, extensions string) bool {
	ext := path.Ext(name)
	return ext != "" && strings.Contains(extensions, " "+ext[1:]+" ")
}

// isBuildFile accepts a name such as Makefile or Dockerfile.
func isBuildFile(name string) bool { return strings.HasSuffix(name, "file") }
