package rules

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

func TestEveryBlockIsSealed(t *testing.T) {
	const table = "# Log\n\n## Open\n\n| ID | Decision |\n|-|-|\n| D1 | Use Go |\n| D2 | No cgo |\n\nAsk first.\n"
	tell(t, map[string]func(*story){
		"above the first entry, and in the footer": func(s *story) {
			s.startLog("# Log\n\nFree.\n\n## Format\n\nBe brief.\n" + decisionText("Cache") + "\n---\n\nAsk first.\n\nLast updated: May\n")
			s.edit("Free.", "Still free.")
			s.edit("May", "June")
			s.finds()
			s.Replace(testrepo.Decisions, "Be brief", "Be long")
			s.restores(rewritten + "*Format")
			s.edit("Ask first", "Ask later")
			s.finds(rewritten + `*"Ask first." is gone`)
			s.decide("Later", "- Amends: Ask first.\n")
			s.finds()
		},
		"two rows changed at once need two amendments": func(s *story) {
			s.startLog(table)
			s.edit("Use Go |\n| D2 | No cgo |\n", "Use C |\n| D3 | No ssh |\n")
			s.finds(rewritten+"*No cgo*removed", rewritten+`*"D1 | Use Go" became "D1 | Use C"`)
			s.decide("Typo", "- Amends: D1\n")
			s.finds(rewritten + "*No cgo*removed")
			s.decide("Dropped", "- Amends: Open\n")
			s.finds()
		},
		"a status column, and a status in a heading": func(s *story) {
			s.startLog(table + "\n## D-9 Cache — Proposed\n\nOn disk.\n")
			s.edit("Decision |\n|-|-|\n| D1 | Use Go |", "Decision | Status |\n|-|-|-|\n| D1 | Use Go | done |")
			s.edit("— Proposed", "(superseded by D-10)")
			s.finds()
		},
		"a fix that would drop a later addition is not offered": func(s *story) {
			s.startLog("# Log\n\n## Storage\n\n- Use files.\n")
			s.edit("Use files.", "Use SQL.")
			s.edit("SQL.\n", "SQL.\n- Lock them.\n")
			if found := s.finds(rewritten); len(found[0].Fixes) > 0 {
				s.t.Errorf("fixes: %+v", found[0].Fixes)
			}
			s.edit("Use SQL.", "Use files.")
			s.finds()
		},
		"but not a stacked branch's old copy of a draft": func(s *story) {
			s.branch("topic")
			s.decide("Draft")
			s.Git("branch", "stacked")
			s.edit("Draft it is", "Final it is")
			s.checkout("main")
			s.squash("topic")
			s.mergeAs("stacked", testrepo.Decisions, s.Read(testrepo.Decisions))
			s.finds()
		},
		"a merge that loses what a branch added to a topic": func(s *story) {
			const log = "# Log\n\n## Storage\n\n- Use files.\n"
			s.startLog(log)
			s.branch("topic")
			s.edit("files.\n", "files.\n- Lock them.\n- Sync them.\n")
			s.checkout("main")
			s.edit("files.\n", "files.\n- Name them.\n")
			s.mergeAs("topic", testrepo.Decisions, log+"- Name them.\n- Sync them.\n")
			s.finds(rewritten + "*changed in " + s.head() + `: "Lock them." is gone`)
			s.Append(testrepo.Decisions, "- Lock them.\n")
			s.finds()
		},
	})
}

func TestTheNamedCommitMadeTheEdit(t *testing.T) {
	twoEdits := func(s *story) {
		s.branch("topic")
		s.edit("fixed point", "fixed width")
		s.edit("fixed width", "fixed rate")
	}
	findsBoth := func(s *story) {
		first := s.Git("rev-parse", "--short=10", "HEAD^")
		want := []string{
			rewritten + "*changed in " + first + `: "Rejected: fixed point" became "Rejected: fixed width"`,
			rewritten + "*changed in " + s.head() + `: "Rejected: fixed width" became "Rejected: fixed rate"`,
		}
		slices.Sort(want) // by commit, as the findings are
		s.finds(want...)
	}
	tell(t, map[string]func(*story){
		"on a branch, where both edits are one change": func(s *story) {
			twoEdits(s)
			findsBoth(s)
			s.decide("Typo", amendsFirst)
			s.finds()
		},
		"after a rebase": func(s *story) {
			twoEdits(s)
			s.rebaseMerge()
			findsBoth(s)
		},
		"on the default branch, where each is a change": func(s *story) {
			s.edit("fixed point", "fixed width")
			first := s.head()
			s.edit("become flaky", "become slow")
			s.decide("Typo", amendsFirst)
			s.finds(rewritten + "*changed in " + first + `: "Rejected: fixed point" became`)
		},
	})
}

func TestPushedDecisionsStaySealed(t *testing.T) {
	pushed := func(s *story) *story {
		s.Git("config", "receive.denyCurrentBranch", "updateInstead")
		clone := s.in(s.Clone())
		clone.decide("Cache")
		clone.Git("push", "--quiet")
		return clone
	}
	tell(t, map[string]func(*story){
		"through an amend, until the text is back": func(s *story) {
			s = pushed(s)
			s.Replace(testrepo.Decisions, "Cache it is", "Cache it was")
			s.Git("commit", "--quiet", "--all", "--amend", "--no-edit")
			amended := s.head()
			s.decide("Queue")
			s.restores(rewritten + "*Cache*changed in " + amended)
			s.Commit("Restore")
			s.finds()
		},
		"on a branch that starts from the amend": func(s *story) {
			s = pushed(s)
			s.Replace(testrepo.Decisions, "Cache it is", "Cache it was")
			s.Git("commit", "--quiet", "--all", "--amend", "--no-edit")
			s.Git("switch", "--quiet", "--create", "next")
			s.decide("Queue")
			s.finds(rewritten + "*Cache*changed")
		},
		"on a detached HEAD at the amend": func(s *story) {
			s = pushed(s)
			s.Replace(testrepo.Decisions, "Cache it is", "Cache it was")
			s.Git("commit", "--quiet", "--all", "--amend", "--no-edit")
			s.Git("switch", "--quiet", "--detach")
			s.finds(rewritten + "*Cache*changed")
		},
		"whatever the remote is called": func(s *story) {
			s = pushed(s)
			s.Git("remote", "rename", "origin", "forge")
			s.Replace(testrepo.Decisions, "Cache it is", "Cache it was")
			s.Git("commit", "--quiet", "--all", "--amend", "--no-edit")
			s.finds(rewritten + "*Cache*changed")
		},
		"through a rebase that drops it": func(s *story) {
			s = pushed(s)
			s.Commit("Later")
			s.Git("rebase", "--quiet", "--onto", "HEAD~2", "HEAD~1")
			s.finds(rewritten + "*Cache*removed")
		},
		"but what was never pulled is not missed": func(s *story) {
			behind := s.in(s.Clone())
			pushed(s)
			behind.Git("fetch", "--quiet")
			behind.finds()
			behind.decide("Queue")
			behind.finds()
		},
	})
}

func TestSealedFilesOfTheirOwn(t *testing.T) {
	const adr, card = "adr/0001-files.md", "docs/handoff/decisions/2026-12-20-%s.md"
	adopt := func(s *story) {
		s.Remove(testrepo.Decisions)
		s.configure("[decisions]\npath = 'adr'\n")
		s.Write(testrepo.Files{adr: "---\nstatus: proposed\n---\n# 1. Use files\n\n## Status\n\nProposed\n\n## Decision\n\nFiles.\n"})
		s.Git("add", "--all")
		s.Git("commit", "--quiet", "--amend", "--no-edit")
	}
	tell(t, map[string]func(*story){
		"an ADR may change its status and its name": func(s *story) {
			adopt(s)
			s.Replace(adr, "proposed", "superseded")
			s.Replace(adr, "Proposed", "Superseded by [2. SQL](0002-sql.md)\n\n<!-- markdownlint-disable MD013 -->")
			s.Commit("Retire")
			s.Git("mv", "adr", "why")
			s.configure("[decisions]\npath = 'why'\n")
			s.Commit("Move")
			s.finds()
			s.Replace("why/0001-files.md", "Files.", "Some files.")
			s.options.Paths = []string{"why/0001-files.md"}
			s.restores("why/0001-files.md:4 " + rewritten)
			if changed := s.Git("status", "--short"); changed != "" {
				s.t.Errorf("restoring left %s", changed)
			}
		},
		"an ADR may not go": func(s *story) {
			adopt(s)
			sealedIn := s.head()
			s.Remove(adr)
			s.finds(adr + "*removed in the working tree*git show " + sealedIn + ":" + adr)
		},
		"ADRs in a shallow clone": func(s *story) {
			adopt(s)
			s.update("More")
			s.update("Yet more")
			s.in(s.Clone("--depth=2")).finds(adr + "*history-unavailable*before the decision log began")
		},
		"a team's branches land in any way, and may be folded into the log": func(s *story) {
			s.configure("team = true\n")
			s.Commit("Team")
			for title, land := range map[string]func(){
				"merged": func() { s.merge("topic") }, "squashed": func() { s.squash("topic") }, "rebased": s.rebaseMerge,
			} {
				s.branch("topic")
				for _, text := range []string{decisionText("Draft"), decisionText(title)} {
					s.Write(testrepo.Files{fmt.Sprintf(card, title): strings.TrimPrefix(text, "\n#")})
					s.Commit("Decide")
				}
				s.finds()
				s.checkout("main")
				s.Commit("Main moves on")
				land()
				s.Git("branch", "--quiet", "-D", "topic")
				s.finds()
			}
			s.Remove(fmt.Sprintf(card, "merged"))
			s.finds(rewritten + "*merged*removed")
			s.decide("merged")
			s.finds()
			s.Replace(fmt.Sprintf(card, "rebased"), "it hurts", "it hurts us")
			s.restores(fmt.Sprintf(card, "rebased") + ":1 " + rewritten)
		},
		"a merge that loses a branch's file": func(s *story) {
			s.configure("team = true\n")
			s.Commit("Team")
			s.branch("topic")
			s.Write(testrepo.Files{fmt.Sprintf(card, "cache"): decisionText("Cache")})
			s.Commit("Decide")
			s.checkout("main")
			s.Git("merge", "--quiet", "--no-ff", "--no-edit", "--strategy=ours", "topic")
			s.finds(rewritten + "*Cache*removed in " + s.head())
		},
	})
}

func TestTeamFilesAreHeldToTheFormat(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(testrepo.Files{
		".agentpack.toml":                 "team = true\n",
		"docs/handoff/decisions/cache.md": "# 2026-12-21 Cache\n\n- Choice: a\n- Supersedes: Inches\n",
	})
	expect(t, repo, "decision-malformed", "lacks Rejected, Reason, Revisit if")
	expect(t, repo, "decision-conflict", `Supersedes "Inches" names no entry`)
}
