package agent

import (
	"path"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// maxPath is Linux's limit on a path. A longer word names no file.
const maxPath = 4096

// Import is an @ outside code, and the word after it.
type Import struct {
	Range source.Range // from the @ to the end of the word
	Path  string       // what the agent looks for
	// Glued is set if other text stands directly before the @, so that the
	// agent does not see an import at all.
	Glued bool
}

// MaxHops is the length of the longest chain of imports that the agent follows.
func (n Name) MaxHops() int {
	switch n {
	case Codex:
		return 0
	case Gemini:
		return 5
	}
	return 4 // Copilot's limit is not documented, so it is given Claude's
}

type importsKey struct {
	gemini bool
	path   string
}

// Imports lists a file's imports as the agent reads them.
func Imports(p *project.Project, n Name, file *source.File) []Import {
	if n == Codex {
		return nil
	}
	memo := project.MemoSaved[[]Import]
	if p.IsBuffer(file.Path) {
		memo = project.Memo[[]Import]
	}
	// A file that cannot be parsed has no imports to speak of.
	imports, _ := memo(p, importsKey{n == Gemini, file.Path}, func() ([]Import, error) {
		if !strings.Contains(file.Text, "@") {
			return nil, nil
		}
		if n == Gemini {
			return geminiImports(file.Text), nil
		}
		doc, err := p.Markdown(file.Path)
		if err != nil {
			return nil, err
		}
		return markdownImports(doc), nil
	})
	return imports
}

// markdownImports reads imports as Claude Code documents them. Where its docs
// are silent (after a BOM, in emphasis, before a #fragment) the import counts,
// so that no finding rests on a guess.
func markdownImports(doc *markdown.Document) []Import {
	var imports []Import
	for _, block := range doc.Blocks {
		if block.Kind == markdown.Code || block.Kind == markdown.LinkDefinition {
			continue
		}
		lines := block.Lines
		if block.Kind == markdown.TableRow {
			lines = block.Cells
		}
		for _, line := range lines {
			imports = appendLineImports(imports, doc, line)
		}
	}
	return imports
}

func appendLineImports(imports []Import, doc *markdown.Document, line source.Range) []Import {
	for at := line.Start; ; {
		i := strings.IndexByte(doc.Text[at:line.End], '@')
		if i < 0 {
			return imports
		}
		at += i
		if doc.InCode(at) || doc.InComment(at) {
			at++
			continue
		}
		word := source.Range{Start: at, End: at + wordLength(doc.Text[at:line.End])}
		before := strings.TrimRight(doc.Text[line.Start:at], "*_")
		previous, _ := utf8.DecodeLastRuneInString(before)
		name := doc.Text[at+1 : word.End]
		if marker := max(strings.LastIndex(name, "**"), strings.LastIndex(name, "__")); marker > 0 && strings.Trim(name[marker+2:], ".,:;") == "" {
			name = name[:marker]
		}
		name, _, _ = strings.Cut(strings.TrimRight(name, "*_"), "#")
		if name != "" && len(name) <= maxPath {
			imports = append(imports, Import{Range: word, Path: strings.ReplaceAll(name, `\ `, " "), Glued: before != "" && !unicode.IsSpace(previous)})
		}
		at = word.End
	}
}

// wordLength ends a path at white space, unless that is a space after a
// backslash, and at a comment or at a backslash that breaks the line.
func wordLength(text string) int {
	for i, r := range text {
		if unicode.IsSpace(r) && (r != ' ' || text[i-1] != '\\') || strings.HasPrefix(text[i:], "<!--") || text[i:] == `\` {
			return i
		}
	}
	return len(text)
}

// Target is the project path that an import in a file asks for. It
// reports false for one that leaves the repository.
func (n Name) Target(p *project.Project, from File, written string) (string, bool) {
	target := path.Join(path.Dir(from.Name), written)
	// Gemini starts from a symlink's own folder. The others do not say, so either counts.
	if n != Gemini && from.Name != from.Source.Path {
		beside := path.Join(path.Dir(from.Source.Path), written)
		if _, err := p.Read(beside); err == nil {
			target = beside
		}
	}
	return target, !path.IsAbs(written) && !strings.HasPrefix(written, "~") && target != ".." && !strings.HasPrefix(target, "../")
}

// ImportOf is the import that names target from a file in dir.
func ImportOf(dir, target string) string {
	relative, _ := filepath.Rel(dir, target) // it cannot fail for two project paths
	return "@" + strings.ReplaceAll(filepath.ToSlash(relative), " ", `\ `)
}

// Loads reports whether an agent that reads entry, such as a CLAUDE.md or a
// GEMINI.md, gets target too: the two are one file, or imports lead to it.
func Loads(p *project.Project, n Name, entry, target string) bool {
	return isReached(p, n, []string{entry}, target)
}

type reachedKey struct {
	agent   Name
	entries string
}

func isReached(p *project.Project, n Name, entries []string, target string) bool {
	reached, _ := project.Memo(p, reachedKey{n, strings.Join(entries, "\x00")}, func() (map[string]bool, error) {
		reached := map[string]bool{}
		walk(p, n, entries, func(file File) bool {
			reached[file.Source.Path] = true
			return true
		})
		return reached, nil
	})
	target, err := p.Resolve(target)
	return err == nil && reached[target]
}

// walk visits the entries and all that they import, nearest first and each file
// once, as deep as the agent goes. It follows a file's imports if visit says so.
func walk(p *project.Project, n Name, entries []string, visit func(File) bool) {
	seen := map[string]bool{}
	for hops := 0; hops <= n.MaxHops(); hops++ {
		var next []string
		for _, name := range entries {
			file, err := p.Read(name)
			if err != nil || seen[file.Path] {
				continue
			}
			seen[file.Path] = true
			from := File{Name: name, Source: file, Hops: hops}
			if !visit(from) {
				continue
			}
			for _, imported := range Imports(p, n, file) {
				if target, inside := n.Target(p, from, imported.Path); inside && !imported.Glued {
					next = append(next, target)
				}
			}
		}
		entries = next
	}
}
