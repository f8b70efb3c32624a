package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

const sample = "---\ntitle: x\n---\n# *One*\n\n- a `b\n  c` [d](<e f.md>)\n  - ![g](h\\_.png) <!-- i -->\n\nTwo\n---\n\n" +
	"```sh\nj\n```\n\n| k | l |\n|---|---|\n| `m \\| n` | |\n\n[o]: p.md\n\n> q\n"

func TestSameRangesInEveryForm(t *testing.T) {
	for _, text := range []string{sample, source.BOM + strings.ReplaceAll(sample, "\n", "\r\n")} {
		doc, err := Parse(source.New("a.md", text))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		add := func(kind any, r source.Range) {
			got = append(got, fmt.Sprint(kind, " ", strings.ReplaceAll(doc.Slice(r), "\r", "")))
		}
		for _, block := range doc.Blocks {
			add(block.Kind, block.Range)
		}
		for _, heading := range doc.Headings {
			add(heading.Text, heading.Range)
		}
		for _, span := range doc.Spans {
			add(span.Text, span.Outer)
		}
		for _, link := range doc.Links {
			add(link.Dest, link.DestRange)
		}
		add("comment", doc.Comments[0])
		want := []string{
			"1 # *One*", "0 - a `b\n  c` [d](<e f.md>)", "0   - ![g](h\\_.png) <!-- i -->", "1 Two\n---", "2 ```sh\nj\n```", "4 | k | l |",
			"4 | `m \\| n` | |", "6 [o]: p.md", "0 > q", "One *One*", "Two Two", "b c `b\n  c`", "m | n `m \\| n`",
			"e f.md e f.md", "h_.png h\\_.png", "p.md p.md", "comment <!-- i -->",
		}
		if !slices.Equal(got, want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestAnOpeningRuleIsNotFrontMatter(t *testing.T) {
	doc, _ := Parse(source.New("a.md", "---\n\n# Goal\n\nShip it.\n\n---\n"))
	if doc.FrontMatter.Len() > 0 || len(doc.Headings) != 1 {
		t.Errorf("front matter %v, %d headings", doc.FrontMatter, len(doc.Headings))
	}
}

func TestARuleBelowATableMakesNoHeading(t *testing.T) {
	doc, err := Parse(source.New("a.md", "Title\n---\nResults:\n| a |\n|-|\n| b |\n---\n"))
	if err != nil || len(doc.Headings) != 1 || doc.Blocks[1].Kind != Paragraph || doc.Blocks[4].Kind != ThematicBreak {
		t.Errorf("got %+v, %v", doc, err)
	}
}

func TestLinesThatEndInCRAreRefused(t *testing.T) {
	if _, err := Parse(source.New("a.md", "# A\r\rtext\r")); err == nil || !strings.Contains(err.Error(), "CR alone") {
		t.Errorf("got %v", err)
	}
}

func TestQuadraticInputsAreRefused(t *testing.T) {
	var indented, backticks strings.Builder
	for depth := range 1400 {
		indented.WriteString(strings.Repeat("  ", depth) + "- a\n")
		backticks.WriteString(strings.Repeat("`", depth+1) + " a ")
	}
	for name, text := range map[string]string{
		"items": strings.Repeat("- ", 1<<16) + "a", "quotes": strings.Repeat(">", 1<<17), "links": strings.Repeat("[a](", 1<<16),
		"emphasis": strings.Repeat("*a_ ", 1<<16), "emphasis on lines": strings.Repeat("*a_\n", 1<<16), "indentation": indented.String(),
		"heading": "# " + strings.Repeat("[a](", 1<<16), "comments": strings.Repeat("a <!--", 1<<16), "backticks": "a " + backticks.String(),
		"definitions": strings.Repeat("[a]: b\n", 1<<14), "lines": strings.Repeat("\n", 1<<18), "spans": strings.Repeat("`a` ", 1<<15), "headings": strings.Repeat("# a\n", 1<<15),
		"cells": "|a|b|\n|-|-|\n" + strings.Repeat("|a|b|\n", 1<<16), "nested lists": strings.Repeat(strings.Repeat("- ", 30)+"a\n", 1<<13),
	} {
		if _, err := Parse(source.New("a.md", text)); err == nil || !strings.HasPrefix(err.Error(), "a.md:") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestLargeHonestInputsAreRead(t *testing.T) {
	wide := strings.Repeat("|a", 4000) + "\n" + strings.Repeat("|-", 4000) + "\n" + strings.Repeat("b\n", 8000)
	for text, blocks := range map[string]int{
		strings.Repeat("**bold** `code` [x] a<b ", 2000):                                                         1,
		"|a|b|\n|-|-|\n" + strings.Repeat("| `a_b` | *c* [x](y) |\n", 5000):                                      5001,
		strings.Repeat("## 2027-01-02 A\n\n- Choice: a\n- Rejected: b\n- Reason: c\n- Revisit if: d\n\n", 10000): 50000,
		wide: 1, // as a paragraph
	} {
		if doc, err := Parse(source.New("a.md", text)); err != nil || len(doc.Blocks) != blocks {
			t.Errorf("%.20q: %v", text, err)
		}
	}
}

// checkRanges holds a document to what every reader of it assumes.
func checkRanges(t interface{ Fatalf(string, ...any) }, text string) {
	doc, err := Parse(source.New("a.md", text))
	if err != nil {
		return
	}
	end := 0
	for _, block := range doc.Blocks {
		if block.Range.Start < end || block.Range.Len() < 0 || block.Range.End > len(text) {
			t.Fatalf("%q: block %v after %d", text, block.Range, end)
		}
		end = block.Range.End
		doc.ComparableText(block)
	}
	for _, span := range doc.Spans {
		if outer := doc.Slice(span.Outer); outer[0] != '`' || outer[len(outer)-1] != '`' || !doc.InCode(span.Range.Start) {
			t.Fatalf("%q: span %q", text, outer)
		}
	}
	end = 0
	for _, block := range findGenerated(doc) {
		if at, _ := doc.GeneratedAt(block.Start); block.Start < end || block.End > len(text) || at != block {
			t.Fatalf("%q: generated block %v after %d", text, block, end)
		}
		end = block.End
	}
	for _, heading := range doc.Headings {
		if heading.Body.Len() < 0 || heading.Body.Start < heading.Range.End {
			t.Fatalf("%q: heading %+v", text, heading)
		}
	}
}

func TestRangesHoldForAnyMarkers(t *testing.T) {
	lines := []string{"<!-- a:start -->", "<!-- a:end -->", "<!-- BEGIN b -->", "<!-- END b -->", "<c-d>", "</c-d>", "", "```", "字\r"}
	seeded.Check(t, func(t *rapid.T) {
		checkRanges(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(lines), 6, 24).Draw(t, "lines"), "\n"))
	})
}

func TestRangesHoldForAnyText(t *testing.T) {
	pieces := []string{"\n", "\n", "\r\n", "\t", " ", "  ", "- ", "1. ", ">", "# ", "---", "===", "```", "~~~", "`", "|", "|-|", "[a]", "(b)", ": c", "<!--", "-->", "<p>", "字", "*"}
	seeded.Check(t, func(t *rapid.T) {
		checkRanges(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 24).Draw(t, "pieces"), ""))
	})
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add(">\t-")
	f.Fuzz(func(t *testing.T, text string) { checkRanges(t, text) })
}
