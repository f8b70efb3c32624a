package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/agentpack/agentpack/internal/testrepo"
)

// TestPackaging tries what we ship in the real programs that read it. Some
// scripts build agentpack from this checkout's last commit.
func TestPackaging(t *testing.T) {
	if os.Getenv("AGENTPACK_TEST_PACKAGING") == "" {
		t.Skip("set AGENTPACK_TEST_PACKAGING=1, with bash, zsh, fish, actionlint and pre-commit on PATH")
	}
	checkout, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	// With the machine's Go caches, those builds are quick and need no network.
	names := []string{"GOCACHE", "GOMODCACHE", "GOPROXY"}
	values, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "packaging"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, testrepo.GitEnv()...)
			env.Vars = append(env.Vars, "CHECKOUT="+checkout, "HOME="+filepath.Join(env.WorkDir, ".home"))
			for i, name := range names {
				env.Setenv(name, strings.Split(string(values), "\n")[i])
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"commit": commitAll, "exits": exits},
	})
}
