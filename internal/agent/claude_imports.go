package agent

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
)

// Claude Code parses a file as Markdown, and looks in each run of plain text
// for an @ at its start or after white space. So "**Note:**@a.md" and
// "[@a.md](a.md)" are imports, and "(@a.md)" is not.

// claudeExtensions are those that Claude Code was seen to import. It also imports a file with none.
const claudeExtensions = "md txt text rst adoc asciidoc org tex latex json yaml yml toml xml csv ini cfg conf" +
	" config properties env lock log diff patch html htm css scss sass less vue svelte astro ejs hbs pug jade" +
	" js jsx mjs cjs ts tsx mts cts py pyi pyw rb erb rake go rs java kt kts scala c cc cpp cxx h hpp hxx cs" +
	" swift php pl pm lua r dart ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for sql graphql" +
	" gql proto sh bash zsh fish ps1 bat cmd cmake make makefile gradle sbt"

func isClaudeText(name string) bool {
	ending := strings.ToLower(extension(name))
	return ending == "" || shell.InList(claudeExtensions, ending[1:])
}

// extension is path.Ext, but a name such as ".env" has none.
func extension(name string) string {
	return path.Ext(strings.TrimLeft(name[strings.LastIndexByte(name, '/')+1:], "."))
}

func claudeImports(p *project.Project, file *source.File) []Import {
	doc, err := p.Markdown(file.Path)
	if err != nil {
		return nil // the linter reports a file that cannot be parsed
	}
	return markdownImports(doc)
}

func markdownImports(doc *markdown.Document) []Import {
	var imports []Import
	_, start := claudeFrontMatter(doc.File)
	for _, block := range doc.Blocks {
		if block.Range.End <= start || !strings.Contains(doc.Slice(block.Range), "@") {
			continue
		}
		if block.Kind == markdown.HTML {
			imports = append(imports, htmlImports(doc, block)...)
		} else {
			imports = append(imports, proseImports(doc, block)...)
		}
	}
	return imports
}

// htmlImports finds the imports in an HTML block. They load only beside a comment that starts the block.
func htmlImports(doc *markdown.Document, block markdown.Block) []Import {
	if strings.HasPrefix(doc.Slice(doc.Trim(block.Lines[0])), "<pre") {
		return nil // it is a code block
	}
	imports := importsIn(doc, outsideComments(doc, block.Range))
	if !startsWithComment(doc, block) {
		for i := range imports {
			imports[i].Fault = InHTML
		}
	}
	return imports
}

func proseImports(doc *markdown.Document, block markdown.Block) []Import {
	runs := doc.TextRuns(block)
	if block.Kind == markdown.TableRow { // Claude Code knows no tables, so a bar is text
		for i, run := range runs {
			runs[i].Start = len(strings.TrimSuffix(doc.Text[:run.Start], "|"))
			runs[i].End = len(doc.Text) - len(strings.TrimPrefix(doc.Text[run.End:], "|"))
		}
	}
	imports := importsIn(doc, runs)
	for i, imported := range imports {
		if imported.Fault == NoFault && strings.HasPrefix(doc.Text[imported.Range.End-1:], "/_") {
			start := imported.Range.Start
			imports[i] = importAt(doc, source.Range{Start: start, End: min(block.Range.End, start+maxPath)})
			imports[i].Fault = Emphasized
		}
	}
	if isItemText(doc, block) {
		return withRawImports(doc, block, imports)
	}
	return imports
}

// withRawImports is for a list item, which Claude Code first searches as it is written, code and comments included.
func withRawImports(doc *markdown.Document, block markdown.Block, inText []Import) []Import {
	pending := map[Import]bool{} // in the text, and not found by the raw search
	for _, imported := range inText {
		pending[imported] = true
	}
	raw := slices.DeleteFunc(importsIn(doc, block.Lines), func(i Import) bool { return i.Fault != NoFault })
	for i, imported := range raw {
		raw[i].Accidental = !pending[imported]
		delete(pending, imported)
	}
	return append(raw, slices.DeleteFunc(inText, func(i Import) bool { return !pending[i] })...)
}

// isItemText reports whether a block is text directly in a list item, not in a quote there.
func isItemText(doc *markdown.Document, block markdown.Block) bool {
	if block.Item == markdown.None || block.Kind != markdown.Paragraph && block.Kind != markdown.TableRow {
		return false
	}
	return !strings.HasSuffix(strings.TrimSpace(doc.Text[block.Range.Start:block.Lines[0].Start]), ">")
}

func importsIn(doc *markdown.Document, runs []source.Range) []Import {
	var imports []Import
	for _, run := range runs {
		for rest := run; strings.Contains(doc.Slice(rest), "@"); {
			rest.Start += strings.IndexByte(doc.Slice(rest), '@')
			imported := importAt(doc, rest)
			before, size := utf8.DecodeLastRuneInString(doc.Text[run.Start:rest.Start])
			if size > 0 && !isJavaScriptSpace(before) {
				imported.Fault = Attached
			}
			if imported.Path != "" && len(imported.Path) <= maxPath {
				imports = append(imports, imported)
			}
			rest.Start = imported.Range.End
		}
	}
	return imports
}

// importAt reads the import whose @ starts r.
func importAt(doc *markdown.Document, r source.Range) Import {
	r.End = r.Start + wordLength(doc.Slice(r))
	name, _, _ := strings.Cut(doc.Slice(r)[1:], "#")
	name = strings.ReplaceAll(name, `\ `, " ")
	// The end of a sentence comes off, but only after ".md".
	if bare := strings.TrimRight(name, ".,:;!?)]}"); strings.EqualFold(path.Ext(bare), ".md") {
		name = bare
	}
	imported := Import{Range: r, Path: name}
	if strings.IndexAny(name, letters+"0123456789._-/") != 0 && !strings.HasPrefix(name, "~/") {
		imported.Fault = OddStart
	} else if !isClaudeText(name) {
		imported.Fault = FileType
	}
	return imported
}

// wordLength ends a path at white space or a backslash, but not at the two together.
func wordLength(text string) int {
	for i, r := range text {
		isEscapedSpace := strings.HasPrefix(text[i:], `\ `) || r == ' ' && strings.HasSuffix(text[:i], `\`)
		if !isEscapedSpace && (isJavaScriptSpace(r) || r == '\\') {
			return i
		}
	}
	return len(text)
}
