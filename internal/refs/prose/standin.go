package prose

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/source"
)

// Words that stand for a name of the reader's choice, wherever they are in it.
const standInWords cues = "foo|baz|xxx|xyz|nn|nnn|nnnn|my|your|some|kebab|specific|existing|affected|relevant"

// Words that name a kind of thing. A name made of these alone, such as test_module, names no one thing.
const kindWords cues = "test|file|path|to|name|bar|x|vn|example|script|module|feature|component|provider|" +
	"package|service|plugin|agent|command|tool|app"

// IsStandIn reports whether a path or a name is made up for the sake of an
// example: a blank, a pattern, or a name such as path/to/x or test_foo.py. Real
// files have such names too, so ask only after a look-up has failed.
func IsStandIn(name string) bool {
	isPattern := strings.ContainsAny(name, "<>{}[*?$%…") || strings.Contains(name, "...")
	isVersion := strings.Contains(strings.ToLower(name), "x.y")
	return isPattern || isVersion || slices.ContainsFunc(strings.Split(name, "/"), isStandInSegment)
}

func isStandInSegment(segment string) bool {
	stem, _, isFile := strings.Cut(segment, ".")
	words := splitName(stem)
	if len(words) == 1 && isOneOf(words[0], "file|name|script|example|bar") && isFile {
		return true
	}
	kinds := 0
	for i, word := range words {
		// Two words may be run together, as in myapp and toolname.
		inner := strings.TrimSuffix(strings.TrimPrefix(word, "my"), "name")
		isOpenEnded := word == "new" && i < len(words)-1 || i > 0 && (word == "here" || word == "name" && !isFile)
		isBlank := isOneOf(word, standInWords) || strings.HasPrefix(word, "yyyy")
		if isBlank || isOpenEnded || inner != word && isOneOf(inner, kindWords) {
			return true
		}
		if isOneOf(word, kindWords) {
			kinds++
		}
	}
	return kinds == len(words) && kinds > 1 || segment == "path" || isOneOf(stem, "X|vN")
}

// splitName cuts at punctuation, digits and humps, and gives lower-case words.
func splitName(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		previous = r
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// IsTerm reports whether a file's bare name is a part of the document's vocabulary, as SKILL.md is
// for a tool that reads skills. It then means any file of that name, in the projects of the tool's users.
func IsTerm(text, name string) bool {
	const often = 5 // a file of the repository's own is seldom named on more than three lines
	return !strings.Contains(name, "/") && len(source.LinesWith(text, name)) >= often
}

// IsTemplate reports whether an instruction file at this path is material for
// other projects or for tests, or is archived, so that what it names need not exist here. The
// file directly in templates/ or tests/ is about that folder, and is not, but one in template/ is.
func IsTemplate(file string) bool {
	const folders cues = "templates|template|boilerplate|starters|skeleton|stubs|skills|tests|test|snapshots|" +
		"archive|archived|legacy"
	for dir := range strings.SplitSeq(path.Dir(path.Dir(file)), "/") {
		if isOneOf(strings.ToLower(strings.Trim(dir, "_.")), folders) {
			return true
		}
	}
	return strings.Contains(file, "{{") || strings.Trim(path.Base(path.Dir(file)), "_.") == "template"
}
