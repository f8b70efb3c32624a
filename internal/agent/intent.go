package agent

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/source"
)

// Agents try every word after an @ as a file. What follows tells those that a
// person meant as imports from mentions, packages and addresses.

// barePaths lists what the path may be without the text attached to its end,
// longest first.
func (i Import) barePaths() []string {
	trimmed := strings.TrimRightFunc(i.Path, func(r rune) bool { return unicode.IsPunct(r) && r != '/' || unicode.IsSymbol(r) })
	end, inExtension := len(trimmed), false
	for at, r := range trimmed {
		isPart := unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune("._-/+@~ ", r)
		// Chinese puts no space after a name, so its extension is where it ends.
		if !isPart || inExtension && r >= utf8.RuneSelf && trimmed[at-1] != '.' {
			end = at
			break
		}
		inExtension = r == '.' && at > 0 && trimmed[at-1] != '.' && trimmed[at-1] != '/' || inExtension && r != '/' && r < utf8.RuneSelf
	}
	// A brace or a star makes it a pattern, and ":12" a place in a file.
	if rest := trimmed[end:]; rest == "" || strings.ContainsAny(rest[:1], `{<*$[\`) || len(rest) > 1 && rest[0] == ':' && unicode.IsDigit(rune(rest[1])) {
		return []string{trimmed}
	}
	return []string{trimmed, strings.TrimRight(trimmed[:end], ".")}
}

// isGluedByMistake reports whether what stands before the @ is only prose that
// lacks a space, not part of an address, a link, a quotation or an escape.
func (i Import) isGluedByMistake(file *source.File) bool {
	before, _ := utf8.DecodeLastRuneInString(strings.TrimRight(file.Text[:i.Range.Start], "*_"))
	return strings.ContainsRune("(:,;", before) || before >= utf8.RuneSelf && !unicode.In(before, unicode.Pi, unicode.Latin) && !strings.ContainsRune("「『", before)
}

// IsAlone reports whether the import has a line or a list item to itself.
func (i Import) IsAlone(file *source.File) bool {
	line := file.LineAt(i.Range.Start)
	return strings.TrimLeft(file.Text[line.Start:i.Range.Start], " \t-*+>0123456789.") == "" && isBlank(file.Text[i.Range.End:max(line.End, i.Range.End)])
}

// isDocument reports whether a file of this name is prose.
func isDocument(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".markdown", ".mdc", ".mdx", ".txt", ".rst", ".adoc":
		return true
	}
	return false
}

// canOnlyBeFile reports whether no package, person or decorator is written like this.
func canOnlyBeFile(written string) bool {
	switch path.Ext(written) {
	case ".json", ".yaml", ".yml", ".toml": // with a slash it may be @scope/package/tsconfig.json
		if !strings.Contains(written, "/") {
			return true
		}
	}
	isRelative := strings.HasPrefix(written, "./") || strings.HasPrefix(written, "../")
	return isDocument(written) && path.Base(written) != path.Ext(written) || isRelative && !strings.HasSuffix(written, "/")
}
