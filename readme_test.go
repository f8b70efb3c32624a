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
