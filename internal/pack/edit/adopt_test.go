package edit

import "testing"

func TestAFooterThatDatesAnEventKeepsItsDate(t *testing.T) {
	const matter, body = "---\nlast_updated: 2026-04-24\n---\n", "# S\n\n## Goal\n\nx\n\n---\n\n"
	const event, plain = "*Last updated: 2026-04-24 after the release*\n", "*Last updated: 2026-04-24*\n"
	got := write(t, matter+body+event, observed(passes))
	expectParts(t, got, "last_updated: 2027-01-02", event)
	if stamp, _ := read(t, got).Stamp(); stamp.Date != "2027-01-02" {
		t.Errorf("the card's stamp is %s", stamp.Date)
	}
	expectParts(t, write(t, matter+body+plain, observed(passes)), "!2026-04-24")
	expectParts(t, write(t, body+event, observed(passes)), "!2026-04-24") // it is the only stamp
}

func TestNewSectionsDoNotGoUnderAnUnrelatedHeading(t *testing.T) {
	got := write(t, "# S\n\n## Context\n\n### Blockers\n\nthe key\n\n## Continuity\n\nx\n", observed(passes))
	expectParts(t, got, "\n## Goal\n", "\n## Next steps\n", "## Context\n\n### Blockers\n\nthe key\n", "!### Workspace")
	got = write(t, "# P\n\n## Current state\n\n### Goal\n\nx\n\n### Next steps\n\ny\n", observed(passes))
	expectParts(t, got, "\n### Workspace\n", "\n### Needs a human\n")
}

func TestStampsAsOtherCardsKeepThem(t *testing.T) {
	for text, want := range map[string]string{
		"---\ntitle: x\n---\n\n## Goal\n\nx\n":            "---\n\n# Current state (updated 2027-01-02",
		"# S\n\n*Last updated: 2026-04-24 by lee*\n":      "12:00 +00:00 by kim*\n",
		"# S\n\nLast updated: 2026-04-24 by lee and al\n": "12:00 +00:00 by lee and al\n",
	} {
		expectParts(t, write(t, text, observed(passes)), want)
	}
}

func TestUnfilledFieldsAreNoLoss(t *testing.T) {
	for text, lost := range map[string]int{
		"## Goal\n\n- Doing: None yet\n- Status: None yet\n\n## Workspace\n\n- Pushed: None yet\n": 0,
		"## 目标\n\n- **本轮要完成：** 暂无\n- 本轮不做：暂无\n\n## 工作区\n\n" +
			"- 已推送：暂无\n": 0,
		"## Goal\n\n- Not doing: none, until Lee answers\n- Leaks found: none\n": 2,
	} {
		if replaced := update(t, text, newTask("moon")).Replaced; len(replaced) != lost {
			t.Errorf("%q loses %q", text, replaced)
		}
	}
}
