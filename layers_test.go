package main

import (
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/agentpack/agentpack"

// documentedRows reads the table of packages, so that the page cannot drift from the code.
func documentedRows(t *testing.T) map[string]int {
	page, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]int{}
	for row, line := range strings.Split(string(page), "\n") {
		if cells, ok := strings.CutPrefix(line, "| `"); ok {
			names, _, _ := strings.Cut(cells, "` |")
			for name := range strings.SplitSeq(names, "`, `") {
				rows[name] = row
			}
		}
	}
	rows[path.Base(module)] = rows["main"]
	return rows
}

func TestImportsGoOneWay(t *testing.T) {
	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	rows := documentedRows(t)
	importers := map[string][]string{
		"github.com/urfave/cli/v2":               {"cli"},
		"github.com/yuin/goldmark/parser":        {"markdown"},
		"github.com/go-playground/validator/v10": {"config"},
		"github.com/fatih/color":                 {"report"},
		"os/exec":                                {"git", "testrun", "testrepo", "bench", "cli"}, // cli only looks on PATH
	}
	for line := range strings.Lines(string(listed)) {
		imports := strings.Fields(line)
		name := path.Base(imports[0])
		if rows[name] == 0 {
			t.Errorf("docs/architecture.md does not list %s", name)
		}
		for _, imported := range imports[1:] {
			upward := strings.HasPrefix(imported, module) && rows[path.Base(imported)] <= rows[name]
			if only := importers[imported]; upward || only != nil && !slices.Contains(only, name) {
				t.Errorf("%s may not import %s", name, imported)
			}
		}
	}
}

// A hook starts the binary for every tool call, so no package of ours works at start-up.
func TestStartUpDoesNoWork(t *testing.T) {
	cmd := exec.Command("agentpack", "--version")
	cmd.Env = append(os.Environ(), "GODEBUG=inittrace=1")
	trace, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(trace), "init github.com/yuin/goldmark") {
		t.Fatalf("%v\n%s", err, trace)
	}
	for line := range strings.Lines(string(trace)) {
		// "init PACKAGE @1 ms, 0.1 ms clock, 96 bytes, 4 allocs"; a few errors and closures take under 100.
		if fields := strings.Fields(line); strings.HasPrefix(line, "init "+module) && len(fields[len(fields)-2]) > 2 {
			t.Errorf("%s", line)
		}
	}
}
