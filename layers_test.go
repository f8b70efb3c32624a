package main

import (
	"cmp"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/agentpack/agentpack"

// documentedLayers reads the table of layers, so that the page cannot drift from the code.
// A higher number is a lower layer.
func documentedLayers(t *testing.T) map[string]int {
	page, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	layers := map[string]int{}
	for row, line := range strings.Split(string(page), "\n") {
		if cells, ok := strings.CutPrefix(line, "| `"); ok {
			folders, _, _ := strings.Cut(cells, "` |")
			for folder := range strings.SplitSeq(folders, "`, `") {
				layers[folder] = row
			}
		}
	}
	return layers
}

// folderOf is a package's name in the table's terms, such as "pack/edit".
func folderOf(importPath string) string {
	folder := strings.TrimPrefix(strings.TrimPrefix(importPath, module), "/")
	return cmp.Or(strings.TrimPrefix(folder, "internal/"), "main")
}

func layerOf(layers map[string]int, folder string) int {
	top, _, _ := strings.Cut(folder, "/")
	return layers[top]
}

func TestImportsGoOneWay(t *testing.T) {
	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	layers := documentedLayers(t)
	importers := map[string][]string{
		"github.com/urfave/cli/v2":               {"cli"},
		"github.com/yuin/goldmark/parser":        {"markdown"},
		"github.com/go-playground/validator/v10": {"config"},
		"github.com/fatih/color":                 {"report"},
		// cli only looks on PATH.
		"os/exec": {"git", "task/testrun", "testrepo", "testrepo/clients", "tools/bench", "cli"},
	}
	for line := range strings.Lines(string(listed)) {
		imports := strings.Fields(line)
		folder := folderOf(imports[0])
		if layerOf(layers, folder) == 0 {
			t.Errorf("docs/architecture.md does not list %s", folder)
		}
		for _, imported := range imports[1:] {
			upward := strings.HasPrefix(imported, module) && layerOf(layers, folderOf(imported)) < layerOf(layers, folder)
			if only := importers[imported]; upward || only != nil && !slices.Contains(only, folder) {
				t.Errorf("%s may not import %s", folder, imported)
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
