package lint

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

// eachLine reports every line of text that is not blank.
func eachLine(rule, text string) *Result {
	file, result := source.New("AGENTS.md", text), new(Result)
	for n := 1; n <= file.LineCount(); n++ {
		if line := file.Line(n); line.Len() > 0 {
			result.Findings = append(result.Findings, Diagnostic{Rule: rule, File: file, Range: line, Message: fmt.Sprintf("found %q on line %d", file.Slice(line), n)})
		}
	}
	return result
}

func TestHide(t *testing.T) {
	rules := []*Rule{{Name: "guarded", Guarded: true}}
	for _, c := range []struct {
		name, rule, before, after string
		left, gone                int
	}{
		{"moved, with CRLF and a BOM", "r", "a\nb\n", source.BOM + "\r\n\r\nb\r\na\r\n", 0, 0},
		{"one more of the same", "r", "a\na\n", "a\na\na\n", 1, 0},
		{"one for another", "r", "v1.md\n", "v2.md\n", 1, 1},
		{"cleared", "r", "a\na\n", "a\n", 0, 1},
		{"the cut falls on another line", "size-budget", "a\n", "b\n", 0, 0},
		{"guarded", "guarded", "a\n", "a\n", 1, 0},
	} {
		result := eachLine(c.rule, c.after)
		if _, gone := NewBaseline(eachLine(c.rule, c.before).Findings, rules).Hide(result, rules); len(result.Findings) != c.left || gone != c.gone {
			t.Errorf("%s: %d left and %d gone, want %d and %d", c.name, len(result.Findings), gone, c.left, c.gone)
		}
	}
	result := eachLine("guarded", "a")
	if hidden, _ := NewBaseline(result.Findings, nil).Hide(result, rules); hidden > 0 {
		t.Error("an entry written by hand silenced a guarded rule")
	}
}

func TestUnderlinedTextCountsUnlessItIsAWholeLine(t *testing.T) {
	of := func(text string, end int) string {
		return Fingerprint(Diagnostic{File: source.New("STATE.md", text), Range: source.Range{End: end}})
	}
	if of("# 16:05\n", 7) != of("# 17:30\n", 7) || of("one key\n", 3) == of("two key\n", 3) {
		t.Error("a new title must match, and another word must not")
	}
}

// Users commit fingerprints, so a change to this value needs a new version.
func TestFingerprintIsStable(t *testing.T) {
	if got := Fingerprint(eachLine("r", "line 12").Findings[0]); got != "f1ebf3bc67245253" {
		t.Errorf("got %s", got)
	}
}

func TestWriteThenRead(t *testing.T) {
	repo := testrepo.Plain(t, testrepo.Files{BaselineName: testrepo.AsWindows("{\n\"agentpack_baseline\": 1,\n<<<<<<< HEAD\n")})
	token := "ghp_" + strings.Repeat("k3Qm9vTz1", 4)
	seeded.Check(t, func(t *rapid.T) {
		b := NewBaseline(eachLine("r", token+"\n"+rapid.String().Draw(t, "text")).Findings, nil)
		if err := b.Write(repo.Path(BaselineName)); err != nil {
			t.Fatal(err)
		}
		if read, err := ReadBaseline(repo.Path(BaselineName)); err != nil || !reflect.DeepEqual(read, b) {
			t.Fatalf("read %+v, %v; want %+v", read, err, b)
		}
		if text := repo.Read(BaselineName); strings.Contains(text, token) || !strings.HasPrefix(text, source.BOM+"{\r\n") {
			t.Fatalf("wrote %q", text)
		}
	})
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"":                  "b.json:1: the baseline is not valid JSON",
		"{\n<<<<<<< HEAD\n": "b.json:2: the baseline is not valid JSON",
		`{"findings": []}`:  "is not a baseline",
		`[]`:                "is not a baseline",
		`{"agentpack_baseline": 2, "findings": {}}`: "update agentpack",
		`{"agentpack_baseline": 1, "findings": {}}`: "b.json:1: the value of findings is of the wrong type",
	} {
		if _, err := parse(source.New("b.json", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"agentpack_baseline": 1, "findings": [{"fingerprint": "a", "count": 1}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if b, err := parse(source.New("b.json", text)); err == nil && b.Version != version {
			t.Errorf("accepted version %d", b.Version)
		}
	})
}
