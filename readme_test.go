package main

import (
	"os"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

func TestREADMEShowsRealOutput(t *testing.T) {
	repo := testrepo.Pack(t, "en")
	repo.Replace("Makefile", "check:", "checks:")
	repo.Commit("Rename the check target")
	output, _ := repo.Try("agentpack", "lint") // it exits 1
	readme, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	if want := "$ agentpack lint\n" + output + "\n```"; !strings.Contains(string(readme), want) {
		t.Errorf("README.md should show:\n%s", want)
	}
}

func TestInitPageShowsRealOutput(t *testing.T) {
	repo := testrepo.New(t, testrepo.Files{
		"package.json":   `{"engines": {"node": "22"}, "scripts": {"test": "vitest run", "lint": "eslint .", "dev": "vite"}}`,
		"pnpm-lock.yaml": "", "src/a.ts": "", "tests/a.test.ts": "",
	})
	output, err := repo.Try("agentpack", "init", "--lang", "en")
	page, readErr := os.ReadFile("docs/init.md")
	if err != nil || readErr != nil {
		t.Fatal(err, readErr)
	}
	summary, _, _ := strings.Cut(output, "\nNext:")
	if !strings.Contains(string(page), summary+"```") {
		t.Errorf("docs/init.md should show:\n%s", summary)
	}
}
