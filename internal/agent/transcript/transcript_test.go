package transcript

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func fixture(t testing.TB, agent string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", agent+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func saved(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run.jsonl")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func (c client) readText(text string) *Run {
	return c.record(strings.NewReader(text), int64(len(text)), "").finish()
}

func describe(run *Run) string {
	var lines []string
	for _, request := range run.Requests {
		lines = append(lines, "asked "+request.Text)
	}
	for _, step := range run.Plan {
		lines = append(lines, fmt.Sprint(step.Text, " ", step.Done))
	}
	for _, file := range slices.Sorted(maps.Keys(run.Edits)) {
		lines = append(lines, "edited "+filepath.Base(file))
	}
	if f := run.Failure; f != nil {
		lines = append(lines, fmt.Sprint(f.Command, " ", f.ExitCode, " ", f.Output))
	}
	return strings.Join(append(lines, "said "+run.LastMessage), "\n")
}

// Each fixture tells this story, among rows that must be left out.
const story = `asked Add tide tables; the database is postgres://app:[redacted]@db.example.net/app
asked Use metres, <b>not</b> feet
Parse the table true
Print it false
edited table.go
make test 2 FAIL: TestTable
said One test still fails.`

func TestEachClientGivesTheSameRecord(t *testing.T) {
	endings := map[string]string{
		"claude": "quota 7pm (Europe/Rome)", "codex": "quota 7pm (Europe/Rome)", "gemini": "unknown ",
	}
	for _, c := range clients() {
		clean := fixture(t, c.name)
		for kind, text := range map[string]string{
			"clean":        clean,
			"BOM and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
			"garbled":      strings.ReplaceAll(clean, "\n", "\n\x00\xff{\n[1]\n{\"type\":\"new\"}\n\n"),
			"torn":         clean + strings.Split(clean, "\n")[4][:120],
		} {
			run, err := readAs(c.name, saved(t, text))
			if err != nil {
				t.Fatal(c.name, kind, err)
			}
			ending := string(run.Ended) + " " + run.Resets
			if got := describe(run); got != story || ending != endings[c.name] || !run.CutOff() || !run.Briefed {
				t.Errorf("%s, %s: ended %q, %+v\n%s", c.name, kind, ending, run, got)
			}
		}
	}
}

func TestEndings(t *testing.T) {
	const claudeSays = `{"type":"assistant","message":{"stop_reason":"end_turn","content":[{"text":"Done"}]}}`
	const geminiSays = `{"type":"gemini","content":"Done"}` + "\n"
	const codexAsked = `{"type":"event_msg","payload":{"type":"user_message","message":"Go on"}}` + "\n"
	const codexEnds = codexAsked + `{"type":"event_msg","payload":{"type":`
	for _, c := range [][3]string{
		{"claude", claudeSays, "unknown false"},
		{"claude", claudeSays + "\n" + `{"type":"user","message":{"content":"More"}}`, "unknown true"},
		{"claude", `{"type":"user","message":{"content":"[Request interrupted by user]"}}`, "interrupted true"},
		{"claude", `{"type":"assistant","isApiErrorMessage":true,"error":"server_error"}`, "error true"},
		{"claude", `{"type":"assistant","isApiErrorMessage":true,"error":"billing_error"}`, "quota true"},
		{"codex", codexAsked, "unknown true"},
		{"codex", codexEnds + `"task_complete","error":null}}`, "unknown false"},
		{"codex", codexEnds + `"task_complete","error":{"message":"502"}}}`, "error true"},
		{"codex", codexEnds + `"turn_aborted"}}`, "interrupted true"},
		{"gemini", geminiSays, "unknown false"},
		{"gemini", geminiSays + `{"type":"error","content":"No such command"}`, "unknown false"},
		{"gemini", `{"type":"info","content":"Request cancelled."}`, "interrupted true"},
		{"gemini", `{"type":"error","content":"[API Error: You have exhausted your daily quota]"}`, "quota true"},
		{"gemini", `{"type":"error","content":"[API Error: 500]"}`, "error true"},
	} {
		run, err := readAs(c[0], saved(t, fixture(t, c[0])+c[1]))
		if err != nil || fmt.Sprint(run.Ended, " ", run.CutOff()) != c[2] {
			t.Errorf("%q: %+v, %v", c, run, err)
		}
	}
}

func TestOnlyWhatThePersonTypedIsARequest(t *testing.T) {
	for prompt, want := range map[string]string{
		"Read:\n# Handoff brief\n\nOld\n\n## Before you edit\n\nRestate it.\nThen fix X": "Read:\nThen fix X",
		"# 交接简报\n\n旧目标\n\n## 动手之前\n\n请复述。":                                               "",
		"# Handoff brief\n\nNo task is open.":                                            "",

		"Why is <system-reminder> in the log?":                   "Why is <system-reminder> in the log?",
		"<task>Fix X</task><system-reminder>a</system-reminder>": "<task>Fix X</task>",
	} {
		if got := typedText(prompt); got != want {
			t.Errorf("%q gave %q", prompt, got)
		}
	}
	skill := `{"type":"user","message":{"content":"<command-message>fix</command-message>` +
		`<command-name>/fix</command-name><command-args>the build</command-args>"}}`
	if got := describe(clients()[0].readText(skill)); got != "asked /fix the build\nsaid " {
		t.Errorf("got %q", got)
	}
}

// padded is a transcript with many megabytes of rows after its first ones, which counts what is read of it.
type padded struct {
	start, row, end string
	rows            int64
	read            atomic.Int64
}

func (p *padded) size() int64 { return int64(len(p.start)+len(p.end)) + p.rows*int64(len(p.row)) }

func (p *padded) ReadAt(buffer []byte, offset int64) (n int, _ error) {
	for ; n < len(buffer) && offset+int64(n) < p.size(); n++ {
		switch at, fromEnd := offset+int64(n), p.size()-offset-int64(n); {
		case at < int64(len(p.start)):
			buffer[n] = p.start[at]
		case fromEnd <= int64(len(p.end)):
			buffer[n] = p.end[int64(len(p.end))-fromEnd]
		default:
			buffer[n] = p.row[(at-int64(len(p.start)))%int64(len(p.row))]
		}
	}
	p.read.Add(int64(n))
	if n < len(buffer) {
		return n, io.EOF
	}
	return n, nil
}

func TestOnlyTheEndsOfALongTranscriptAreRead(t *testing.T) {
	filler := `{"type":"progress","text":"` + strings.Repeat("x", 4000) + "\"}\n"
	for _, c := range clients() {
		whole := fixture(t, c.name)
		rowWith := func(text string) int {
			before, _, _ := strings.Cut(whole, text)
			return strings.LastIndex(before, "\n") + 1
		}
		last, middle := rowWith("Use metres"), rowWith("make test")
		long := &padded{
			start: whole[:last], row: filler, rows: 500 << 20 / 4000,
			end: whole[last:middle] + strings.Repeat(filler, 1000) + whole[middle:],
		}
		run := c.record(long, long.size(), "").finish()
		if got := describe(run); got != strings.Replace(story, "edited table.go\n", "", 1) || !run.Partial {
			t.Errorf("%s:\n%s", c.name, got)
		}
		if read := long.read.Load(); read > 2*headBytes+farBytes { // a piece reads a little past its end
			t.Errorf("%s: read %d bytes", c.name, read)
		}
	}
}

func TestEachRowBelongsToOnePiece(t *testing.T) {
	want := []string{`{"a":{"b":1}}`, `{}`, `{"c":["{}"]}`, `{"d":2}`}
	for _, ending := range []string{"\n", "\r\n"} {
		text := strings.NewReader(strings.Join(want, ending))
		for length := range text.Size() {
			var got []string
			for from := int64(0); from < text.Size(); from += length + 1 {
				got = append(got, client{}.pick(text, piece{from, from + length + 1, text.Size()}, 0)...)
			}
			if !slices.Equal(got, want) {
				t.Errorf("pieces of %d bytes, ending %q: %q", length+1, ending, got)
			}
		}
	}
}

func TestWhatIsNoTranscript(t *testing.T) {
	for _, c := range clients() {
		for _, path := range []string{saved(t, `{"v":9,"turn":"hi"}`), saved(t, "\xff\xfe{\x00"), t.TempDir()} {
			if _, err := readAs(c.name, path); !errors.Is(err, errNotUnderstood) {
				t.Errorf("%s: %v", c.name, err)
			}
		}
		if run, err := readAs(c.name, saved(t, "")); err != nil || run.CutOff() {
			t.Errorf("%s, empty: %+v, %v", c.name, run, err)
		}
	}
}

func TestWhatHooksAsk(t *testing.T) {
	codex := saved(t, fixture(t, "codex"))
	for id, want := range map[string]string{
		"slow": "true 2", "again": "true 0", "p": "false 0", "other": "false 0", "": "false 0",
	} {
		if got := fmt.Sprint(ReadCodexStatus(codex, id)); got != "{97 25 "+want+"}" {
			t.Errorf("%s: %s", id, got)
		}
	}
	wordy := strings.Replace(fixture(t, "codex"), "FAIL: TestTable", strings.Repeat("x", 2*headBytes), 1)
	if code := ReadCodexStatus(saved(t, wordy), "slow").ExitCode; code != 2 {
		t.Errorf("a call with a long output gave %d", code)
	}

	gemini := fixture(t, "gemini")
	once, twice := GeminiLastCompaction(saved(t, gemini)), GeminiLastCompaction(saved(t, gemini+gemini))
	if once == 0 || twice <= once || GeminiLastCompaction(codex) != 0 || GeminiLastCompaction("absent") != 0 {
		t.Errorf("got %d and %d", once, twice)
	}
	waiting := `{"type":"gemini","toolCalls":[{"name":"invoke_agent","status":"scheduled"}]}` + "\n"
	returned := strings.Replace(waiting, "scheduled", "success", 1)
	if !GeminiInSubagent(saved(t, gemini+waiting)) || GeminiInSubagent(saved(t, gemini+waiting+returned)) {
		t.Error("a subagent's start or end was missed")
	}
}

// A client can be killed at any byte, and the row that it was writing then counts for nothing.
func TestATornRowIsSkipped(t *testing.T) {
	for _, c := range clients() {
		whole := fixture(t, c.name)
		seeded.Check(t, func(t *rapid.T) {
			cut := whole[:rapid.IntRange(0, len(whole)-1).Draw(t, "length")]
			rows := cut[:strings.LastIndex(cut, "\n")+1]
			if whole[len(cut)] == '\n' {
				rows = cut + "\n"
			}
			if got, want := describe(c.readText(cut)), describe(c.readText(rows)); got != want {
				t.Fatalf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func FuzzReaders(f *testing.F) {
	for _, c := range clients() {
		rows := strings.SplitAfter(fixture(f, c.name), "\n")
		for few := range slices.Chunk(rows, 3) {
			f.Add(strings.Join(few, ""))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, c := range clients() {
			run := c.readText(text)
			isBlank := func(request Request) bool { return request.Text == "" }
			if len(run.Requests) > 1+lastRequests || slices.ContainsFunc(run.Requests, isBlank) {
				t.Errorf("%s: %v", c.name, run.Requests)
			}
			if run.Failure != nil && run.Failure.ExitCode == 0 {
				t.Errorf("%s: %v", c.name, run.Failure)
			}
		}
	})
}

func readAs(agent, path string) (*Run, error) {
	all := clients()
	r, err := all[slices.IndexFunc(all, func(c client) bool { return c.name == agent })].readFile(file{path: path})
	if err != nil {
		return nil, err
	}
	return r.finish(), nil
}
