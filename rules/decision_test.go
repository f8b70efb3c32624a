package rules

import (
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

func wholeEntry(heading, link string) string {
	return "\n## " + heading + "\n\n- Choice: a\n- Rejected: b\n- Reason: c\n- Revisit if: d\n" + link
}

func TestMalformedUntilSealed(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Git("switch", "--create", "work")
	repo.Append(testrepo.Decisions, "\n## 2026-12-21 Cache\n\n- Choice: files\n- Reason: <why>\n"+wholeEntry("Undated", "")+wholeEntry("2026-12-22", ""))
	repo.Commit("Decide")
	expect(t, repo, "decision-malformed", "lacks Rejected, Reason, Revisit if", "lacks a date", "lacks a title")
	repo.Git("switch", "main")
	repo.Git("merge", "work")
	expect(t, repo, "decision-malformed")
}

func TestOtherFormatsAreNotHeldToOurs(t *testing.T) {
	t.Parallel()
	for _, log := range []string{
		"# Log\n\n## ADR-001: Queues\n\n- Decision: one\n- Supersedes: the wiki page\n", "| ID | Choice |\n|-|-|\n| D1 | one |\n",
		"## Storage\n\n- SQLite\n", "## 2026-01-02 Queues\n\nOne.\n\nReason: speed\n", "# Log\n\n## YYYY-MM-DD <title>\n\n- Choice: <what>\n",
		"## Storage\n\nx\n\n## Network\n\ny\n" + wholeEntry("2026-01-02 Ours", ""),
	} {
		repo := testrepo.Plain(t, testrepo.Files{testrepo.Decisions: log})
		expect(t, repo, "decision-malformed")
		expect(t, repo, "decision-conflict")
	}
}

func TestDecisionConflicts(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Append(testrepo.Decisions, wholeEntry("2026-12-21 Feet", "- Supersedes: Store heights in metres\n"))
	expect(t, repo, "decision-conflict", `«2026-12-21 Feet» this entry and "2026-12-20 Store heights in millimetres" both supersede`)
	repo.Append(testrepo.Decisions, wholeEntry("2026-12-22 Feet", "- Supersedes: Feet\n"))
	expect(t, repo, "decision-conflict")
	repo.Append(testrepo.Decisions, wholeEntry("2026-12-23 Yards", "- Amends: Feet\n- 取代：Store hieghts in metres\n"))
	expect(t, repo, "decision-conflict", `Amends "Feet" fits 2 entries`, `names no entry; did you mean "Store heights in metres"?`)
}

func TestSupersedesNamesAnEarlierEntry(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Append(testrepo.Decisions, wholeEntry("2026-12-21 Feet", "- Supersedes: Yards\n")+wholeEntry("2026-12-22 Yards", "- Supersedes: Feet\n"))
	expect(t, repo, "decision-conflict", `Supersedes "Yards" names a later entry`)
}

func TestALineBelowSupersedesIsNoPartOfTheName(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Append(testrepo.Decisions, wholeEntry("2026-12-21 Feet", "- Supersedes: Store heights\n  in millimetres\n- Amends: Store heights in metres\nAgreed with Li\n"))
	expect(t, repo, "decision-conflict")
}

func TestAmendsMayNameARemovedEntry(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	before := repo.Read(testrepo.Decisions)
	repo.Append(testrepo.Decisions, wholeEntry("2026-12-21 Feet", ""))
	repo.Commit("Decide")
	repo.Write(testrepo.Files{testrepo.Decisions: before + wholeEntry("2026-12-22 Revert", "- Amends: Feet\n")})
	expect(t, repo, "decision-conflict")
}
