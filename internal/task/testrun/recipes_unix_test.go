//go:build unix

package testrun

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func expectRun(t *testing.T, files testrepo.Files, command string, want Outcome, env ...string) {
	t.Helper()
	if _, err := exec.LookPath(strings.Fields(command)[0]); err != nil {
		t.Skip(err)
	}
	var output strings.Builder
	result, err := Run(Request{Command: command, Dir: testrepo.Plain(t, files).Dir, Env: append(os.Environ(), env...),
		Timeout: time.Minute, Output: &output})
	if err != nil || result.Outcome != want {
		t.Errorf("%q: got %s, %v; want outcome %d\n%s", files, result.Describe(pack.English), err, want, &output)
	}
}

func TestRecipes(t *testing.T) {
	t.Parallel()
	// In each, CHECK is tried as a command that passes and as one that fails.
	for makefile, onFailure := range map[string]Outcome{
		"t:\n\tCHECK 2>&1 | tee log":                                                             Failed,
		"t:\n\t@CHECK; echo done":                                                                Failed,
		"t:\n\tCHECK & sh -c true & wait":                                                        Failed,
		"t:\n\tfor s in 'CHECK' true; do \\\n\t eval $$s; done":                                  Failed,
		"t:\n\tcase a in a) CHECK | cat;; esac":                                                  Failed,
		"t:\n\tgo_on() { CHECK; echo done; }; go_on":                                             Failed,
		"t:\n\tout=$$(CHECK test); echo $$out":                                                   Failed,
		"t:\n\techo \"$$(CHECK test)\"":                                                          Failed,
		"t:\n\tCHECK || true":                                                                    Unproven,
		".SILENT:\nt:\n\t-CHECK":                                                                 Unproven,
		"t:\n\t$(MAKE) u\nu:\n\tCHECK | cat":                                                     Failed,
		"SHELL := bash\nt:\n\t[[ 1 ]] && CHECK | cat":                                            Failed,
		"export\n.SHELLFLAGS := -ec\nt:\n\tCHECK | cat":                                          Failed,
		"t:\n\tyes | head -1\n\t-rm gone\n\tCHECK | cat":                                         Failed,
		"V := $(shell false | cat)\nt:\n\tCHECK":                                                 Failed,
		"t:\n\ttest $(firstword $(MAKEFILE_LIST)) = Makefile\n\tCHECK\nMakefile: ;\n%:\n\tfalse": Failed,
	} {
		for check, want := range map[string]Outcome{"sh ok.sh": Passed, "sh bad.sh": onFailure} {
			text := strings.ReplaceAll(makefile, "CHECK", check) + "\n"
			expectRun(t, testrepo.Files{"Makefile": text, "ok.sh": "true", "bad.sh": "false"}, "make", want)
		}
	}
	for _, command := range []string{"make -s none", "make -C . none && echo ok", "make -sn real", "make later"} {
		expectRun(t, testrepo.Files{"Makefile": "none:\nreal:\n\tfalse\nlater:\n\t@echo TODO; exit 0\n"}, command, Empty)
	}
	expectRun(t, testrepo.Files{"Makefile": "up:\n\tsh up.sh\n", "up.sh": "sleep 600 &"}, "make up >log", Passed)
	expectRun(t, testrepo.Files{"Makefile": "none:\nreal:\n\ttest -d .\n"}, "make real none", Passed)
	expectRun(t, testrepo.Files{"Makefile": "override .SHELLFLAGS = -ec\nt:\n\ttest -d .\n"}, "make", Passed)
	expectRun(t, testrepo.Files{"Makefile": "verify:\n\tfalse\n", "verify/a": ""}, "make verify", Empty)
	expectRun(t, testrepo.Files{"Makefile": "t:\n\t-sh -c false\n\t@echo '# pass 1'\n"}, "make", Passed)
}

func TestScriptFiles(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]Outcome{
		"sh tests.sh | tee log":                  Unproven,
		"sh tests.sh &\nwait":                    Unproven,
		"set -o pipefail\nsh tests.sh | tee log": Passed,
		"sh tests.sh '# pass 1' | tee log":       Passed,
		"uname | tee log\nsh tests.sh":           Passed,
	} {
		expectRun(t, testrepo.Files{"ci/all.sh": script, "tests.sh": `echo "$1"`}, "bash ./ci/all.sh", want)
	}
}

func TestNpmScripts(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]Outcome{"false | cat": Failed, "echo none yet && exit 0": Empty, "": Empty,
		"[[ 1 ]] && sh -c true | cat": Passed} {
		text, _ := json.Marshal(map[string]any{"scripts": map[string]string{"test": script}})
		expectRun(t, testrepo.Files{"package.json": string(text), ".npmrc": "script-shell = bash\n"}, "npm test", want,
			"npm_config_update_notifier=false")
	}
	expectRun(t, testrepo.Files{"package.json": "{}"}, "npm run unit --if-present", Empty, "npm_config_update_notifier=false")
}

func TestGoRunsItsTestsAndNamesThem(t *testing.T) {
	t.Parallel()
	files := testrepo.Files{"go.mod": "module x\n", "a_test.go": `//go:build mine
package x
import ("os"; "testing")
func TestMain(m *testing.M) { if os.Getenv("MODE") != "early" { m.Run() } }
func TestA(t *testing.T) { if os.Getenv("MODE") == "skip" { t.Skip() } }`}
	expectRun(t, files, "go test -vet=off . && go test -vet=off .", Passed, "GOFLAGS=-tags=mine")
	expectRun(t, files, "go test -vet=off .", Empty, "GOFLAGS=-tags=mine", "MODE=skip")
	expectRun(t, files, "go test -vet=off .", Empty, "GOFLAGS=-tags=mine", "MODE=early")
	expectRun(t, files, "go test -vet=off -c .", Unproven, "GOFLAGS=-tags=mine")
	expectRun(t, files, "go test -vet=off -c . && ./x.test", Passed, "GOFLAGS=-tags=mine")
	expectRun(t, files, "go test -vet=off . >/dev/null", Passed, "GOFLAGS=-tags=mine")
	expectRun(t, files, "go test -vet=off . | tail -1", Empty, "GOFLAGS=-tags=mine", "MODE=skip")
	files["t.sh"] = `test "$GOFLAGS" = -tags=mine && go test -vet=off .`
	expectRun(t, files, "sh t.sh && sh t.sh", Passed, "GOFLAGS=-tags=mine")
	expectRun(t, files, "sh t.sh", Empty, "GOFLAGS=-tags=mine", "MODE=skip")
	files["Makefile"] = "export GOFLAGS := -tags=mine -vet=off\nt:\n\tgo test .\n"
	expectRun(t, files, "make && make", Passed)
	expectRun(t, files, "make", Empty, "MODE=skip")
}

func TestARunnerOwesItsCount(t *testing.T) {
	t.Parallel()
	for output, want := range map[string]Outcome{
		"2 passed in 0.01s": Passed, "..s  [100%]": Passed, ".s": Passed, "2 skipped in 0.01s": Empty,
		"ss  [100%]": Unproven, "test_a.py: 2": Unproven, "1 failed in 0.01s": Failed,
	} {
		files := testrepo.Files{"pytest": "echo '" + output + "' >&2; echo bye",
			"Makefile": "loud:\n\tsh pytest\nquiet:\n\tA=1 sh pytest >log 2>&1\n"}
		for _, command := range []string{"sh pytest", "sh pytest 2>&1 | wc", "make loud &>/dev/null", "make quiet"} {
			expectRun(t, files, command, want)
		}
	}
}

func TestWatchingChangesNothing(t *testing.T) {
	t.Parallel()
	w := watcher{dir: t.TempDir(), bash: "bash"}
	commands := []string{"false", "expr 1", "expr 0 2>&1", "A=1 printenv A", "! expr 1", "(expr 0)", "{ expr 2; false; }",
		"sh -c 'expr 0 | cat; expr \"$0\"' x", "for i in 0 1; do expr $i; done", "expr test : t", "expr test = 0", "cd gone", "set -e", "cat <<E\nx\nE\nexpr 3"}
	seeded.Check(t, func(t *rapid.T) {
		script := rapid.SampledFrom(commands).Draw(t, "first")
		for range rapid.IntRange(1, 3).Draw(t, "more") {
			script += rapid.SampledFrom([]string{"; ", " && ", " || ", " | cat; ", "\n"}).Draw(t, "join") +
				rapid.SampledFrom(commands).Draw(t, "next")
		}
		plain, watched := exec.Command("sh", "-c", script), exec.Command("sh", "-c", w.watched(script))
		want, _ := plain.Output()
		got, _ := watched.Output()
		if string(got) != string(want) || plain.ProcessState.ExitCode() != watched.ProcessState.ExitCode() {
			t.Fatalf("%s\nprints %q, and not %q, or exits otherwise", w.watched(script), got, want)
		}
	})
}

// The test binary stands in for agentpack, and is killed while its test holds a pipe open.
func TestATestEndsWhenAgentpackIsKilled(t *testing.T) {
	if dir := os.Getenv("TEST_RUN_IN"); dir != "" {
		_, _ = Run(Request{Command: "exec >held; echo started; sleep 600", Dir: dir, Timeout: time.Hour, Output: io.Discard})
		return
	}
	t.Parallel()
	dir := t.TempDir()
	if err := exec.Command("mkfifo", dir+"/held").Run(); err != nil {
		t.Fatal(err)
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "TEST_RUN_IN="+dir)
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	held, err := os.Open(dir + "/held")
	if err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(held)
	lines.Scan()
	time.Sleep(100 * time.Millisecond) // the watchdog learns of the group just after it starts
	_, _ = child.Process.Kill(), child.Wait()
	if lines.Scan() || lines.Err() != nil { // it blocks for as long as the test lives
		t.Errorf("got %q, %v", lines.Text(), lines.Err())
	}
}
