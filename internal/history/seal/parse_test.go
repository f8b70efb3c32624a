package seal

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func wordings(version logVersion) []string {
	var all []string
	for _, e := range version.entries {
		all = append(all, e.key)
	}
	return all
}

// Skipping known entries is only a shortcut: each version must read as it does alone.
func TestReadingVersionsInTurnChangesNothing(t *testing.T) {
	t.Parallel()
	forms := []struct{ opening, entry string }{
		{"# Decisions\n\n", "## 2026-12-01 Number %d\n\n- Choice: a\n\n"},
		{"", "## 2026-12-01 Number %d\n- Choice: a\n"},
		{"# Decisions\n\n## About\n\nText.\n\n", "### ADR-%03d: Title\n\n#### Why\n\nBecause.\n\n---\n\n"},
		{"# Decisions\n\n| ID | What |\n|---|---|\n", "| D-%d | a |\n"},
		{"# Decisions\n\n## Open\n\n| ID | What |\n|---|---|\n", "| D-%d | a |\n"},
		{"# Decisions\n\n", "## Topic %d\n\n- a\n\n"},
		{"# Decisions\n\n", "- 2026-12-01 Number %d\n"},
	}
	strays := []string{"  more\n", "- Status: gone\n", "\n```\n", "\n<!--\n", "-->\n", "---\n", "\n",
		"\n---\n\nEnd.\n\n", "\n### Notes\n\nx\n\n"}
	seeded.Check(t, func(t *rapid.T) {
		form, newline := rapid.SampledFrom(forms).Draw(t, "form"),
			rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
		var pieces []string
		for n := range 8 {
			pieces = append(pieces, fmt.Sprintf(form.entry, n))
		}
		reader := newEntryReader()
		for n := range 8 {
			text := []byte(strings.ReplaceAll(form.opening+strings.Join(pieces, ""), "\n", newline))
			if got, want := wordings(reader.readLog(text)),
				wordings(newEntryReader().readLog(text)); !slices.Equal(got, want) {
				t.Fatalf("%s\n got %q\nwant %q", text, got, want)
			}
			switch at := rapid.IntRange(0, len(pieces)-1).Draw(t, "at"); rapid.IntRange(0, 3).Draw(t, "edit") {
			case 0:
				pieces = slices.Insert(pieces, at, fmt.Sprintf(form.entry, 100+n))
			case 1:
				pieces = slices.Insert(pieces, at, rapid.SampledFrom(strays).Draw(t, "stray"))
			default:
				pieces = slices.Delete(pieces, at, at+1)
			}
		}
	})
}

func FuzzEntryReader(f *testing.F) {
	const log = "# D\n\n## 2026-12-01 A\n\n- Choice: a\n\n## D-2 B\nb\n\n---\n## C\nc\n## 2026-12-02 D\n- Reason: r\n" +
		"- Amends: A\n"
	f.Add(log, strings.Replace(log, "Choice: a", "Choice: b", 1))
	f.Add("| a |\n|-|\n| 1 |\n| 2 |\n| 3 |", "| a |\n|-|\n| 1 |\n|\n")
	f.Fuzz(func(t *testing.T, original, edited string) {
		reader, state := newEntryReader(), newLogState()
		first, second := reader.readLog([]byte(original)).entries, reader.readLog([]byte(edited)).entries
		state.advance(difference{added: first}, state.newStep(nil))
		sealed := len(state.decisions)
		state.advance(difference{first, second}, state.newStep(nil))
		state.advance(difference{second, first}, state.newStep(nil))
		for _, d := range state.decisions[:sealed] {
			if !d.before(nil).MayGrow() && len(d.rewrites()) > 0 {
				t.Errorf("restoring %q does not undo its rewrite", d.wordings[0].key)
			}
		}
	})
}
