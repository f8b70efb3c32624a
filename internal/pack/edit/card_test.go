package edit

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

type fataler interface{ Fatalf(string, ...any) }

const passes, fails = true, false

func observed(passed bool, settings ...Setting) Update {
	run := &Run{Passed: passed, Result: "2 passed, 0 failed", Command: "make test", Ended: testrepo.Now(), Work: 7}
	if !passed {
		run.Result, run.Failures = "failed (exit status 1; 2 passed, 1 failed)", []string{"TestTide"}
	}
	return Update{
		Now: testrepo.Now(), By: "kim", Status: pack.Open, Settings: settings, Run: run, Work: 7, Moved: true,
		Workspace: &Workspace{Commit: "0123456789", Branch: "topic", Uncommitted: 1},
		Diff:      []fingerprint.Change{{Path: "a.go", Kind: fingerprint.Added}},
	}
}

func read(t fataler, text string) *pack.Card {
	doc, err := markdown.Parse(source.New("STATE.md", text))
	if err != nil {
		t.Fatalf("%v", err)
	}
	return pack.ReadCard(doc)
}

func update(t fataler, text string, u Update) Written {
	c := read(t, text)
	u.Language = c.Language
	written, err := Write(c, u)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return written
}

func write(t fataler, text string, u Update) string { return update(t, text, u).Doc.Text }

func expectParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if unwanted, ok := strings.CutPrefix(part, "!"); ok == strings.Contains(text, unwanted) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func TestEmptyTextBecomesAWholeCard(t *testing.T) {
	got := write(t, "", observed(passes, ForField(pack.Doing, "tides"), ForSection(pack.NextSteps, "moon"),
		ForSection(pack.NextSteps, "sun")))
	want := strings.ReplaceAll(`# Current state (updated 2027-01-02 12:00 +00:00, by kim)

## Goal

- Doing: tides
- Status: open

## Workspace

- Branch: 'topic'
- Base commit: '0123456789'
- Pushed: no
- Uncommitted: 1 file
- Fingerprint: 'v1:0000000000000007' <!--v2:0000000000000000;plan:PLAN;base:0123456-->

## Current diff

- 'a.go' (added)

## Last passing test

- Command: 'make test'
- Directory: '.'
- Result: 2 passed, 0 failed
- Time: 2027-01-02 12:00 +00:00
- Tested fingerprint: 'v1:0000000000000007'

## Blockers

None.

## Next steps

1. moon
2. sun

## Needs a human

None.
`, "'", "`")
	if want = strings.Replace(want, "PLAN", pack.PlanOf(read(t, got)), 1); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestFormsThatPeopleKeep(t *testing.T) {
	const now = "2027-01-02 12:00 +00:00"
	for name, c := range map[string][]string{ // the card, then what the result must hold, or with "!" must not
		"own title": {"# Tides: status\n", "# Tides: status (updated " + now + ", by kim)\n"},
		"blank title": {"# Current state (updated <time>, by <name>) WIP\n", "# Current state (updated " + now +
			", by kim) WIP\n"},
		"stamp line": {"# Status\n\n_Last update: 2026-06-03 — tides_\n", "# Status\n\n_Last update: " + now +
			" — tides_\n"},
		"front matter": {"---\nlast_updated: \"2026-03-03T21:10:30.787Z\"\n---\n\n## Goal\n\nx\n",
			"---\nlast_updated: \"2027-01-02T12:00:00Z\"\n---\n\n## Goal\n\nx\n"},
		"bold labels": {"### Workspace\n\n* **Branch:** old\n* **Pushed**: yes <!-- why -->\n",
			"* **Branch:** `topic`\n* Base commit: ", "* **Pushed**: no <!-- why -->\n", "\n### Blockers\n"},
		"remark": {"## Workspace\n\n- Branch: `topic` (never rebase it)\n  - shared with Lee\n- Base: main\n",
			"`topic` (never rebase it)\n  - shared with Lee\n", "- Base: main\n"},
		"table": {"## Workspace\n\n| Field | Value |\n|---|---|\n| Branch | old |\n",
			"| Branch | `topic` |\n\n- Base commit: "},
		"fenced command": {"## Last passing test\n\n- Command:\n\n  ```sh\n  old\n  ```\n\n- Notes: no database\n",
			"- Command: `make test`\n", "- Notes: no database\n", "!```"},
		"fresh": {"## Last passing test\n\n" +
			"None yet. Once one passes, list its Command, Directory, Result and Time here.\n",
			"## Last passing test\n\n- Command: "},
		"reason": {"## Last passing test\n\nNone yet: the database is down.\n",
			"None yet: the database is down.\n\n- Command: "},
		"blanks": {"## Current diff\n\n- <file>\n\n## Last passing test\n\n- Command: <command>\n", "!<file>",
			"!<command>"},
		"diff notes": {"## Current diff\n\n- `old.go` (added)\n- `gone.go` (added): why\n- a.go：因为\n" +
			"- and 3 more files\n", "## Current diff\n\n- `gone.go` (added): why\n- a.go：因为\n\n"},
		"own attempt": {"## Last passing test\n\n- Last attempt: by hand\n" +
			"- Last attempt: `x` failed; fingerprint `v1:1` ask Lee\n", "- Last attempt: by hand\n", "- ask Lee\n",
			"!`x`"},
		"loose list": {"## Workspace\n\n- Branch: old\n\n- Pushed: no\n",
			"`topic`\n\n- Base commit: `0123456789`\n\n- Pushed: no\n\n- Uncommitted"},
		"only Notes": {"## Last passing test\n\n* Notes: mocked\n", "## Last passing test\n\n* Command: ",
			"+00:00\n* Notes: mocked\n"},
		"later version": {"## Workspace\n\n- Fingerprint: `v9:abc` <!-- v9:abc -->\n", "!v9:"},
	} {
		t.Run(name, func(t *testing.T) {
			got := write(t, c[0], observed(passes))
			expectParts(t, got, c[1:]...)
			if again := write(t, got, observed(passes)); again != got {
				t.Errorf("a second handoff gave:\n%s\nafter:\n%s", again, got)
			}
		})
	}
}

func TestFailureIsRecordedBesideTheLastPass(t *testing.T) {
	failing := observed(fails)
	failing.Work = 8
	failed := write(t, write(t, "", observed(passes)), failing)
	expectParts(t, failed, "- Result: 2 passed, 0 failed\n",
		"- Last attempt: `make test` failed (exit status 1; 2 passed, 1 failed), "+
			"at 2027-01-02 12:00 +00:00; failing `TestTide`; ")
	// A formatter may wrap the line anywhere.
	facts := pack.ReadFacts(read(t, strings.NewReplacer("; ", ";\n  ", " <!--", "\n  <!--").Replace(failed)))
	if !facts.EvidenceStale() || !facts.HasRecord || facts.Attempt.Command != "make test" ||
		!slices.Equal(facts.Attempt.Failures, []string{"TestTide"}) {
		t.Errorf("got %+v and %+v", facts, facts.Attempt)
	}
	expectParts(t, write(t, failed, observed(passes)), "!Last attempt", "07`\n\n## Blockers")
	if never := read(t, write(t, "", failing)); !never.NoTestYet() || pack.ReadFacts(never).EvidenceStale() {
		t.Errorf("a pass is claimed:\n%s", never.Doc.Text)
	}
}

func TestSettings(t *testing.T) {
	const before = "## Goal\n\n- Doing: old\n- Not doing: surges\n\n## Blockers\n\n- Symptom: old\n" +
		"- Ruled out: the clock\n\n## Do not redo\n\n* the parser\n"
	for argument, want := range map[string]string{
		"goal=new":                    "- Doing: new\n- Not doing: surges\n",
		"ruled-out=the moon":          "- Symptom: old\n- Ruled out: the moon\n",
		"Symptom=none":                "- Symptom: none\n- Ruled out: the clock\n",
		"卡点=none":                     "## Blockers\n\nNone.\n\n",
		"Task rules=a=b":              "* the parser\n\n## Task rules\n\n- a=b\n",
		"Current diff=a.go: the core": "## Current diff\n\n- `a.go`: the core\n\n",
		"Last passing test=mocked":    "- Notes: mocked\n",
		"Workspace=Branch: forged":    "- `Branch: forged`\n",
	} {
		setting, err := ParseSetting(argument)
		if err != nil {
			t.Fatal(err)
		}
		expectParts(t, write(t, before, observed(passes, setting)), want)
	}
	expectParts(t, write(t, before, observed(passes, Adding(pack.DoNotRedo, "the parser"),
		Adding(pack.DoNotRedo, "the moon"))), "\n\n* the parser\n* the moon\n")
	for argument, want := range map[string]string{"Blokers=x": `"Blockers"`, "Blockers": "gives no text",
		"Result=passed": "no section or field"} {
		if _, err := ParseSetting(argument); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", argument, err)
		}
	}
}

func TestLongDiffIsCounted(t *testing.T) {
	o := observed(passes)
	for i := range 5000 {
		o.Diff = append(o.Diff, fingerprint.Change{Path: fmt.Sprintf("vendor/%d.go", i), Kind: fingerprint.Added})
	}
	got := write(t, write(t, "", o), o)
	if len(got) > 4<<10 || strings.Count(got, " more files\n") != 1 {
		t.Errorf("got %d bytes:\n%s", len(got), got)
	}
}

func TestUnclosedFenceIsRefused(t *testing.T) {
	for _, text := range []string{"## Goal\n\n```\nx\n", "## Goal\n\n<!-- x\n"} {
		if _, err := Write(read(t, text), observed(passes)); err == nil ||
			!strings.Contains(err.Error(), "never closed") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func anyText() *rapid.Generator[string] {
	bits := []string{
		"\n", "\r\n", " ", "## ", "Next steps", "```", "`", "<!--", "-->", "$1", "- ", "1. ", ", ", "；",
		"Command: `true`", "Result: ok", "Not doing: x", "Ruled out: y",
		"Branch: z", "Fingerprint: `v1:0000000000000001`", "<blank>", "@AGENTS.md", "<<<<<<< x", "---", "|", "\\",
		"中文", "word", "\x1b[31m",
	}
	return rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(bits), 1, 6).Draw(t, "bits"), "")
	}).Filter(func(text string) bool { return strings.TrimSpace(text) != "" })
}

func TestFlagTextForgesNothing(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"Goal", "Workspace", "Current diff", "Last passing test", "Symptom",
			"Blockers", "Next steps", "Task rules"}).Draw(t, "name")
		shape := func(text string) string {
			setting, _ := ParseSetting(name + "=" + text)
			o := observed(fails, setting)
			o.By = text
			c := read(t, write(t, "", o))
			fields := 0
			for _, part := range c.Parts {
				fields += len(c.Fields(part))
			}
			return fmt.Sprint(len(c.Doc.Headings), len(c.Doc.Items), len(c.Doc.Comments), fields, c.NoTestYet(),
				pack.ReadFacts(c).Work)
		}
		text := anyText().Draw(t, "text")
		if name == "Blockers" && strings.Contains(text, "Ruled out") {
			t.Skip("whoever sets the whole section may label a line of it")
		}
		if name == "Current diff" && pack.SaysNothing(text) {
			t.Skip("a note that says nothing is dropped")
		}
		if shape(text) != shape("plain") {
			t.Fatalf("%q gave %s, plain text %s", text, shape(text), shape("plain"))
		}
	})
}

// Whatever people add anywhere, a handoff keeps it, in order, with the file's BOM and line endings.
func TestProseIsKeptProperty(t *testing.T) {
	cards := []string{testrepo.PackFiles(t, "en")[testrepo.State], testrepo.PackFiles(t, "zh")[testrepo.State]}
	for _, text := range cards {
		cards = append(cards, write(t, text, observed(fails)))
	}
	forms := []string{"note %d  ", "- note %d: *x*", "  - note %d", "\n> note %d\n", "\n```\n- Branch: note %d\n```\n",
		"<!-- note %d -->", "\n### Note %d\n", "\n| a | b |\n|-|-|\n| note | %d |\n"}
	seeded.Check(t, func(t *rapid.T) {
		lines := strings.Split(rapid.SampledFrom(cards).Draw(t, "card"), "\n")
		var notes []string
		for i := 1; i < len(lines)-1; i++ {
			if rapid.IntRange(0, 5).Draw(t, "add") == 5 {
				notes = append(notes, fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), i))
				lines[i] += "\n" + notes[len(notes)-1]
			}
		}
		text, windows := strings.Join(lines, "\n"), rapid.Bool().Draw(t, "windows")
		o := observed(rapid.SampledFrom([]bool{passes, fails}).Draw(t, "outcome"))
		got := write(t, text, o)
		if windows && write(t, testrepo.AsWindows(text), o) != testrepo.AsWindows(got) {
			t.Fatalf("a BOM and CRLF gave another result for:\n%s", text)
		}
		rest := got
		for _, note := range notes {
			var found bool
			if _, rest, found = strings.Cut(rest, strings.Trim(note, "\n")+"\n"); !found {
				t.Fatalf("%q is lost from:\n%s\nin:\n%s", note, text, got)
			}
		}
	})
}

func FuzzWrite(f *testing.F) {
	f.Add("## Workspace\n- Branch:\n<<<<<<< a\n| Pushed | x |\n|-|-|\n=======\n### Time\n>>>>>>> b\n")
	f.Add(testrepo.PackFiles(f, "zh")[testrepo.State])
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := markdown.Parse(source.New("STATE.md", text))
		if err != nil || doc.Garbled() {
			return
		}
		u := observed(passes, ForField(pack.Doing, "x"), Adding(pack.DoNotRedo, "y"))
		u.NewTask = len(text)%2 == 0
		c, err := Write(pack.ReadCard(doc), u)
		if err == nil && pack.ReadFacts(c.Card).Work != 7 {
			t.Errorf("no fingerprint in:\n%s", c.Doc.Text)
		}
	})
}

func TestANoteWithAConflictMarkerIsKept(t *testing.T) {
	setting, _ := ParseSetting("Current diff=<<<<<<< x-->")
	if got := write(t, "", observed(fails, setting)); !strings.Contains(got, " x-->") {
		t.Errorf("got:\n%s", got)
	}
}
