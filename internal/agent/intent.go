package agent

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// Agents try every word after an @ as a file. What follows tells those that a
// person meant as imports from mentions, packages and addresses.

// barePaths lists what the path may be without the text attached to its end,
// longest first: "a.md's" may be "a.md".
func (i Import) barePaths() []string {
	trimmed := strings.TrimRightFunc(i.Path, func(r rune) bool {
		return r != '/' && unicode.In(r, unicode.Punct, unicode.Symbol)
	})
	end := nameLength(trimmed)
	rest := trimmed[end:]
	isPattern := strings.IndexAny(rest, `{<*$[\`) == 0
	isLineNumber := len(rest) > 1 && rest[0] == ':' && unicode.IsDigit(rune(rest[1]))
	if rest == "" || isPattern || isLineNumber {
		return []string{trimmed}
	}
	return []string{trimmed, strings.TrimRight(trimmed[:end], ".")}
}

// nameLength finds where a file's name ends in text. Chinese puts no space
// after a name, so there it ends with its extension.
func nameLength(text string) int {
	for at, r := range text {
		isPart := unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || strings.ContainsRune("._-/+@~ ", r)
		if !isPart || r >= utf8.RuneSelf && endsInExtension(text[max(at-len("a.markdown"), 0):at]) {
			return at
		}
	}
	return len(text)
}

func endsInExtension(name string) bool {
	ending := extension(name)
	return len(ending) > len(".") && len(ending) == utf8.RuneCountInString(ending)
}

// isGluedByMistake reports whether what stands before the @ is only prose that
// lacks a space, not part of an address, a link, a quotation or an escape.
func (i Import) isGluedByMistake(file *source.File) bool {
	before, _ := utf8.DecodeLastRuneInString(strings.TrimRight(file.Text[:i.Range.Start], "*_"))
	opensQuote := unicode.Is(unicode.Pi, before) || strings.ContainsRune("「『", before)
	needsNoSpace := before >= utf8.RuneSelf && !unicode.Is(unicode.Latin, before)
	return strings.ContainsRune("(:,;", before) || needsNoSpace && !opensQuote
}

// IsAlone reports whether the import has a line or a list item to itself, but for punctuation.
func (b BrokenImport) IsAlone() bool {
	file := b.From.Source
	line := file.LineAt(b.Range.Start)
	before, after := file.Text[line.Start:b.Range.Start], file.Text[b.Range.End:max(line.End, b.Range.End)]
	hasWordsAttached := strings.ContainsFunc(strings.TrimPrefix(b.Path, b.Written), unicode.IsLetter)
	return strings.TrimLeft(before, " \t-*+>0123456789."+source.BOM) == "" && isBlank(after) && !hasWordsAttached
}

// IsSurelyMeant reports whether the import can be nothing else: it stands alone, or
// leads a CLAUDE.md or a GEMINI.md to the AGENTS.md of its own folder. In a sentence,
// an @ may only point at a file that nobody wants in every session.
func (b BrokenImport) IsSurelyMeant() bool {
	dir, base := path.Split(b.Target)
	pointers := append(ClaudeFiles(dir), path.Join(dir, project.GeminiFile))
	return b.IsAlone() || base == project.AgentsFile && slices.Contains(pointers, b.From.Name)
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
	return isDocument(written) && extension(written) != "" || isRelative && !strings.HasSuffix(written, "/")
}
