package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/lint"
)

func plantedToken() string { return "ghp_" + strings.Repeat("k3Qm9vTz1", 4) }

// writeAwkward writes two equal findings whose path and text need every kind of escape.
func writeAwkward(t *testing.T, format string) (out, notes string) {
	t.Helper()
	d := lint.Diagnostic{
		Rule: "r", Severity: lint.Error, File: source.New("a:b,c d%/AGENTS.md", "潮🌊 x\n-x\n"), Range: source.Range{Start: 8, End: 9},
		Message: "100%0A\r\n::error::{0} [a](b)", Help: "drop " + plantedToken(),
	}
	again := d
	again.Severity, again.Range = lint.Warning, source.Range{Start: 11, End: 13}
	result := &lint.Result{Findings: []lint.Diagnostic{d, again}, Skipped: []lint.Skip{{Rule: "s", Reason: "no git"}}, Failures: []error{errors.New("unreadable")}}
	write, err := FindFormat(format)
	var stdout, stderr strings.Builder
	if err == nil {
		page := func(string) string { return "# r\n\nReports it.\n\n## More\n" }
		err = write(&stdout, result, Options{Rules: []*lint.Rule{{Name: "r", Summary: "Sums up"}}, Page: page, Notes: &stderr})
	}
	if err != nil {
		t.Fatal(err)
	}
	return stdout.String(), stderr.String()
}

func TestEveryFormatHidesSecretsAndTellsOfSkips(t *testing.T) {
	for _, format := range FormatNames() {
		if out, notes := writeAwkward(t, format); strings.Contains(out, plantedToken()) || !strings.Contains(out+notes, "no git") {
			t.Errorf("%s wrote:\n%s%s", format, out, notes)
		}
	}
}

func TestAnAnnotationStaysOneLine(t *testing.T) {
	const message = "100%250A%0A::error::{0} [a](b)%0Ahelp: drop ghp_[redacted]\n"
	const want = "::error file=a%3Ab%2Cc d%25/AGENTS.md,line=1,col=4,endColumn=5,endLine=1,title=agentpack r::a:b,c d%25/AGENTS.md:1:4: " + message +
		"::warning file=a%3Ab%2Cc d%25/AGENTS.md,line=2,endLine=3,title=agentpack r::a:b,c d%25/AGENTS.md:2:2: " + message
	if got, _ := writeAwkward(t, "github"); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestJSONReports(t *testing.T) {
	for format, wanted := range map[string][]string{
		"sarif": {
			`"uri":"./a:b,c%20d%25/AGENTS.md"`, `"region":{"endColumn":5,"endLine":1,"startColumn":4,"startLine":1}`,
			`"columnKind":"unicodeCodePoints"`, `::error::{{0}} \\[a\\](b)`, `"fullDescription":{"text":"Reports it."}`,
			`:1"},"ruleId":"r"`, `:2"},"ruleId":"r"`, `"executionSuccessful":false`,
		},
		"gitlab": {`"location":{"path":"a:b,c d%/AGENTS.md","lines":{"begin":1,"end":1}}`, `:1","severity":"major"`, `:2","severity":"minor"`},
	} {
		out, _ := writeAwkward(t, format)
		var compact bytes.Buffer
		if err := json.Compact(&compact, []byte(out)); err != nil {
			t.Fatal(err)
		}
		for _, want := range wanted {
			if !strings.Contains(compact.String(), want) {
				t.Errorf("%s lacks %s:\n%s", format, want, &compact)
			}
		}
	}
}

func TestDiffMasksSecretsAndEscapes(t *testing.T) {
	old := plantedToken() + " \x1b[2J\n"
	diff := Diff(lint.Change{Path: "AGENTS.md", Old: old, New: old + "more\n"})
	if strings.Contains(diff, plantedToken()) || !strings.HasSuffix(diff, "\x1b[2J\n+more\n") {
		t.Errorf("got %q", diff)
	}
	if shown := DiffForTerminal(diff, Palette{}); !strings.HasSuffix(shown, "<U+001B>[2J\n+more\n") {
		t.Errorf("got %q", shown)
	}
}

func TestSARIFLeavesTheLineHashToGitHub(t *testing.T) {
	if out, _ := writeAwkward(t, "sarif"); strings.Contains(out, "primaryLocationLineHash") {
		t.Error(out)
	}
}

func TestGitHubGetsATotalPastWhatItDraws(t *testing.T) {
	result := new(lint.Result)
	for count := 1; count <= 11; count++ {
		result.Findings = append(result.Findings, lint.Diagnostic{Severity: lint.Error, File: source.New("a.md", "")})
		var out strings.Builder
		if err := writeGitHub(&out, result, Options{}); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(out.String(), "::notice title=agentpack::11 errors and 0 warnings in all") != (count == 11) {
			t.Errorf("%d errors gave:\n%s", count, &out)
		}
	}
}
