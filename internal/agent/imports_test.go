package agent

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

// checkImports holds both readers to what their callers rely on.
func checkImports(t rapid.TB, text string) {
	file := source.New("CLAUDE.md", text)
	lists := [][]Import{geminiImports(text)}
	if doc, err := markdown.Parse(file); err == nil {
		lists = append(lists, markdownImports(doc))
		if kept := claudeText(doc); len(kept) > len(text) {
			t.Fatalf("%q grew to %q", text, kept)
		}
	}
	for _, imports := range lists {
		for _, imported := range imports {
			if text[imported.Range.Start] != '@' {
				t.Fatalf("%+v does not start at an @", imported)
			}
			word := strings.ReplaceAll(file.Slice(imported.Range), `\ `, " ")
			for _, name := range append(imported.barePaths(), imported.Path) {
				if !strings.HasPrefix(word, "@"+name) {
					t.Fatalf("%q is not the start of %q", name, word)
				}
			}
			BrokenImport{Import: imported, From: File{Source: file}}.IsAlone()
			imported.isGluedByMistake(file)
		}
	}
}

func pieces(choices ...string) *rapid.Generator[string] {
	join := func(parts []string) string { return strings.Join(parts, "") }
	return rapid.Map(rapid.SliceOf(rapid.SampledFrom(choices)), join)
}

func TestImportRanges(t *testing.T) {
	t.Parallel()
	text := pieces("@", "a.md", ".", "/", " ", `\`, "\n", "\r\n", "\t", "`", "**", "_", "#", "，", "文",
		"---\n", "|", "- ", ">", "<!--", "-->", source.BOM)
	seeded.Check(t, func(t *rapid.T) { checkImports(t, text.Draw(t, "text")) })
}

func FuzzImports(f *testing.F) {
	f.Add("Read @AGENTS.md, **@a\\ b.md** `@c`\n| @d |\n|-|\n先读@文.md。")
	f.Fuzz(func(t *testing.T, text string) { checkImports(t, text) })
}

// backtrack matches (`+)([\s\S]*?)\1 the slow way, as a regular expression engine does.
func backtrack(text string) []source.Range {
	var regions []source.Range
	for at := 0; at < len(text); {
		end := at + 1
		for size := len(text[at:]) - len(strings.TrimLeft(text[at:], "`")); size > 0; size-- {
			if i := strings.Index(text[at+size:], text[at:at+size]); i >= 0 {
				end = at + size + i + size
				regions = append(regions, source.Range{Start: at, End: end})
				break
			}
		}
		at = end
	}
	return regions
}

func TestBacktickRegions(t *testing.T) {
	t.Parallel()
	seeded.Check(t, func(t *rapid.T) {
		text := pieces("`", "``", "```", "a").Draw(t, "text")
		if got, want := backtickRegions(text), backtrack(text); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
