package agent

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// Gemini is Google's Gemini CLI.
const Gemini Name = "gemini"

func gemini() model {
	imports := func(_ *project.Project, file *source.File) []Import { return geminiImports(file.Text) }
	return model{name: Gemini, title: "Gemini CLI", load: (*loader).loadGemini, imports: imports, maxHops: 5}
}

// geminiNames is GEMINI.md, after any names that the project's settings add.
func (l *loader) geminiNames() []string {
	var settings struct {
		Context struct{ FileName any }
	}
	l.readSettings(path.Join(l.Dir, ".gemini/settings.json"), &settings)
	return append(textsOf(settings.Context.FileName), project.GeminiFile)
}

// GeminiLoadsAgents reports whether Gemini CLI gets the pack's AGENTS.md, by an import or by its settings.
func GeminiLoadsAgents(p *project.Project) bool {
	agents, _ := p.Resolve(p.AgentsPath()) // "" if it leads nowhere
	loaded, err := Load(p, Gemini, p.PackDir)
	return err == nil && loaded.Has(agents)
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
				const frame = "--- Context from: %[1]s ---\n%[2]s\n--- End of Context from: %[1]s ---"
				parts = append(parts, fmt.Sprintf(frame, l.project.Abs(name), trimmed))
			}
		}
	}
	l.leaveOutAgents(folders, "is neither imported by a GEMINI.md nor named in context.fileName")
	l.setText(parts)
}

// expand writes a file with each import replaced by the file that it names, or
// by a comment. trail holds the imports that led here.
func (l *loader) expand(out *strings.Builder, name string, file *source.File, trail []string) {
	l.addWhole(name, file, len(trail))
	done := 0
	for _, imported := range importsFor(l.project, Gemini, file) {
		target, inside := Gemini.Target(File{Name: name, Source: file}, imported.Path)
		if imported.Fault != NoFault || l.err != nil {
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
		l.spend(imported.Range.Len())
		var next *source.File
		if inside {
			next = l.read(target)
		}
		switch {
		case next == nil:
			// Gemini adds Node's words for the cause, which differ by system and version.
			fmt.Fprintf(out, "<!-- Import failed: %s -->", imported.Path)
			l.leaveOut("@"+imported.Path, "names no file in the repository, so an error comment replaces the word")
		case slices.Contains(trail, target):
			fmt.Fprintf(out, "<!-- File already processed: %s -->", imported.Path)
		default:
			fmt.Fprintf(out, "<!-- Imported from: %s -->\n", imported.Path)
			l.expand(out, target, next, append(trail, target))
			fmt.Fprintf(out, "\n<!-- End of import from: %s -->", imported.Path)
		}
	}
	out.WriteString(file.Text[done:])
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
		imported := Import{Range: word, Path: text[word.Start+1 : word.End]}
		inCode := len(code) > 0 && code[0].Contains(word.Start)
		switch {
		case inCode || imported.Path == "" || len(imported.Path) > maxPath:
			continue
		case word.Start > 0 && strings.IndexByte(space, text[word.Start-1]) < 0:
			imported.Fault = Attached
		case strings.IndexByte(letters+"./", imported.Path[0]) < 0:
			imported.Fault = OddStart
		}
		imports = append(imports, imported)
	}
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
