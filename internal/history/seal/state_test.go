package seal

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

// modelEntry is an entry as its author knows it: the texts that each of its lines has had.
type modelEntry struct {
	name     string
	isTopic  bool
	lines    [][]string
	rewrites int
}

func (e *modelEntry) text(marker string) string {
	text := "\n## 2027-01-02 " + e.name + "\n\n"
	if e.isTopic {
		text = "\n## " + e.name + "\n\n"
	}
	for _, texts := range e.lines {
		if line := texts[len(texts)-1]; line != "" {
			text += marker + line + "\n"
		}
	}
	return text + marker + "The end of " + e.name + "\n"
}

// After any commits, there is one rewrite for each edit that was neither undone nor amended.
func TestRewritesAreTheEditsThatStand(t *testing.T) {
	t.Parallel()
	seeded.Check(t, func(t *rapid.T) {
		var entries []*modelEntry
		var sealed []*entry
		reader, state, amendments, serial := newEntryReader(), newLogState(), "", 0
		amended := map[string]bool{} // lines whose past an amendment may have touched
		fresh := func() string { serial++; return fmt.Sprintf("Line %d", serial) }
		for range rapid.IntRange(1, 25).Draw(t, "commits") {
			action := rapid.SampledFrom([]string{"add", "grow", "edit", "edit", "drop", "undo", "amend",
				"shuffle"}).Draw(t, "action")
			if action == "add" || len(entries) == 0 {
				entries = append(entries, &modelEntry{name: fresh(), isTopic: rapid.Bool().Draw(t, "topic"),
					lines: [][]string{{fresh()}}})
				action = ""
			}
			e := rapid.SampledFrom(entries).Draw(t, "entry")
			line := &e.lines[rapid.IntRange(0, len(e.lines)-1).Draw(t, "line")]
			switch isPresent := (*line)[len(*line)-1] != ""; {
			case action == "grow" && e.isTopic:
				e.lines = append(e.lines, []string{fresh()})
			case action == "edit" && isPresent:
				*line, e.rewrites = append(*line, fresh()), e.rewrites+1
			case action == "drop" && isPresent:
				*line, e.rewrites = append(*line, ""), e.rewrites+1
			case action == "undo" && !amended[e.name]:
				*line, e.rewrites = (*line)[:1], e.rewrites-(len(*line)-1)
			case action == "amend":
				amendments += fmt.Sprintf("\n## 2027-01-03 %s\n\n- Reason: typo\n- Amends: %s\n", fresh(), e.name)
				amended[e.name] = true
				e.rewrites-- // below zero, it waits for a change
			case action == "shuffle":
				entries = rapid.Permutation(entries).Draw(t, "order")
			}

			text, want := "# Log\n", 0
			for _, e := range entries {
				text += e.text(rapid.SampledFrom([]string{"- ", "* "}).Draw(t, "marker"))
				want += max(e.rewrites, 0)
			}
			var diff difference
			version := reader.readLog([]byte(text + amendments)).entries
			diff.add(sealed, version)
			state.advance(diff, state.newStep(nil))
			sealed = version
			got := 0
			for _, i := range state.rewritten {
				got += len(state.decisions[i].rewrites())
			}
			if got != want {
				t.Fatalf("%d rewrites, want %d, after %q:\n%s", got, want, action, text+amendments)
			}
		}
	})
}

func TestEditsPairTheRightLines(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          []Edit
	}{
		{"- Reason: slow\n- Keep logs\n", "- Ask Li\n- Reason: 太慢\n- Keep logs\n",
			[]Edit{{Was: "Reason: slow", Now: "Reason: 太慢"}, {Now: "Ask Li"}}},
		{"- 缓存五分钟\n- 使用队列\n", "- 使用两个队列\n",
			[]Edit{{Was: "缓存五分钟"}, {Was: "使用队列", Now: "使用两个队列"}}},
		{"- Use files\n", "- Ask Li\n", []Edit{{Was: "Use files"}, {Now: "Ask Li"}}},
		{"Pros:\n- a\n\nCons:\n- b\n", "Pros:\n- a\n- b\n\nCons:\n", []Edit{{"b", "b", true}}},
	} {
		read := func(body string) *entry { return newEntryReader().readLog([]byte("## D-1 A\n\n" + body)).entries[0] }
		change := &step{number: 2}
		got := readable(newDecision(read(c.before), &step{number: 1}).revised(read(c.after), change).edits(change))
		if !slices.Equal(got, c.want) {
			t.Errorf("%q: %+v", strings.TrimSpace(c.after), got)
		}
	}
}
