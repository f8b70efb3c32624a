package rules

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

const (
	firstEntry = "## 2026-12-01 Store heights in metres\n\n- Choice: float64 metres\n- Rejected: fixed point\n" +
		"- Reason: the source tables use metres\n- Revisit if: comparisons become flaky\n\n"
	amendsFirst = "- Amends: Store heights in metres\n"
)

func (s *story) edit(old, text string) {
	s.Replace(testrepo.Decisions, old, text)
	s.Commit("Edit the log")
}

// startLog begins the history anew with another log.
func (s *story) startLog(text string) {
	s.Write(testrepo.Files{testrepo.Decisions: text})
	s.Git("commit", "--quiet", "--all", "--amend", "--no-edit")
}

// restores checks that the editor's action clears the one finding.
func (s *story) restores(pattern string) {
	s.t.Helper()
	fixes := s.finds(pattern)[0].Fixes
	if len(fixes) != 1 || fixes[0].Safe {
		s.t.Fatalf("fixes: %+v", fixes)
	}
	applyFix(s.Repo, fixes[0])
	s.finds()
}

func TestRewritten(t *testing.T) {
	tell(t, map[string]func(*story){
		"a word, committed or not, however many commits follow": func(s *story) {
			sealedIn := s.head()
			s.Replace(testrepo.Decisions, "fixed point", "fixed width")
			s.finds(rewritten + "*" + sealedIn + `*in the working tree: "Rejected: fixed point" became "Rejected: fixed width"`)
			s.Commit("Edit")
			changedIn := s.head()
			s.decide("Cache")
			s.restores(":3 " + rewritten + "*changed in " + changedIn + "*was: Rejected: fixed point; now: Rejected: fixed width")
			s.Commit("Restore")
			s.finds()
		},
		"a line added, a title, a code span": func(s *story) {
			s.Replace(testrepo.Decisions, "flaky\n", "flaky\n- Also: more\n")
			s.restores(rewritten + `*"Also: more" was added`)
			s.Replace(testrepo.Decisions, "2026-12-01 Store", "2026-12-02 Keep")
			s.restores(rewritten + "*changed")
			s.decide("Use `a  b`")
			s.Replace(testrepo.Decisions, "Choice: Use `a  b`", "Choice: Use `a b`")
			s.restores(rewritten + "*changed")
		},
		"a title and a line at once": func(s *story) {
			s.Replace(testrepo.Decisions, "01 Store heights", "01 Store all heights")
			s.Replace(testrepo.Decisions, "float64", "float32")
			s.restores(rewritten + `*changed*"2026-12-01 Store heights in metres" became*now: Choice: float32 metres`)
			s.Replace(testrepo.Decisions, "01 Store heights in metres", "01 Units")
			s.Replace(testrepo.Decisions, "fixed point", "fixed-point")
			s.restores(rewritten + "*changed*now: Rejected: fixed-point")
		},
		"another decision in an entry's place": func(s *story) {
			s.decide("Use Redis")
			s.edit(decisionText("Use Redis"), decisionText("Use React"))
			s.finds(rewritten + "*Use Redis*removed")
		},
		"the end of a long line": func(s *story) {
			s.decide("Long", "- Notes: "+strings.Repeat("很长 ", 100)+"yes\n")
			s.Replace(testrepo.Decisions, " yes", " no")
			s.finds(rewritten + `*"…*很长 yes" became "…*很长 no"`)
		},
		"an entry removed": func(s *story) {
			s.edit(firstEntry, "")
			s.Write(testrepo.Files{testrepo.Decisions: testrepo.AsWindows(s.Read(testrepo.Decisions))})
			s.restores(rewritten + "*removed in " + s.head() + "*was: Choice: float64 metres")
			if text := s.Read(testrepo.Decisions); strings.Count(text, "\n") != strings.Count(text, "\r\n") {
				s.t.Errorf("mixed line endings: %q", text)
			}
		},
		"an entry commented out": func(s *story) {
			s.Replace(testrepo.Decisions, firstEntry, "<!--\n"+firstEntry+"-->\n")
			s.finds(rewritten + "*removed")
		},
		"the file removed, and begun again": func(s *story) {
			s.Remove(testrepo.Decisions)
			s.finds(rewritten + "*log was removed in the working tree, with 2 sealed decisions")
			s.Commit("Remove")
			s.Write(testrepo.Files{testrepo.Decisions: "# Decisions\n"})
			s.decide("Cache")
			s.finds(rewritten+"*in metres", rewritten+"*in millimetres")
		},
		"an entry added beside a removal is sealed": func(s *story) {
			s.edit(firstEntry, decisionText("Cache")+"\n")
			s.finds(rewritten + "*in metres*removed")
			s.revert()
			s.finds(rewritten + "*Cache*removed")
		},
		"an entry added beside a rewrite is sealed": func(s *story) {
			s.Replace(testrepo.Decisions, "fixed point", "nothing")
			s.decide("Cache")
			s.revert()
			s.finds(rewritten + "*Cache")
		},
		"no comment silences it": func(s *story) {
			s.Replace(testrepo.Decisions, "# Decisions\n", "# Decisions\n<!-- agentpack-disable-file decision-rewritten: fine -->\n")
			s.finds()
			s.Replace(testrepo.Decisions, "fixed point", "nothing")
			s.finds(rewritten)
		},
		"a secret is neither shown nor offered back": func(s *story) {
			token := "ghp_" + strings.Repeat("k3Qm9vTz7", 4)
			s.decide("Log in", "- Notes: "+token+"\n")
			s.Replace(testrepo.Decisions, token, "$TOKEN")
			if found := s.finds(rewritten); len(found[0].Fixes) > 0 || strings.Contains(describeAll(found)[0], token) {
				s.t.Errorf("got %+v", found)
			}
		},
		"decisions.since": func(s *story) {
			s.edit("fixed point", "nothing")
			s.configure("[decisions]\nsince = '" + s.head() + "'\n")
			s.finds()
			s.edit("nothing", "anything")
			s.finds(rewritten)
		},
	})
}

func TestNotRewritten(t *testing.T) {
	tell(t, map[string]func(*story){
		"additions, order, rules and the text above": func(s *story) {
			s.decide("End")
			s.edit("# Decisions\n", "# Decisions\n\nNewest first.\n"+decisionText("Top"))
			s.edit(firstEntry, firstEntry+"---\n"+decisionText("Between")+"\n---\n\n")
			s.edit("Newest first.", "Any order.")
			s.edit(firstEntry, "")
			s.Append(testrepo.Decisions, "\n"+firstEntry)
			s.finds()
		},
		"formatting": func(s *story) {
			s.Write(testrepo.Files{testrepo.Decisions: testrepo.AsWindows(strings.NewReplacer(
				"\n- ", "\n* ", "Choice:", "**Choice:**", "source tables", "source\n  _tables_", "fixed point", "fixed&#32;point", "12-01 Store", `12\-01 Store`,
			).Replace(s.Read(testrepo.Decisions)))})
			s.finds()
			s.Commit("Format")
			s.finds()
		},
		"a footer that stays last": func(s *story) {
			const footer = "\n---\n\n_Add entries above._\n\n<!-- end -->\n"
			s.Append(testrepo.Decisions, footer)
			s.Commit("Footer")
			s.edit(footer, decisionText("Cache")+footer)
			s.finds()
			s.Replace(testrepo.Decisions, "Cache it is", "no cache")
			s.restores(rewritten)
			if changed := s.Git("status", "--short"); changed != "" {
				s.t.Errorf("restoring left %s", changed)
			}
		},
		"Status and Superseded by": func(s *story) {
			s.edit("flaky\n", "flaky\n- Status: accepted\n")
			s.edit("- Status: accepted\n", "- Status: superseded\n- Superseded by: Store heights in millimetres\n")
			s.finds()
		},
		"template blanks are never sealed": func(s *story) {
			blank := "\n## <date> <title>\n\n- Choice: <what>\n- Reason: <why>\n"
			s.Append(testrepo.Decisions, blank)
			s.Commit("Template")
			s.edit(blank, decisionText("Cache"))
			s.finds()
		},
		"moved to an archive, which is guarded too": func(s *story) {
			const archive = "docs/handoff/DECISIONS-2026.md"
			s.Write(testrepo.Files{archive: "# Older\n\n" + firstEntry})
			s.Replace(testrepo.Decisions, firstEntry, "")
			s.finds()
			s.Commit("Archive")
			s.finds()
			s.Replace(archive, "fixed point", "nothing")
			s.options.Paths = []string{archive}
			s.restores(archive + ":3 " + rewritten)
		},
		"renamed with the config, twice": func(s *story) {
			s.configure("")
			s.Commit("Configure")
			s.branch("topic")
			s.Git("mv", testrepo.Decisions, "WHY.md")
			s.configure("[decisions]\npath = 'WHY.md'\n")
			s.finds()
			s.Append("WHY.md", decisionText("Cache"))
			s.Commit("Rename")
			s.checkout("main")
			s.merge("topic")
			s.Git("mv", "WHY.md", "model/LOG.md")
			s.configure("[decisions]\npath = 'model/LOG.md'\n")
			s.finds()
			s.Replace("model/LOG.md", decisionText("Cache"), "")
			s.Commit("Rename again, and lose one")
			s.finds("model/LOG.md:1 " + rewritten + "*Cache")
		},
		"behind a symlink that moves": func(s *story) {
			s.Git("mv", testrepo.Decisions, "WHY.md")
			s.Symlink(testrepo.Decisions, "../../WHY.md")
			s.decide("Cache")
			s.Git("mv", "WHY.md", "LOG.md")
			s.Symlink(testrepo.Decisions, "../../LOG.md")
			s.finds()
			s.edit("Cache it is", "no cache")
			s.finds("LOG.md:*" + rewritten)
		},
		"in a folder that is a symlink": func(s *story) {
			s.Git("mv", "docs/handoff", "notes")
			s.Symlink("docs/handoff", "../notes")
			s.update("Move the folder")
			s.finds()
			s.edit("fixed point", "nothing")
			s.finds("notes/DECISIONS.md:3 " + rewritten)
		},
		"a garbled or conflicted version seals nothing": func(s *story) {
			s.decide("Caf\xe9")
			s.Write(testrepo.Files{testrepo.Decisions: strings.ReplaceAll(s.Read(testrepo.Decisions), "\xe9", "é")})
			clean := s.Read(testrepo.Decisions)
			s.Append(testrepo.Decisions, "<<<<<<< HEAD"+decisionText("A")+"======="+decisionText("B")+">>>>>>> topic\n")
			s.finds()
			s.Commit("Slip")
			s.Write(testrepo.Files{testrepo.Decisions: clean + decisionText("A") + decisionText("B")})
			s.finds()
		},
	})
}

func TestAmends(t *testing.T) {
	tell(t, map[string]func(*story){
		"after the change, for one change": func(s *story) {
			s.edit("fixed point", "fixed-point")
			s.decide("Typo", amendsFirst)
			s.finds()
			s.edit("fixed-point", "nothing")
			s.restores(rewritten + `*"Rejected: fixed-point" became`)
			s.edit("fixed-point", "fixed point")
			s.finds()
		},
		"before the change, or with it, uncommitted": func(s *story) {
			s.decide("Typo", amendsFirst)
			s.edit("fixed point", "fixed-point")
			s.finds()
			s.Replace(testrepo.Decisions, firstEntry[:38], "## 2026-12-01 Keep heights in metres\n")
			s.Append(testrepo.Decisions, decisionText("Retitle", "- Amends: 2026-12-01 Keep heights in metres\n"))
			s.finds()
		},
		"a revert": func(s *story) {
			s.decide("Cache")
			s.revert()
			s.finds(rewritten)
			s.decide("Reverted", "- Amends: Cache\n")
			s.finds()
		},
		"a removal beside a new entry, which is then sealed": func(s *story) {
			s.edit(firstEntry, decisionText("Cache")+"\n")
			s.decide("Dropped", amendsFirst)
			s.finds()
			s.edit("Cache it is", "no cache")
			s.finds(rewritten + "*Cache")
		},
		"not another entry, not itself, not without a reason": func(s *story) {
			s.edit("- Rejected: fixed point\n", amendsFirst)
			s.decide("Typo", "- Amends: Store heights in millimetres\n")
			s.Append(testrepo.Decisions, "\n## 2026-12-20 Mute\n\n- Choice: x\n"+amendsFirst)
			s.finds(rewritten + "*in metres")
		},
	})
}

func TestRewrittenAcrossBranches(t *testing.T) {
	revisedBranch := func(s *story) {
		s.branch("topic")
		s.decide("Draft")
		s.edit("Draft it is", "Final it is")
		s.finds()
		s.checkout("main")
		s.Commit("Main moves on")
	}
	// bothAdd returns the log that the two branches began with.
	bothAdd := func(s *story) string {
		log := s.Read(testrepo.Decisions)
		s.branch("topic")
		s.decide("Ours")
		s.checkout("main")
		s.decide("Theirs")
		return log
	}
	ours, theirs := decisionText("Ours"), decisionText("Theirs")
	tell(t, map[string]func(*story){
		"a revised draft, pushed": func(s *story) {
			revisedBranch(s)
			clone := s.in(s.Clone())
			clone.checkout("topic")
			clone.finds()
			s.testMerge().finds()
		},
		"merged, and seen from the branch afterwards": func(s *story) {
			revisedBranch(s)
			s.merge("topic")
			s.finds()
			s.checkout("topic")
			s.finds()
			s.edit("Final it is", "Later it is")
			s.finds(rewritten)
		},
		"squashed": func(s *story) { revisedBranch(s); s.squash("topic"); s.finds() },
		"rebase-merged": func(s *story) {
			revisedBranch(s)
			s.rebaseMerge()
			s.finds()
			s.edit("Final it is", "Later it is")
			s.finds(rewritten + "*Final it is")
		},
		"a branch or a tag behind main": func(s *story) {
			s.Git("tag", "v1")
			s.Git("branch", "old")
			s.decide("Cache")
			for _, name := range []string{"v1", "old"} {
				s.checkout(name)
				s.finds()
			}
		},
		"a branch rewrites what is on main": func(s *story) {
			s.branch("topic")
			s.edit("fixed point", "nothing")
			want := rewritten + "*changed in " + s.head()
			s.decide("Cache")
			s.finds(want)
			s.testMerge().finds(want)
			s.rebaseMerge()
			s.finds(rewritten)
		},
		"each commit of a branch is quoted with its own edit": func(s *story) {
			s.branch("topic")
			var want []string
			for _, edit := range [][3]string{
				{"float64", "int", `"Choice: float64 metres" became "Choice: int metres"`},
				{"01 Store heights", "01 Store height", `"*heights in metres" became "*height in metres"`},
				{"int metres", "int meters", `"Choice: int metres" became "Choice: int meters"`},
			} {
				s.edit(edit[0], edit[1])
				want = append(want, rewritten+"*changed in "+s.head()+": "+edit[2])
			}
			s.edit("fixed point", "nothing")
			s.edit("nothing", "fixed point")
			s.Replace(testrepo.Decisions, "flaky", "flakey")
			slices.Sort(want) // by commit, as the findings are
			s.finds(append(want, rewritten+`*in the working tree: "*flaky" became "*flakey"`)...)
			s.decide("Units", amendsFirst)
			s.finds()
		},
		"an entry that a branch edits and removes, through a merge": func(s *story) {
			s.branch("topic")
			s.branch("part")
			s.edit("fixed point", "nothing")
			s.edit(strings.Replace(firstEntry, "fixed point", "nothing", 1), "")
			want := rewritten + "*removed in " + s.head()
			s.checkout("topic")
			s.Commit("Move on")
			s.merge("part")
			s.finds(want)
		},
		"a merge that undoes the branch's rewrite": func(s *story) {
			log := s.Read(testrepo.Decisions)
			s.branch("topic")
			s.edit("fixed point", "nothing")
			s.checkout("main")
			s.mergeAs("topic", testrepo.Decisions, log)
			s.finds()
		},
		"a branch from before decisions.since": func(s *story) {
			s.branch("topic")
			s.decide("Ours")
			s.checkout("main")
			s.edit(firstEntry, "")
			s.configure("[decisions]\nsince = '" + s.head() + "'\n")
			s.Commit("Adopt")
			s.merge("topic")
			s.finds()
		},
		"both kept":                     func(s *story) { s.mergeAs("topic", testrepo.Decisions, bothAdd(s)+ours+theirs); s.finds() },
		"both kept, in the other order": func(s *story) { s.mergeAs("topic", testrepo.Decisions, bothAdd(s)+theirs+ours); s.finds() },
		"main's is lost": func(s *story) {
			s.mergeAs("topic", testrepo.Decisions, bothAdd(s)+ours)
			s.restores(rewritten + "*Theirs")
		},
		"the branch's is lost": func(s *story) {
			s.mergeAs("topic", testrepo.Decisions, bothAdd(s)+theirs)
			s.restores(rewritten + "*Ours*removed in " + s.head())
		},
		"main's is lost on the branch": func(s *story) {
			log := bothAdd(s)
			s.checkout("topic")
			s.mergeAs("main", testrepo.Decisions, log+ours)
			s.finds(rewritten + "*Theirs*removed in " + s.head())
		},
	})
}

func TestRewrittenInOtherFormats(t *testing.T) {
	tell(t, map[string]func(*story){
		"ID headings": func(s *story) {
			s.startLog("# ADRs\n\n## ADR-001: Use Go\n\nStatus: proposed\n\n### Context\n\nIt is quick.\n")
			s.edit("proposed", "accepted")
			s.edit("# ADRs\n", "# ADRs\n\n## ADR-002: No cgo\n\nIt is portable.\n")
			s.finds()
			s.Append(testrepo.Decisions, "\nAnd small.\n")
			s.restores(rewritten + "*ADR-001")
		},
		"a heading that is struck through": func(s *story) {
			s.startLog("# ADRs\n\n## D-1 Use Go\n\nIt is quick.\n")
			s.edit("D-1 Use Go", "~~D-1 Use Go~~")
			s.finds()
			s.Append(testrepo.Decisions, "\nAnd small.\n")
			s.restores(rewritten + "*D-1")
		},
		"table rows": func(s *story) {
			s.startLog("# Decisions\n\n| ID | Decision | Status |\n|---|---|---|\n| D-1 | Use Go for the tool | open |\n\nAsk first.\n")
			s.edit("open |\n", "done   |\n|D-2|No cgo|open|\n")
			s.finds()
			s.Replace(testrepo.Decisions, "Go for", "C for")
			s.restores(rewritten + "*changed")
			s.Replace(testrepo.Decisions, "|D-2|No cgo|open|\n", "")
			s.restores(rewritten + "*removed")
		},
		"a day's notes, which may grow": func(s *story) {
			s.startLog("# Decisions\n\n## 2026-12-20\n\n- Use files.\n")
			s.edit("files.\n", "files.\n- Lock them.\n")
			s.finds()
			s.edit("Use files", "Use SQL")
			s.finds(rewritten)
		},
		"topic sections, which may grow": func(s *story) {
			s.startLog("# Decisions\n\n## Storage\n\n- Use files.\n\n## Network\n\nNone.\n")
			s.edit("- Use files.\n", "- Lock them.\n- Use files.\n")
			s.edit("None.\n", "None.\nNot even updates.\n")
			s.decide("Cache")
			s.finds()
			s.Replace(testrepo.Decisions, "- Lock them.\n", "")
			s.restores(rewritten + `*"Lock them." is gone`)
		},
	})
}
