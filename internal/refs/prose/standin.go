package prose

import (
	"path"
	"strings"
	"unicode"
)

// Words that stand for a name of the reader's choice, wherever they are in it.
const standInWords cues = "foo|bar|baz|xxx|xyz|nnn|nnnn|yyyy|my|your|some|myapp|kebab|specific"

// Nouns that make a stand-in of "agent_name".
const kindWords cues = "file|module|feature|component|provider|package|script|service|plugin|agent|command|tool"

// IsStandIn reports whether a path or a name is made up for the sake of an
// example: a blank, a pattern, or a name such as path/to/x or test_foo.py. Real
// files have such names too, so ask only after a look-up has failed.
func IsStandIn(name string) bool {
	if strings.ContainsAny(name, "<>{}*?$%…") || strings.Contains(name, "...") && !strings.Contains(name, "[...") {
		return true
	}
	for segment := range strings.SplitSeq(name, "/") {
		if isStandInSegment(segment) {
			return true
		}
	}
	return strings.Contains(path.Dir(name)+"/", "/path/") || strings.HasPrefix(name, "path/")
}

func isStandInSegment(segment string) bool {
	stem, extension, _ := strings.Cut(segment, ".")
	if strings.Contains(stem, "[") || strings.HasPrefix(extension, "x.") || strings.HasPrefix(extension, "Y.") {
		return true
	}
	words := splitName(stem)
	if len(words) > 1 && words[0] == "test" {
		if words = words[1:]; len(words) == 1 && isOneOf(words[0], "provider|component|feature|module") {
			return true
		}
	}
	for i, word := range words {
		last := i == len(words)-1
		switch {
		case word == "bar" && i > 0: // a nav bar, a status bar
		case isOneOf(word, standInWords),
			word == "name" && i > 0 && (extension == "" || isOneOf(words[i-1], kindWords)),
			word == "new" && !last,
			isOneOf(strings.TrimSuffix(word, "name"), kindWords) && strings.HasSuffix(word, "name"),
			word == "here" && i > 0 && last,
			word == "path" && !last && words[i+1] == "to":
			return true
		}
	}
	isLoneKind := len(words) == 1 && extension != "" && isOneOf(words[0], "file|name|script|example")
	return isLoneKind || isOneOf(stem, "X|vN")
}

// splitName cuts at punctuation, digits and humps, and gives lower-case words.
func splitName(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if previous = r; unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.Fields(spaced.String())
}

// IsTemplate reports whether an instruction file at this path is material for
// other projects or for tests, or is archived, so that what it names need not exist here. The
// file directly in templates/ or tests/ is about that folder, and is not, but one in template/ is.
func IsTemplate(file string) bool {
	const folders cues = "templates|template|boilerplate|starters|skeleton|stubs|tests|test|snapshots|archive|archived"
	for dir := range strings.SplitSeq(path.Dir(path.Dir(file)), "/") {
		if isOneOf(strings.ToLower(strings.Trim(dir, "_.")), folders) {
			return true
		}
	}
	return strings.Contains(file, "{{") || strings.Trim(path.Base(path.Dir(file)), "_.") == "template"
}
