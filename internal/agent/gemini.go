package agent

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/source"
)

// geminiNames is GEMINI.md, after any names that the project's settings add.
func (l *loader) geminiNames() []string {
	var settings struct {
		Context struct{ FileName any }
	}
	l.readSettings(path.Join(l.Dir, ".gemini/settings.json"), &settings)
	values, isList := settings.Context.FileName.([]any)
	if !isList {
		values = []any{settings.Context.FileName}
	}
	var names []string
	for _, value := range values {
		if name, ok := value.(string); ok && !isBlank(name) {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return append(names, project.GeminiFile)
}

func (l *loader) loadGemini() {
	bases, folders := l.geminiNames(), l.repositoryFolders()
	var names []string
	found := map[string]bool{}
	for _, dir := range folders {
		for _, base := range bases {
			name := path.Join(dir, base)
			if file := l.read(name); file != nil && !found[file.Path] {
				names, found[file.Path] = append(names, name), true
			}
		}
	}
	slices.Sort(names) // by path, not by depth

	var parts []string
	for _, name := range names {
		if file := l.read(name); file != nil {
			var text strings.Builder
			l.expand(&text, name, file, nil)
			if trimmed := strings.TrimFunc(decode(text.String()), isJavaScriptSpace); trimmed != "" {
				parts = append(parts, fmt.Sprintf("--- Context from: %[1]s ---\n%[2]s\n--- End of Context from: %[1]s ---", l.project.Abs(name), trimmed))
			}
		}
	}
	l.leaveOutAgents(folders, "is neither imported by a GEMINI.md nor named in context.fileName")
	l.setText(parts)
}

func isJavaScriptSpace(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) }

// expand writes a file with each import replaced by the file that it names, or
// by a comment. trail holds the imports that led here.
func (l *loader) expand(out *strings.Builder, name string, file *source.File, trail []string) {
	l.addWhole(name, file, len(trail))
	done := 0
	for _, imported := range Imports(l.project, Gemini, file) {
		target, inside := Gemini.Target(l.project, File{Name: name, Source: file}, imported.Path)
		if imported.Glued || l.err != nil {
			continue
		}
		if len(trail) == Gemini.MaxHops() {
			if inside && l.exists(target) {
				l.leaveOut(target, tooDeep(Gemini))
			}
			continue
		}
		out.WriteString(file.Text[done:imported.Range.Start])
		done = imported.Range.End
		if comment := l.geminiRefusal(imported.Path, target, inside, trail); comment != "" {
			l.spend(len(comment))
			fmt.Fprintf(out, "<!-- %s -->", comment)
		} else if next := l.read(target); next != nil {
			fmt.Fprintf(out, "<!-- Imported from: %s -->\n", imported.Path)
			l.expand(out, target, next, append(trail, target))
			fmt.Fprintf(out, "\n<!-- End of import from: %s -->", imported.Path)
		}
	}
	out.WriteString(file.Text[done:])
}

// geminiRefusal is what Gemini writes in place of an import that it does not follow.
func (l *loader) geminiRefusal(written, target string, inside bool, trail []string) string {
	err := safefile.ErrOutside
	if scheme, _, isURL := strings.Cut(written, "://"); inside && (!isURL || !slices.Contains([]string{"file", "http", "https"}, scheme)) {
		_, err = l.project.Read(target)
	}
	cause := ""
	switch {
	case errors.Is(err, safefile.ErrOutside), errors.Is(err, safefile.ErrLinkLoop):
		cause = "Path traversal attempt"
	case slices.Contains(trail, target):
		return "File already processed: " + written
	case errors.Is(err, safefile.ErrNotFile):
		cause = "EISDIR: illegal operation on a directory, read"
	case err != nil && isNoFile(err):
		cause = "ENOENT: no such file or directory"
		if slices.ContainsFunc(Folders(path.Dir(target)), l.exists) {
			cause = "ENOTDIR: not a directory"
		}
		cause += ", access '" + l.project.Abs(target) + "'"
	default:
		return ""
	}
	l.leaveOut("@"+written, "names no file in the repository, so the word is replaced by an error comment")
	return "Import failed: " + written + " - " + cause
}

// geminiImports reads imports as Gemini CLI does: not as Markdown, so that only
// backticks protect an @, and a BOM before one hides it.
func geminiImports(text string) []Import {
	const space = " \t\r\n"
	var imports []Import
	code := backtickRegions(text)
	for at := 0; ; {
		i := strings.IndexByte(text[at:], '@')
		if i < 0 {
			return imports
		}
		word := source.Range{Start: at + i, End: len(text)}
		if end := strings.IndexAny(text[word.Start:], space); end >= 0 {
			word.End = word.Start + end
		}
		at = word.End
		for len(code) > 0 && code[0].End <= word.Start {
			code = code[1:]
		}
		name := text[word.Start+1 : word.End]
		if name == "" || len(name) > maxPath || !startsGeminiPath(name[0]) || len(code) > 0 && code[0].Contains(word.Start) {
			continue
		}
		imports = append(imports, Import{Range: word, Path: name, Glued: word.Start > 0 && strings.IndexByte(space, text[word.Start-1]) < 0})
	}
}

func startsGeminiPath(c byte) bool {
	return c == '.' || c == '/' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// backtickRegions finds what the pattern (`+)([\s\S]*?)\1 matches, in linear
// time. The opener is the longest part of a run of backticks that occurs again.
func backtickRegions(text string) []source.Range {
	var runs []source.Range
	for i := range len(text) {
		if n := len(runs); text[i] == '`' && n > 0 && runs[n-1].End == i {
			runs[n-1].End++
		} else if text[i] == '`' {
			runs = append(runs, source.Range{Start: i, End: i + 1})
		}
	}
	longestAfter := make([]int, len(runs))
	for i := len(runs) - 2; i >= 0; i-- {
		longestAfter[i] = max(longestAfter[i+1], runs[i+1].Len())
	}
	var regions []source.Range
	done := 0
	for i, run := range runs {
		for run.Start = max(run.Start, done); run.Len() > 0; run.Start = done {
			size := max(min(run.Len(), longestAfter[i]), run.Len()/2)
			if size == 0 {
				break
			}
			inner := run.Start + size
			done = inner + strings.Index(text[inner:], text[run.Start:inner]) + size
			regions = append(regions, source.Range{Start: run.Start, End: done})
		}
	}
	return regions
}
