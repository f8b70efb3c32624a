package edit

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func newTask(goal string) Update {
	u := observed(passes, ForField(pack.Doing, goal))
	u.NewTask, u.Run, u.Diff = true, nil, nil
	return u
}

func TestANewTaskKeepsOnlyWhatLasts(t *testing.T) {
	failed := write(t, write(t, `# Tides

## Goal: the OLD task

- Not doing: OLD
- Status: finished

## Workspace

- OLD note

## Current diff

- a.go: OLD

## Blockers

<!-- a hint -->

| OLD | b |
|---|---|
| c | d |

## Next steps

> OLD
>
> OLD

### OLD recipe

OLD

## Needs a human

- the licence

## Done

- OLD

## Verified facts

- the gauge is in cm

## Task rules

OLD

## Glossary

Neap: a low range.
`, observed(passes)), observed(fails))
	got := write(t, failed, newTask("moon"))
	expectParts(t, got, "!OLD", "!Last attempt", "!Task rules", "!## Done", "!|", "!\n>", "!\n\n\n",
		"## Goal\n\n- Doing: moon\n- Status: open\n", "<!-- a hint -->", "- the licence\n", "- the gauge is in cm\n",
		"## Glossary\n\nNeap: a low range.\n", "- Command: `make test`\n", "## Next steps\n\nNone.\n")
}

func TestOnlyTheCardsOwnStampIsRenewed(t *testing.T) {
	const own, past = "2026-08-20", "2026-07-27"
	for name, text := range map[string]string{
		"sections": "# S\n\nLast updated: 2026-08-20\n\n## One\n\nUpdated: 2026-07-27\n\n## Two\n\n" +
			"- Date: 2026-07-27\n",
		"no stamp":      "# S\n\n## Release 1\n\nLast updated: 2026-07-27\n",
		"no title":      "## Release 1 (2026-07-27)\n\nx\n\n## Release 2\n\ny\n",
		"a list":        "# S\n\n- Updated: 2026-08-20\n- Updated: 2026-07-27\n",
		"a footer":      "# S\n\n## Goal\n\nx\n\n---\n\n*Last updated: 2026-08-20*\n",
		"an archive":    "# S (updated 2026-08-20)\n\n## Archive\n\n### Current state (updated 2026-07-27)\n",
		"nested matter": "---\nupdated: 2026-08-20\nreleases:\n  - x:\n    date: 2026-07-27\n---\n",
		"generated":     "# S\n\n<!-- BEGIN TRACKER -->\n\nLast updated: 2026-07-27\n\n<!-- END TRACKER -->\n",
		"Chinese":       "# 状态\n\n最后更新：2026-08-20\n\n## 第一版\n\n更新时间：2026-07-27\n",
	} {
		u := observed(passes, ForSection(pack.NextSteps, "moon"), Adding(pack.DoNotRedo, "sun"))
		got := write(t, write(t, text, u), u)
		stamp, _ := read(t, got).Stamp()
		if strings.Count(got, past) != strings.Count(text, past) || strings.Contains(got, own) ||
			stamp.Date != "2027-01-02" {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func TestACardInAnotherLayoutIsNotContradicted(t *testing.T) {
	u := observed(passes)
	u.Run = nil
	got := write(t, "# Notes\n\n## Standing\n\nStuck on the vendor's key. All 300 tests pass.\n\n## History\n\nOld.\n",
		u)
	expectParts(t, got, "!None", "!No test has passed", "## Blockers\n\nSee the card's other sections.\n")
	if !strings.HasSuffix(got, "\n\n## History\n\nOld.\n") || !read(t, got).NoTestYet() {
		t.Errorf("got:\n%s", got)
	}
	expectParts(t, write(t, got, newTask("other")), "## Blockers\n\nSee the card's other sections.\n")
	got = write(t, got, observed(passes, ForField(pack.Symptom, "the key")))
	expectParts(t, got, "## Blockers\n\n- Symptom: the key\n\n", "!recorded here")
}

func TestAGoalInAnUnknownSectionIsNotCarriedOn(t *testing.T) {
	u := newTask("")
	u.Settings = nil
	if got := update(t, "## Handover\n\n- Goal: old\n", u); got.Goal() != "" || got.Status() != pack.Open {
		t.Errorf("got:\n%s", got.Doc.Text)
	}
}

func TestGeneratedTextIsNeverWrittenTo(t *testing.T) {
	const block = "<!-- BEGIN TRACKER -->\n\n%s\n\n<!-- END TRACKER -->\n"
	for _, place := range [][2]string{
		{"## Next steps\n\n1. old\n\n", "1. theirs"}, {"## Workspace\n\n", "- Branch: theirs"},
		{"## Current diff\n\n", "- `b.go` (added)"}, {"", "# Title\n\n## Next steps\n\n1. theirs"},
		{"## Task rules\n\n", "x"},
	} {
		generated := fmt.Sprintf(block, place[1])
		for _, u := range []Update{observed(passes, ForSection(pack.NextSteps, "new")), newTask("new")} {
			expectParts(t, write(t, place[0]+generated, u), generated, " new\n")
		}
	}
}

func TestNoneClearsTheNotesOfASectionWithFacts(t *testing.T) {
	const before = "## Workspace\n\n- Branch: x\n- ask Lee\n\n## Current diff\n\n- `a.go`: the core\n" +
		"- gone.go: why\n\nProse.\n"
	written := update(t, before, observed(passes, ForSection(pack.CurrentDiff, "none"),
		ForSection(pack.Workspace, "无")))
	expectParts(t, written.Doc.Text, "## Current diff\n\n- `a.go` (added)\n\n## Last", "- Branch: `topic`\n", "!Lee")
	slices.Sort(written.Replaced)
	if want := []string{"- `a.go`: the core", "- ask Lee", "- gone.go: why", "Prose."}; !slices.Equal(written.Replaced,
		want) {
		t.Errorf("replaced %q", written.Replaced)
	}
}

func TestLastingSectionsKeepTheirLinks(t *testing.T) {
	card := read(t, "## Goal\n\nx\n\n## Facts\n\n- see [a](../a.md), [b](https://example.com) and [c](#c)\n")
	if got := Lasting(card, "tasks"); got != "## Verified facts\n\n"+
		"- see [a](../../a.md), [b](https://example.com) and [c](#c)\n" {
		t.Errorf("got %q", got)
	}
}

// Whatever is asked for, each line that a person wrote is still in the card or is reported as replaced.
func TestNoLineIsLostUnreportedProperty(t *testing.T) {
	cards := []string{testrepo.PackFiles(t, "en")[testrepo.State], testrepo.PackFiles(t, "zh")[testrepo.State]}
	forms := []string{"note-%d.", "- note-%d.", "  - note-%d.", "\n> note-%d.\n", "\n```\nnote-%d.\n```\n",
		"<!-- note-%d. -->",
		"\n### note-%d.\n", "\n| a | b |\n|-|-|\n| c | note-%d. |\n"}
	names := []string{"Goal", "Not doing", "Workspace", "Current diff", "Notes", "Symptom", "Blockers", "Next steps",
		"Done"}
	seeded.Check(t, func(t *rapid.T) {
		lines := strings.Split(rapid.SampledFrom(cards).Draw(t, "card"), "\n")
		var notes []string
		for i := 1; i < len(lines)-1; i++ {
			if rapid.IntRange(0, 4).Draw(t, "add") == 4 {
				notes = append(notes, fmt.Sprintf("note-%d.", i))
				lines[i] += "\n" + fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), i)
			}
		}
		u := observed(rapid.Bool().Draw(t, "passes"))
		u.NewTask, u.Status = rapid.Bool().Draw(t, "new"), pack.TaskStatus(rapid.IntRange(1, 3).Draw(t, "status"))
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(names), 0, 3).Draw(t, "names") {
			setting, _ := ParseSetting(name + "=" + rapid.SampledFrom([]string{"none", "new"}).Draw(t, "text"))
			u.Settings = append(u.Settings, setting)
		}
		text := strings.Join(lines, "\n")
		got := update(t, text, u)
		if got.Status() != u.Status {
			t.Fatalf("the status is %s, not %s, in:\n%s", got.Status(), u.Status, got.Doc.Text)
		}
		if write(t, testrepo.AsWindows(text), u) != testrepo.AsWindows(got.Doc.Text) {
			t.Fatalf("a BOM and CRLF gave another result for:\n%s", text)
		}
		for _, note := range notes {
			if !strings.Contains(got.Doc.Text+strings.Join(got.Replaced, "\n"), note) {
				t.Fatalf("%s is lost from:\n%s\nin:\n%s", note, text, got.Doc.Text)
			}
		}
	})
}
