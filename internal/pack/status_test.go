package pack

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

func TestStatusAndGoal(t *testing.T) {
	for text, want := range map[string]string{
		"## Goal\n\nNone yet.\n":                                             "none ",
		"## Goal\n\n- Doing: <what>\n- Not doing: surges\n":                  "none ",
		"## Goal\n\n- Status: open\n":                                        "open ",
		"## Goal\n\nAdd the\nmoon <!-- soon -->\n":                           "open Add the moon",
		"## Goal: add the moon\n":                                            "open add the moon",
		"## Goal\n\n- Doing: a \\*b\\* `c`\n- **STATUS:** Done.\n":           "finished a *b* `c`",
		"## Goal\n\n- Doing: a\n- Status: finished, merged on Monday\n":      "finished a",
		"## Goal\n\n- Doing: a\n- Status: done with the parser only\n":       "open a",
		"## Goal\n\n- Doing: a, Status: finished\n":                          "open a, Status: finished",
		"## 目标\n\n- 本轮要完成：求和\n- 状态：已放弃（改用别的库）。\n":                            "abandoned 求和",
		"# State\n\n## Handover\n\n- Goal: ship it\n":                        "open ship it",
		"# State\n\n## Goal\n\nNone.\n\n## Notes\n\n- Goal: a year's aim\n":  "none ",
		"# State\n\n## Session history\n\n### Goal\n\nlast month's\n":        "none ",
		"# State\n\n## 归档\n\n- 目标：旧的\n":                                      "none ",
		"# Order history\n\n## Goal\n\nnow\n\n## Archive\n\n### Goal\n\nold": "open now",
	} {
		for _, saved := range []string{text, testrepo.AsWindows(text)} {
			if card := ReadCard(parse(t, saved)); card.Status().String()+" "+card.Goal() != want {
				t.Errorf("%q is %s with the goal %q, want %q", saved, card.Status(), card.Goal(), want)
			}
		}
	}
}

func TestWhoSignedTheCard(t *testing.T) {
	for _, title := range []string{
		"S (updated 2026-12-21 09:30, by kim (cloud)) WIP", "S (updated 2026-12-21,\u00a0by\u00a0kim (cloud))",
		"当前状态（更新于 2026-12-21 09:30，UTC+8，记录人 kim (cloud)）",
	} {
		card := ReadCard(parse(t, "# "+title+"\n"))
		if stamp, _ := card.Stamp(); card.Doc.Slice(stamp.By) != "kim (cloud)" {
			t.Errorf("%s is by %q", title, card.Doc.Slice(stamp.By))
		}
	}
}

func TestSaysNothing(t *testing.T) {
	nothing := []string{
		"", "None.", "- **None**", "N/A", "暂无。", "<file>", "`<file>`: <why>", "＜目标＞",
		"None yet. Once one passes, list its Command, Directory, Result and Time here.",
	}
	something := []string{"None: the database is down", "无（等审批）", "Nonesuch", "`<Suspense>`", "<details>",
		"use <T>", "?"}
	for _, text := range slices.Concat(nothing, something) {
		if got := SaysNothing(text); got != slices.Contains(nothing, text) {
			t.Errorf("SaysNothing(%q) = %v", text, got)
		}
	}
}

func TestOtherTextIsWhatIsCurrentAndUnknown(t *testing.T) {
	card := ReadCard(parse(t, `# State

Last updated: 2026-08-20

Read this first.

## Where we are

Half done.

## Next steps

1. now

### Previous sessions

1. then

## Position (v0.3 — historical)

Not begun.

## History

### Blockers

long gone
`))
	var other []string
	for _, part := range card.Other() {
		other = append(other, part.Heading.Text+": "+card.Text(part))
	}
	if got := strings.Join(other, "|"); got != "State: Read this first.|Where we are: Half done." {
		t.Errorf("the other text is %q", got)
	}
	if next := card.Items(NextSteps); !slices.Equal(next, []string{"now"}) || len(card.All(Blockers)) > 0 {
		t.Errorf("the past is told as current: %q, %v", next, card.All(Blockers))
	}
}

func TestAHeadingMarksItsSectionAsPast(t *testing.T) {
	for heading, isPast := range map[string]bool{
		"Status — historical": true, "Status: historical, do not use": true, "Status – archived 2026-03": true,
		"Goal [OUTDATED]": true, "Next steps (now superseded)": true, "状态（历史）": true, "状态——历史": true,
		"Goal: make v1 obsolete": false, "Blockers: outdated lockfile": false, "目标：历史记录页面": false, "(": false,
	} {
		card := ReadCard(parse(t, "# State\n\n## "+heading+"\n\ntext\n"))
		if isCurrent := len(card.Other())+len(card.Parts) > 0; isCurrent == isPast {
			t.Errorf("%q: current is %v", heading, isCurrent)
		}
	}
}

// Markers that were committed are all that is left of a conflict.
func TestLoadCardGoesByTheMarkersWithoutAMerge(t *testing.T) {
	const conflict = "## Goal\n\n<<<<<<< HEAD\nours\n||||||| base\nold\n=======\ntheirs\n>>>>>>> "
	for label, want := range map[string]string{"topic": "ours", "Stashed changes": "theirs"} {
		repo := testrepo.New(t, testrepo.Files{testrepo.State: conflict + label + "\n"})
		repo.Commit("Commit the markers")
		card, err := LoadCard(repo.Project(), testrepo.State)
		if err != nil || !card.Conflicted || card.Doc.Text != "## Goal\n\n"+want+"\n" {
			t.Errorf("%s: %v, %+v", label, err, card)
		}
	}
}
