package testrepo

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agentpack/agentpack/internal/source"
)

// The paths of a pack's files.
const (
	Agents    = "AGENTS.md"
	Claude    = "CLAUDE.md"
	State     = "docs/handoff/STATE.md"
	Decisions = "docs/handoff/DECISIONS.md"
)

// ModuleRoot is the folder of go.mod, found from the test's own folder.
func ModuleRoot(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the test does not run inside the module", err)
	return ""
}

// PackFiles returns a small project with a clean pack: "en" is in Go, "zh" in JavaScript.
func PackFiles(t testing.TB, language string) Files {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join(ModuleRoot(t), "testdata", "packs", language+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	files := Files{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

// Pack makes a repository with PackFiles in its one commit.
func Pack(t testing.TB, language string) *Repo {
	t.Helper()
	r := New(t, PackFiles(t, language))
	r.Commit("Start")
	return r
}

// AsWindows returns text as Notepad may save it: with a BOM and CRLF.
func AsWindows(text string) string { return source.BOM + strings.ReplaceAll(text, "\n", "\r\n") }
