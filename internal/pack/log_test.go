package pack

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

func TestLogForms(t *testing.T) {
	for text, want := range map[string]string{
		"# Decisions\nintro\n## 2027-01-02 One\ntext\n### Detail\n---\n" +
			"## 2027/1/3 — Two": "0:2027-01-02 One|0:2027-01-03 Two",
		"# Log\n## 2027\n### [2027-01-02] One\ntext\n### Two (2027-01-03)\n" +
			"text": "4:2027|0:2027-01-02 One|0:2027-01-03 Two",
		"# ADRs\n## Template\n- Choice:\n## ADR-001: One\ntext\n## D-2 Two\n" +
			"text": "4:Template|1:ADR-001: One|1:D-2 Two",
		"# Decisions\n| ID | What |\n|-|-|\n| D1 | One |\n| D2 | Two |": "3:D1 | One|3:D2 | Two",
		"# Decisions\n- Keep it short\n- 2027-01-02: One\n  - more":     "3:One",
		"# Decisions\n## Storage\n- one\n## UTF-8 only\n- two\n```\n## 2027-01-02 Fenced\n" +
			"```": "2:Storage|2:UTF-8 only",
	} {
		var got []string
		for _, entry := range ReadLog(parse(t, text+"\n")).Entries {
			got = append(got, fmt.Sprintf("%d:%s", entry.Kind, entry.Name()))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestSaysIgnoresOnlyFormatting(t *testing.T) {
	const entry = "## 2027-01-02 One\n\n- Choice: keep `a  b` in snake_case, 因为简单\n- Reason: see [notes](x.md)\n"
	says := func(text string) (all []string) {
		for _, statement := range ReadLog(parse(t, text)).Entries[0].Statements() {
			all = append(all, statement.Says+statement.Under)
		}
		return all
	}
	for _, same := range [][2]string{
		{"- ", "* "}, {"\n", "\r\n"}, {"Choice:", "**Choice:**"}, {"Choice: ", "Choice："}, {" in ", "\n  in "},
		{"因为", "因为\n  "}, {"_", `\_`},
		{"\n- Reason", "\n\n- Reason"}, {"x.md)\n", "x.md)\n- Status: superseded,\n  see below\n\n---\n"},
		{"One\n", "One\n\n> **Superseded by** Two\n"},
		{"x.md)\n", "x.md)\nSuperseded by: Two\n"}, {"x.md)\n", "x.md)\n  Superseded by Two\n"},
		{"Choice: ", "**Choice：**"}, {", 因为", "**，**因为"},
	} {
		if got := says(strings.ReplaceAll(entry, same[0], same[1])); !slices.Equal(got, says(entry)) {
			t.Errorf("%q changed what it says: %q", same[1], got)
		}
	}
	for _, other := range [][2]string{{"a  b", "a b"}, {"keep", "Keep"}, {"x.md", "y.md"}, {"One", "Won"},
		{"x.md)\n", "x.md)\n- Note: more\n"}} {
		if slices.Equal(says(strings.ReplaceAll(entry, other[0], other[1])), says(entry)) {
			t.Errorf("%q went unnoticed", other[1])
		}
	}
}

func TestCatalog(t *testing.T) {
	catalog := NewCatalog(ReadLog(parse(t, "## 2027-01-01 Use C++\nx\n## 2027-01-01 Use C#\nx\n## 2027-01-02 Cache\n"+
		"x\n"+
		"## 2027-01-03 Cache\n- Supersedes: Cache\n## D-7: Old `way`\n- Status: superseded\n")).Entries)
	for name, want := range map[string]int{
		"Use C#": 1, "use c": 2, "2027/1/2 cache": 1, `"Cache" (2027-01-02)`: 1, "Cache": 2, "2027-01-03": 1,
		"2027-01-02 Cache (too slow)": 1,
		"d-7":                         1, "Old way": 1, "Cash": 0, "2027-01-09 Cache": 0,
	} {
		if got := catalog.Find(name, nil); len(got) != want {
			t.Errorf("%q finds %d entries, want %d", name, len(got), want)
		}
	}
	rows := NewCatalog(ReadLog(parse(t, "| Date | What | Why |\n|-|-|-|\n| 2027-01-02 | Use Go | fast |\n")).Entries)
	if len(rows.Find("use go", nil)) != 1 {
		t.Error("a row is not found by one of its cells")
	}
	var inForce []string
	for _, entry := range catalog.InForce() {
		inForce = append(inForce, entry.Name())
	}
	if want := []string{"2027-01-01 Use C++", "2027-01-01 Use C#", "2027-01-03 Cache"}; !slices.Equal(inForce, want) {
		t.Errorf("in force: %q", inForce)
	}
}

func FuzzLog(f *testing.F) {
	f.Add("# D\n| a | Status |\n|-|-|\n| 2027-01-02 | b |\n## 2027-01-02 One\n- Choice: a\n- Supersedes:\n" +
		"  - One (x)\n### Status\nold\n")
	f.Add("# D\n| a | Status |\n|-|-|\n| 2027-01-02 | b |\n#\nold-")
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := markdown.Parse(source.New("", text))
		if err != nil {
			return
		}
		log, end := ReadLog(doc), 0
		for _, entry := range log.Entries {
			if entry.Range.Start < end || entry.Range.End > len(text) {
				t.Fatalf("entry at %v overlaps the one before, or leaves the text", entry.Range)
			}
			entry.Statements()
			end = entry.Range.Start
		}
		Summarise(NewCatalog(log.Entries), true)
	})
}
