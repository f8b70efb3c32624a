package pack

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func listed(entries []*Entry, all bool) (titles []string) {
	for _, summary := range Summarise(NewCatalog(entries), all) {
		titles = append(titles, summary.Title)
	}
	return titles
}

func TestWhatAReaderWouldList(t *testing.T) {
	const table = "| Plan | Cost |\n|-|-|\n| Small | 1 |\n"
	for text, want := range map[string]string{
		"# Decisions (updated 2027-01-02)\n## Cache\nOn disk.\n## 2027-01-03 Queue\nx": "Cache; Queue",
		"# Cache\nintro\n# Queue\nIn memory.\n## 2027-01-03 Locks\nx":                  "Queue; Locks",
		"# Log\n## How to read this\nx\n### Context\ny\n## D-1 Cache\nx":               "D-1 Cache",
		"# Log\n## Backend\nOur servers.\n### D-1 Cache\nx\n\n---\n_The end._":         "D-1 Cache",
		"# Log\n## Hosting\n" + table + "## D-1 Cache\n" + table:                       "Hosting; D-1 Cache",
		"# Log\n## 二期\n| 编号 | 决定 | 原因 |\n|-|-|-|\n| 1 | 用队列 | 快 |\n\n" +
			"备注。": "1 | 用队列",
		"# Log\n## Spring\n| # | What |\n|-|-|\n| D-1 | Cache |\n## Key decisions\n" + table: "D-1 | Cache; Small | 1",
		"# Log\n## 2027\n- 2027-01-02: Cache\n- 2027-01-03: Queue":                           "Cache; Queue",
		"# Log\n| ID | Title |\n|-|-|\n| D-1 | Cache |\n\n## D-1 Cache\nx":                   "D-1 Cache",
		"# Log\n## D-1 Cache\nx\n## Context\ny\n## Costs\nz\n## D-2 Queue\nx":                "D-1 Cache; D-2 Queue",
	} {
		if got := strings.Join(listed(ReadLog(parse(t, text+"\n")).Entries, true), "; "); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestFieldsInBold(t *testing.T) {
	for _, body := range []string{
		"**Context.** Few users.\n\n**Choice.** Use files.\n\n**Rejected.**\n\nSQL\n",
		"**Decision:** Use files.  \n**Consequences:** No joins.\n**Alternatives rejected:** SQL\n**Supersedes:** —\n",
	} {
		entries := ReadLog(parse(t, "# Log\n## D-1 Storage\n"+body)).Entries
		got := Summarise(NewCatalog(entries), true)[0]
		if got.Choice != "Use files." || got.Rejected != "SQL" || len(got.Supersedes) > 0 ||
			entries[0].UsesOurLabels() {
			t.Errorf("%q: got %+v", body, got)
		}
	}
}

func TestDecisionsInsideATopic(t *testing.T) {
	for text, want := range map[string]string{
		"## Storage\n### Keep cents\nx\n#### Sums\ny\n### Use UTC\nz":                 "Keep cents; Use UTC",
		"## Storage\nOn disk.\n### Keep cents\nDecision: x\n### Use UTC\nDecision: y": "Keep cents; Use UTC",
		"## Keep cents\nSums stay exact.\n### Timings\nx\n### Migration\ny":           "Keep cents",
		"## Keep cents\n### Context\nx\n### Timings\ny":                               "Keep cents",
		"## Centimes\n### Pourquoi\nx\n## UTC\n### Pourquoi\ny":                       "Centimes; UTC",
		"### D-1 A\nx\n### D-2 B\nx\n### D-3 C\nx\n## Reviews\n### Heard\n- y":        "D-1 A; D-2 B; D-3 C",
		"### D-1 Cents\nx\n## Clocks\n### Use UTC\nDecision: y":                       "D-1 Cents; Use UTC",

		"## Money\n**Every sum is kept in whole cents.** x\n\n**Why:** y\n\n**No rate is ever\nrounded twice.**": "" +
			"Every sum is kept in whole cents.; No rate is ever rounded twice.",
		"## Money\n**Every sum is kept in whole cents.** x\n\n**Cost.** y": "Money",

		"## Spring (2027-01-02)\n### Money\n2027-01-02 · Every sum is kept in whole cents\n- 2027-01-03: Use UTC": "" +
			"Every sum is kept in whole cents; Use UTC",
		"## Keep cents\n- 2027-01-02: proposed\n- 2027-01-03: accepted\n## Template for new ones\nx": "Keep cents",

		"## Decision\nKeep cents\n## Rationale\n- 2027-01-02 exact\n## Decision\nUse UTC\n## Impact\nx": "Keep cents; Use UTC",
		"## Decision\n* [2027-01-02 09:30] Keep cents\n  * 2027-01-02 sums\n* 2027-01-03 - Use UTC\n" +
			"## Implementation details\n* x\n[2027-01-04 10:00:05] - Drop XML\nWhy: x\n2027-01-05 Add CSV": "" +
			"Keep cents; Use UTC; Drop XML; Add CSV",
	} {
		for _, text := range []string{"# Log\n" + text + "\n", testrepo.AsWindows("# Log\n" + text + "\n")} {
			if got := strings.Join(listed(ReadLog(parse(t, text)).Entries, true), "; "); got != want {
				t.Errorf("%q: got %q", text, got)
			}
		}
	}
}

func TestALogIsReadAsAnOutline(t *testing.T) {
	const dated = "## 2027-01-02 A\nx\n## 2027-01-03 B\nx\n## 2027-01-04 C\nx\n"
	const ours = "## 2027-02-01 Z\n- Choice: z\n"
	const register = "| # | Decision |\n|-|-|\n| 1 | Cents |\n"
	for name, test := range map[string]struct{ log, want string }{
		"items of a topic":     {"## Money\n- Keep cents\n  - in sums too\n- Round once", "Keep cents; Round once"},
		"topics of a chapter":  {"## Data\n### Money\n1. Cents\n2. Euros\n### Clocks\nUTC.", "Cents; Euros; Clocks"},
		"items of a day":       {"## 2027-01-02\n- Cents\n- UTC\n## 2027-01-03\n- CSV", "Cents; UTC; CSV"},
		"a lone row":           {"## Limits\n| What | Why |\n|-|-|\n| 3 tries | cost |", "Limits"},
		"several such rows":    {"## Limits\n| What | Why |\n|-|-|\n| 3 | a |\n| 9 | b |", "3 | a; 9 | b"},
		"rows of data":         {"## Ports\n| Name | Port |\n|-|-|\n| web | 80 |\n| db | 81 |", "Ports"},
		"a statement's points": {"## Every sum is kept in whole cents\n- a\n- b", "Every sum is kept in whole cents"},
		"a short statement's":  {"## Use Postgres\n- Fast\n- Known\n## 采用 UTC\n- 简单\n- 统一", "Use Postgres; 采用 UTC"},
		"a text's points":      {"## Cents\nSums stay exact.\n- in tax\n- in refunds", "Cents"},
		"a dated one's points": {"## 2027-01-02 Cents\n- exact\n- fast", "Cents"},
		"parts":                {"## Cents\n- Sums are integers\n- So is tax\n- Why: exact", "Cents"},
		"parts in French":      {"## Cents\n- Choix: a\n- Motif: b\n## UTC\n- Choix: c\n- Motif: d", "Cents; UTC"},
		"a reason for each":    {"## Money\n- Cents\n- Why: a\n- Euros\n- Why: b", "Cents; Euros"},
		"bold items of a session": {
			"## 2027-01-02 Kickoff\n- **Every sum is kept in cents.** x\n- **Every clock runs on UTC.** y",
			"Every sum is kept in cents.; Every clock runs on UTC.",
		},

		"what is undecided":     {"## Money\n- Cents\n- Euros\n## Open questions\n- Tax\n- Tips", "Cents; Euros"},
		"the same in Chinese":   {register + "\n## 待定（见清单）\n- 税\n- 小费", "1 | Cents"},
		"remarks after a form":  {dated + "## Thanks\n- Ann\n- Bo", "A; B; C"},
		"a table of edits":      {dated + "## Edits\n| Date | Who |\n|-|-|\n| 2027-01-05 | Ann |", "A; B; C"},
		"topics before a form":  {"## Money\n- Cents\n- Euros\n" + dated, "Cents; Euros; A; B; C"},
		"an undated one":        {dated + "## Cents\nExact.", "A; B; C; Cents"},
		"decide sets no form":   {strings.Repeat(ours, 3) + "## Money\n- Cents\n- Euros", "Z; Z; Z; Cents; Euros"},
		"a list called so":      {dated + "## Minor decisions\n- Cents\n- Euros", "A; B; C; Cents; Euros"},
		"a table with a gap":    {register + "\n| 2 | B |\n| 3 | a \\| b |\n\nEnd.", "1 | Cents; 2 | B; 3 | a | b"},
		"rules under the title": {"- Only append.\n- Newest last.\n" + ours, "Z"},
		"a list under it":       {"Ours.\n- A\n- B\n- C\n- D\n- E\n" + ours, "A; B; C; D; E; Z"},
		"a journal under it": {
			"Ours.\n\n2027-01-02 · Every sum is kept in whole cents\n2027-01-03 · Use UTC",
			"Every sum is kept in whole cents; Use UTC",
		},
	} {
		for _, text := range []string{"# Log\n" + test.log + "\n", testrepo.AsWindows("# Log\n" + test.log + "\n")} {
			var got []string
			for _, summary := range Summarise(catalogOf(ReadLog(parse(t, text))), true) {
				got = append(got, summary.Title)
			}
			if got := strings.Join(got, "; "); got != test.want {
				t.Errorf("%s: got %q", name, got)
			}
		}
	}
}

func TestAnItemIsSupersededByItsFirstSentenceOrByAnyHeadingOverIt(t *testing.T) {
	const log = "# Log\n## Data\n### Money\n- Cents. They are exact.\n- Euros\n### UTC\nx\n" +
		"## 2027-01-02 Z\n- Supersedes: "
	for name, want := range map[string]string{"Cents": "Euros; UTC; Z", "Money": "UTC; Z", "Data": "Z"} {
		if got := strings.Join(listed(ReadLog(parse(t, log+name+"\n")).Entries, false), "; "); got != want {
			t.Errorf("without %q: got %q", name, got)
		}
	}
}

func TestADecisionInsideATopicIsSupersededButNotAmended(t *testing.T) {
	const log = "# Log\n## Storage\n### Keep cents\nx\n### Use UTC\ny\n## 2027-01-02 Floats\n- Supersedes: "
	for name, want := range map[string]string{"Keep cents": "Use UTC; Floats", "Storage": "Floats"} {
		if got := strings.Join(listed(ReadLog(parse(t, log+name+"\n")).Entries, false), "; "); got != want {
			t.Errorf("without %q: got %q", name, got)
		}
	}
	catalog := NewCatalog(ReadLog(parse(t, log+"None\n")).Entries)
	if found, _ := catalog.Resolve(Link{Field: Amends, Name: "Keep cents"}, nil, nil); found != nil {
		t.Error("an amendment names a part of what is sealed, and so would excuse nothing")
	}
}

func TestStatusGoesByItsFirstWord(t *testing.T) {
	for text, inForce := range map[string]bool{
		"## D-1 A\nStatus: Accepted; replaces the deprecated API":           true,
		"## D-1 A\n**Status:** Proposed\n**Note:** superseded in part":      true,
		"## D-1 A\n- Superseded by: None":                                   true,
		"## D-1 A\n- Amended by: D-2":                                       true,
		"## D-1 A — rejected keys are dropped\nx":                           true,
		"## D-1 A\n状态：已采纳，旧方案废弃":                                            true,
		"| ID | Decision | Superseded by |\n|-|-|-|\n| D1 | A | — |":        true,
		"## D-1 A\nStatus: ❌ **REJECTED** for now":                          false,
		"## D-1 A\nStatus: ~~Accepted~~ Withdrawn":                          false,
		"## D-1 A\n### Status\nAccepted\n\nSuperceded by [2. B](0002-b.md)": false,
		"## D-1 A\n- Superseded by: D-2":                                    false,
		"## D-1 A (superseded by D-2)\nx":                                   false,
		"## D-1 A\n状态：已由 D-2 撤销（见下）":                                        false,
		"## D-1 A\n状态：由 D-2 补充，旧接口废弃":                                       true,
		"## D-1 A\n状态：已废弃":                                                  false,
		"## D-1 A\n状态：被 D-2 取代":                                             false,
		"| ID | Decision | Status |\n|-|-|-|\n| D1 | A | obsolete |":        false,

		"## D-1 A\n状态：已过时": false,
		"## D-1 A\n| Status | Date |\n|-|-|\n| Accepted | 2027-01-02 |\n| Deprecated | 2027-02-02 |": false,
		"## D-1 A\n| 日期 | 状态 | 作者 |\n|-|-|-|\n| 2027-01-02 | 已否决 | 安 |\n\nx":                         false,
		"## D-1 A\n| Step | Status | Date |\n|-|-|-|\n| a | Reverted | |\n| b | Done | |":            true,
		"## D-1 A\n| Option | Status |\n|-|-|\n| B | Rejected |":                                     true,
		"## D-1 A\n| Status | Deprecated |\n|-|-|\n| Date | 2027-01-02 |":                            false,

		"## D-1 A\n**Date:** 2027-01-02 · **Status:** Rejected":       false,
		"## D-1 A\n- 日期：2027-01-02｜状态：~~已采纳~~ 已废弃｜作者：安":               false,
		"## D-1 A\nDate: 2027-01-02 | Status: Accepted | Rejected: B": true,
		"## D-1 A\n- Choice: answer with code: 4, status: rejected":   true,

		"## 2027-01-02 A (superseded by B)\nx":          false,
		"## 2027-01-02 甲（已废弃）\nx":                       false,
		"## 2027-01-02 Guests — rejected by default\nx": true,
		"## 2027-01-02 限流——拒绝超额请求\nx":                   true,
		"## 2027-01-02 — Rejected\nx":                   true,

		"## ~~D-1 A~~\nx":            false,
		"## D-1 ~~A~~ (accepted)\nx": false,
		"## 2027-01-02 ~~A~~\nx":     false,
		"## D-1 Use ~~A~~ B\nx":      true,
		"## 2027-01-02\nx":           true,
	} {
		entries := ReadLog(parse(t, text+"\n")).Entries
		if len(listed(entries, true)) != 1 || (len(listed(entries, false)) == 1) != inForce {
			t.Errorf("%q: in force is not %v", text, inForce)
		}
	}
}

func TestOnlyTheStatusIsFreeToChange(t *testing.T) {
	const line = "## D-1 A\n**Date:** 2027-01-02 · **Status:** Accepted · **By:** Ann"
	const table = "## D-1 A\n| Status | Date |\n|-|-|\n| Accepted | 2027-01-02 |"
	for _, c := range []struct {
		log, from, to string
		free          bool
	}{
		{line, "Accepted", "Superseded by [B](b.md)", true}, {line, " · **Status:** Accepted", "", true},
		{line, "01-02", "01-03", false}, {line, "Ann", "Bo", false},
		{table, "Accepted", "Rejected", true}, {table, "Accepted", "Done", true}, {table, "01-02", "01-03", false},
		{"## 2027-01-02 A\nx", "A", "A (superseded)", true}, {"## 2027-01-02 A\nx", "A", "B (superseded)", false},
		{"## 2027-01-02 A\nx", "A", "A — rejected by default", false},
		{"## 2027-01-02 A\nx", "A", "~~A~~", true}, {"## D-1 A\nx", "D-1 A", "~~D-1 A~~", true},
		{"## D-1 A\nx", "A", "A (replaced by D-2)", true}, {"## D-1 Use A\nx", "A", "~~A~~", false},
	} {
		says := func(log string) (all []string) {
			for _, statement := range ReadLog(parse(t, "# Log\n"+log+"\n")).Entries[0].Statements() {
				all = append(all, statement.Says)
			}
			return all
		}
		if was, now := says(c.log), says(strings.Replace(c.log, c.from, c.to, 1)); slices.Equal(was, now) != c.free {
			t.Errorf("%+v: %q became %q", c, was, now)
		}
	}
}

func TestADatedEntryIsFoundWithOrWithoutItsStatus(t *testing.T) {
	entries := ReadLog(parse(t, "## 2027-01-02 A [superseded]\n## 2027-01-03 B (draft)\n## 2027-01-03 B\n")).Entries
	for name, want := range map[string]int{"A": 0, "2027-01-02 A": 0, "A [superseded]": 0, "B (draft)": 1, "B": 2} {
		if found := NewCatalog(entries).Find(name, nil); !slices.Equal(found, entries[want:want+1]) {
			t.Errorf("%q finds %q", name, listed(found, true))
		}
	}
}

func TestAStatusInAColumnIsNoOtherField(t *testing.T) {
	entries := ReadLog(parse(t, "## D-1 A\n| Status | Date |\n|-|-|\n| Rejected | 2027-01-02 |\n")).Entries
	if got := Summarise(NewCatalog(entries), true)[0]; got.Status != "Rejected" || got.Rejected != "" {
		t.Errorf("got %+v", got)
	}
}

func TestTheChoiceOfAMADR(t *testing.T) {
	for _, outcome := range []string{"Chosen option: Redis\n\n### Consequences\n\nx", "Redis"} {
		entries := ReadEntryFile(parse(t, "# Cache\n\n## Decision Outcome\n\n"+outcome+"\n")).Entries
		if got := Summarise(NewCatalog(entries), false)[0].Choice; got != "Redis" {
			t.Errorf("%q: got %q", outcome, got)
		}
	}
}

// Whatever stands around a decision, and however the file is saved, it is listed once and says the same.
func TestEveryEntryIsListedAmongAnyOthers(t *testing.T) {
	forms := []string{
		"## 2027-01-02 N%d\n\n- Choice: a\n", "## D-1%[1]d N%[1]d\n\nText.\n\n### Why\n\nBecause.\n",
		"## N%d\n\n- Use files.\n",
		"## Table\n\n| ID | Decision |\n|-|-|\n| 7 | N%d |\n", "## 2026\n\n- 2026-01-02: N%d\n",
		"## N%d (2027/1/2)\n\n```\n## x\n```\n",
	}
	fillers := []string{"", "\n---\n", "\n<!-- note -->\n", "\n## Format\n\nKeep it short.\n"}
	seeded.Check(t, func(t *rapid.T) {
		text, alone := "# Log\n", [][]Statement{}
		decisions := func(text string) []*Entry {
			doc, err := markdown.Parse(source.New("", text))
			if err != nil {
				t.Fatal(err)
			}
			return slices.DeleteFunc(slices.Clone(ReadLog(doc).Entries), func(e *Entry) bool { return !e.IsDecision() })
		}
		for n, form := range rapid.SliceOfN(rapid.SampledFrom(forms), 1, 6).Draw(t, "forms") {
			entry := fmt.Sprintf(form, n)
			text += "\n" + entry + rapid.SampledFrom(fillers).Draw(t, "filler")
			alone = append(alone, decisions("# Log\n\n" + entry)[0].Statements())
		}
		if rapid.Bool().Draw(t, "windows") {
			text = testrepo.AsWindows(text)
		}
		saysTheSame := func(e *Entry, want []Statement) bool { return slices.Equal(e.Statements(), want) }
		if got := decisions(text); !slices.EqualFunc(got, alone, saysTheSame) {
			t.Fatalf("%s\nlists %q", text, listed(got, true))
		}
	})
}

func TestFolderOfADRs(t *testing.T) {
	t.Parallel()
	p := testrepo.Plain(t, testrepo.Files{
		".agentpack.toml":          "[decisions]\npath = 'doc/adr/'\n",
		"doc/adr/README.md":        "# Index\n\n- one\n",
		"doc/adr/AGENTS.md":        "# How to write one\n\nBe short.\n",
		"doc/adr/0000-template.md": "# Title\n\nStatus: Proposed\n",
		"doc/adr/0001-files.md": "# 1. Use files\n\nDate: 2026-03-04\n\n## Decision\n\nFiles.\n\n" +
			"## Update (2026-05-06)\n\nx\n",
		"doc/adr/0002-locks.md":   "---\nstatus: \"deprecated\"\ndate: 2026-04-05\n---\n# Lock them\n\nx\n",
		"doc/adr/ui/0003-tabs.md": "---\ntitle: Use tabs\n---\n## Context\n\nx\n",
	}).Project()
	catalog, err := LoadDecisions(p)
	var got []string
	for _, s := range Summarise(catalog, true) {
		got = append(got, fmt.Sprint(s.Date, " ", s.Title, " ", s.InForce))
	}
	if want := []string{"2026-03-04 1. Use files true", "2026-04-05 Lock them false",
		" Use tabs true"}; !slices.Equal(got, want) {
		t.Fatalf("got %q, %v", got, err)
	}
	for _, name := range []string{"2", "ADR-0002", "0002-locks", "0002-locks.md", "lock them"} {
		if found := catalog.Find(name, nil); len(found) != 1 || found[0].Title != "Lock them" {
			t.Errorf("%q finds %d entries", name, len(found))
		}
	}
}

func TestAnADRMayHaveFrontMatterAndNoHeading(t *testing.T) {
	entries := ReadEntryFile(parse(t, "---\ntitle: Use tabs\n---\nThey line up.\n")).Entries
	if got := listed(entries, false); !slices.Equal(got, []string{"Use tabs"}) {
		t.Errorf("got %q", got)
	}
}

func TestAnADRWithNoTitleGoesByItsFile(t *testing.T) {
	for _, c := range []struct{ file, heading, want string }{
		{"0005-tabs.md", "ADR-0005", "0005-tabs"}, {"0005-tabs.md", "adr/0005-tabs.md", "0005-tabs"},
		{"tabs.md", "ADR-0005", "ADR-0005"},
	} {
		doc, _ := markdown.Parse(source.New("adr/"+c.file, "# "+c.heading+"\n\nThey line up.\n"))
		found := NewCatalog(ReadEntryFile(doc).Entries).Find("ADR-0005", nil)
		if len(found) != 1 || found[0].Title != c.want {
			t.Errorf("%+v: got %v", c, found)
		}
	}
}

func TestFilesOfTheLog(t *testing.T) {
	for name, want := range map[string][2]bool{ // without a team, and with one
		"docs/decisions/2027-01-02-a.md": {true, true}, "docs/decisions/by-hand.md": {false, true},
		"docs/decisions/adr-short-template.md": {}, "docs/decisions/2027-01-02-drop-the-template.md": {true, true},
		"docs/decisions/README.md": {}, "docs/decisions/a.png": {}, "docs/2027-01-02-a.md": {},
	} {
		got := [2]bool{LogLayout{"docs/LOG.md", false}.IsEntryFile(name),
			LogLayout{"docs/LOG.md", true}.IsEntryFile(name)}
		if got != want {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestAFieldReadsWholeOnOneLine(t *testing.T) {
	const long = "ship the connector, since the two blockers that were named then are"
	for body, want := range map[string]string{
		"Choice:\n\n- Remix is slow\n- Vite.\n  - it is `new`\n- Next": "Remix is slow; Vite. it is new; Next",
		"- Choice: two models:\n  1. small\n  2. large":                "two models: small; large",
		"Choice: " + long + "\ngone: both are mapped.":                 long + " gone: both are mapped.",
		"Choice: " + long + "\nOwner: Li":                              long,
		"Choice: files\nowner: Li":                                     "files",
	} {
		for _, text := range []string{body, strings.ReplaceAll(body, "\n", "\r\n")} {
			catalog := catalogOf(ReadLog(parse(t, "# Log\n\n## 2027-01-02 A\n\n"+text+"\n")))
			if got := Summarise(catalog, true)[0].Choice; got != want {
				t.Errorf("%q reads %q, want %q", text, got, want)
			}
		}
	}
}
