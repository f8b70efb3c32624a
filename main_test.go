package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/agentpack/agentpack/internal/testrepo"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"agentpack": main})
}

// TestScripts drives the real command line. UPDATE=1 rewrites the files that `cmp` expects.
func TestScripts(t *testing.T) {
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		UpdateScripts:       os.Getenv("UPDATE") != "",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, testrepo.GitEnv()...)
			env.Vars = append(env.Vars, "GOCACHE="+strings.TrimSpace(string(goCache)), "HOME="+filepath.Join(env.WorkDir, ".home"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"pack":   func(ts *testscript.TestScript, _ bool, args []string) { writePack(t, ts, args[0]) },
			"commit": commitAll,
			"exits":  exits,
		},
	})
}

// writePack is `pack en|zh`: a repository with a clean, committed pack in the present folder.
func writePack(t *testing.T, ts *testscript.TestScript, language string) {
	for name, text := range testrepo.PackFiles(t, language) {
		ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o777))
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o666))
	}
	ts.Check(ts.Exec("git", "init", "--quiet", "--initial-branch=main"))
	commitAll(ts, false, []string{"Start"})
}

// commitAll is `commit MESSAGE`.
func commitAll(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--allow-empty", "--message", strings.Join(args, " ")))
}

// exits is `exits CODE PROGRAM ARG...`: exec with an exact exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}
