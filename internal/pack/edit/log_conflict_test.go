package edit

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

// Git cuts entries apart wherever they share a line. Each must come out whole, with nothing else.
func TestSettledLogHasBothSidesWhole(t *testing.T) {
	t.Parallel()
	forms := []struct{ opening, entry, closing string }{
		{"# Log\n", "\n## 2027-01-02 %s\n\n- Choice: %d\n- Rejected: None\n- Reason: %d\n- Revisit if: None\n", ""},
		{"---\ntitle: x\n---\n# Log\n", "\n---\n\n## D-1 %s\n\n### Why\n\n```\n%d\n```\n\nSo %d.\n",
			"\n---\n\n_The end._\n"},
		{"# Log\n", "\n## %s\n\n- Keep %d\n  - always\n- Drop 1%d\n", ""},
		{"# Log\n\n## Storage\n\n", "- %s %d %d\n  - always\n", "\n## Network\n\nNone.\n"},
		{"# Log\n\n| ID | What |\n|-|-|\n", "| %s | %d %d |\n", "\nAsk first.\n"},
	}
	repo := testrepo.Plain(t, nil)
	seeded.Check(t, func(t *rapid.T) {
		form, atTop := rapid.SampledFrom(forms).Draw(t, "form"), rapid.Bool().Draw(t, "newest first")
		saved := rapid.SampledFrom([]func(string) string{strings.Clone, testrepo.AsWindows}).Draw(t, "saved")
		entries := func(side string) (text string) {
			for n := range rapid.IntRange(1, 3).Draw(t, side) {
				value := rapid.IntRange(1, 2)
				text += fmt.Sprintf(form.entry, fmt.Sprint(side, n), value.Draw(t, "a"), value.Draw(t, "b"))
			}
			return text
		}
		old, ours, theirs := entries("old"), entries("ours"), entries("theirs")
		log := func(added string) string {
			if atTop {
				return saved(form.opening + added + old + form.closing)
			}
			return saved(form.opening + old + added + form.closing)
		}
		repo.Write(testrepo.Files{"base": log(""), "ours": log(ours), "theirs": log(theirs)})
		style := rapid.SampledFrom([]string{"--no-diff3", "--diff3"}).Draw(t, "style")
		_, _ = repo.Try("git", "merge-file", style, "ours", "base", "theirs") // it fails for the conflict
		doc, err := markdown.Parse(source.New("log", repo.Read("ours")))
		if err != nil {
			t.Fatal(err)
		}
		if len(doc.LeftConflicts()) == 0 {
			t.Skip()
		}
		ancestor := rapid.SampledFrom([]string{"", log("")}).Draw(t, "ancestor")
		if got, err := pack.SettledLog(doc, ancestor); err != nil || got != log(ours+theirs) {
			t.Fatalf("%v\n%s\nbecame\n%s", err, doc.Text, got)
		}
	})
}

func TestSettleLogInAMergeAndARebase(t *testing.T) {
	t.Parallel()
	const old, next = "\n## 2027-01-01 Old\n\n- Choice: a\n", "\n## 2027-01-02 Next\n\n- Choice: a\n"
	const topic = "\n## Storage\n\n- Use files.\n"
	for name, c := range map[string]struct{ base, main, branch, want string }{
		"a status beside an entry": {old, old + "- Status: withdrawn\n", old + next, old + "- Status: withdrawn\n" +
			next},
		"archiving beside an entry": {old, "", old + next, next},
		"a table that both realigned": {
			"|a|b|\n|-|-|\n|1|x|\n", "|a |b|\n|--|-|\n|1 |x|\n|22|y|\n", "|a|b |\n|-|--|\n|1|x |\n|3|zz|\n",
			"|a|b|\n|-|-|\n|1|x|\n|22|y|\n|3|zz|\n",
		},
		"a line of a topic stays in": {topic, topic + next, topic + "- Lock them.\n", topic + "- Lock them.\n" + next},
	} {
		for _, command := range []string{"merge", "rebase"} {
			repo := testrepo.New(t, nil)
			commit := func(text string) {
				repo.Write(testrepo.Files{testrepo.Decisions: "# Log\n" + text})
				repo.Commit("Edit")
			}
			commit(c.base)
			repo.Git("branch", "topic")
			commit(c.main)
			repo.Git("checkout", "--quiet", "topic")
			commit(c.branch)
			_, _ = repo.Try("git", command, "main") // it stops at the conflict
			settled, err := SettleLog(repo.Project())
			got := repo.Read(testrepo.Decisions)
			lines := func(text string) []string { // a merge and a rebase have the sides the other way round
				return slices.Sorted(strings.Lines(strings.NewReplacer(" ", "", "--", "-").Replace(text)))
			}
			isSame := got == "# Log\n"+c.want || c.base[0] == '|' && slices.Equal(lines(got), lines("# Log\n"+c.want))
			if err != nil || !slices.Equal(settled, []string{testrepo.Decisions}) || !isSame {
				t.Errorf("%s, %s: %v\n%s", name, command, err, got)
			}
		}
	}
}

func TestSettleLogRefusesToHideAnEntry(t *testing.T) {
	t.Parallel()
	const log = "# Log\n<<<<<<< a\n## D-1 A\n<!-- open\n=======\n## D-2 B\nb\n>>>>>>> b\n"
	repo := testrepo.Plain(t, testrepo.Files{testrepo.Decisions: log})
	if _, err := SettleLog(repo.Project()); err == nil || repo.Read(testrepo.Decisions) != log {
		t.Errorf("%v\n%s", err, repo.Read(testrepo.Decisions))
	}
}
