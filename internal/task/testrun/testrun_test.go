package testrun

import (
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

// The outputs are abridged from the runners' own.
func outputs() map[string]struct{ text, want string } {
	return map[string]struct{ text, want string }{
		"go":                      {"?   \tx/cmd\t[no test files]\nok  \tx/a\t0.003s\nok  \tx/b\t(cached)\n", "2 passed, 0 failed, counted by package []"},
		"go failing":              {"--- FAIL: TestA (0.00s)\n    --- FAIL: TestA/sub (0.00s)\nFAIL\nFAIL\tx/a\t0.003s\nok  \tx/b\t0.1s\nFAIL\n", "1 passed, 1 failed, counted by package [TestA]"},
		"go build":                {"FAIL\tx/a [build failed]\n", "0 passed, 1 failed, counted by package [x/a [build failed]]"},
		"go -v":                   {"=== RUN   TestA\n--- PASS: TestA (0.00s)\n    --- PASS: TestA/x (0.00s)\n=== RUN   TestB\n--- SKIP: TestB (0.00s)\nPASS\nok  \tx\t0.1s\n", "1 passed, 0 failed, 1 skipped []"},
		"go, skipped subtests":    {"=== RUN   TestA\n--- PASS: TestA (0.00s)\n    --- SKIP: TestA/x (0.00s)\nok  \tx\t0.1s\n", "0 passed, 0 failed, 1 skipped []"},
		"go, logged failure":      {"=== RUN   TestA\n    # fail 1\n--- FAIL: TestInner (0s)\n--- PASS: TestA (0.00s)\nok  \tx\t0.1s\n", "1 passed, 0 failed []"},
		"maven":                   {"[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 3, Time elapsed: 1 s\n[WARNING] Tests run: 3, Failures: 0, Errors: 0, Skipped: 3\n", "0 passed, 0 failed, 3 skipped []"},
		"maven, skipped":          {"[INFO] Tests are skipped.\n", "0 passed, 0 failed []"},
		"dotnet":                  {"Passed!  - Failed:     0, Passed:     2, Skipped:     1, Total:     3, Duration: 5 ms\n", "2 passed, 0 failed, 1 skipped []"},
		"phpunit":                 {"OK (2 tests, 3 assertions)\nTests: 4, Assertions: 1, Skipped: 3.\n", "3 passed, 0 failed, 3 skipped []"},
		"minitest":                {"2 runs, 0 assertions, 0 failures, 0 errors, 2 skips\n", "0 passed, 0 failed, 2 skipped []"},
		"go -json":                {`{"Time":"t","Action":"output","Output":"=== RUN   TestA\n"}` + "\n" + `{"Time":"t","Output":"--- PASS: TestA (0.00s)\n"}`, "1 passed, 0 failed []"},
		"go, none":                {"?   \tx\t[no test files]\n", "0 passed, 0 failed, counted by package []"},
		"go -run, none":           {"ok  \tx\t0.002s [no tests to run]\n", "0 passed, 0 failed, counted by package []"},
		"go -cover none":          {"\tx\t\tcoverage: 0.0% of statements\n", "0 passed, 0 failed, counted by package []"},
		"pytest":                  {"FAILED test_x.py::test_b - assert 0\n===== 1 failed, 3 passed, 1 skipped, 2 warnings in 0.02s =====\n", "3 passed, 1 failed, 1 skipped [test_x.py::test_b]"},
		"pytest -q":               {"12 passed in 61.02s (0:01:01)\r\n", "12 passed, 0 failed []"},
		"pytest, none":            {"==== no tests ran in 0.01s ====\n", "0 passed, 0 failed []"},
		"pytest, listed":          {"3 tests collected in 0.00s\n", "0 passed, 0 failed []"},
		"unittest":                {"Ran 4 tests in 0.001s\n\nFAILED (failures=1, skipped=1)\n", "2 passed, 1 failed, 1 skipped []"},
		"unittest, skipped class": {"s.\n-----\nRan 1 test in 0.001s\n\nOK (skipped=1)\n", "1 passed, 0 failed, 1 skipped []"},
		"cargo": {"test b ... FAILED\ntest result: FAILED. 1 passed; 1 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.06s\n" +
			"test result: ok. 2 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\n", "3 passed, 1 failed, 1 skipped [b]"},
		"jest":       {"  ● sum › breaks\nTest Suites: 1 failed, 1 total\nTests:       1 failed, 1 skipped, 2 passed, 4 total\n", "2 passed, 1 failed, 1 skipped [sum › breaks]"},
		"jest, none": {"No tests found, exiting with code 0\n", "0 passed, 0 failed []"},
		"vitest": {"\x1b[41m\x1b[1m FAIL \x1b[22m\x1b[49m a.test.js\x1b[2m > \x1b[22mbreaks\n Test Files  1 failed (1)\n\x1b[2m      Tests \x1b[22m \x1b[31m1 failed\x1b[39m | 2 passed (3)\n",
			"2 passed, 1 failed [a.test.js > breaks]"},
		"vitest, none":      {"No test files found, exiting with code 0\n", "0 passed, 0 failed []"},
		"node":              {"ok 1 - a\nnot ok 2 - breaks\n# tests 3\n# pass 1\n# fail 1\n# cancelled 0\n# skipped 1\n", "1 passed, 1 failed, 1 skipped [breaks]"},
		"node's spec":       {"✖ breaks (0.42ms)\nℹ pass 1\nℹ fail 1\n✖ failing tests:\n✖ breaks (0.42ms)\n", "1 passed, 1 failed [breaks]"},
		"go | tail":         {"ok  \tx/b\t0.1s\nFAIL\n", "1 passed, 1 failed, counted by package []"},
		"go | head":         {"ok  \tx/a\t0.1s\n--- FAIL: TestB (0.00s)\n", "1 passed, 1 failed, counted by package [TestB]"},
		"jest, broken file": {"Test Suites: 1 failed, 1 passed, 2 total\nTests:       3 passed, 3 total\n", "3 passed, 1 failed []"},
		"cargo, coloured":   {"test b ... \x1b[31mFAILED\x1b(B\x1b[m\ntest result: FAILED. 0 passed; 1 failed\n", "0 passed, 1 failed [b]"},
		"rspec":             {"5 examples, 1 failure, 2 pending\n", "2 passed, 1 failed, 2 skipped []"},
		"rspec, none":       {"0 examples, 0 failures\n", "0 passed, 0 failed []"},
		"make, no rule":     {"make: Nothing to be done for 'test'.\n", "0 passed, 0 failed []"},
		"make, not phony":   {"make: 'test' is up to date.\n", "0 passed, 0 failed []"},
		"make, built":       {"make: Nothing to be done for 'all'.\nmake[1]: Nothing to be done for 'test'.\n", "unseen"},
		"ctest, none":       {"No tests were found!!!\n", "0 passed, 0 failed []"},
		"mocha":             {"  5 passing (9ms)\n  1 pending\n", "5 passed, 0 failed, 1 skipped []"},
		"prose":             {"ok\nall 3 passed in review\n# pass the salt\n2 errors were logged in 1.5s\nTests are fun\nTests for 2 failed logins\n", "unseen"},
	}
}

func TestReadOutput(t *testing.T) {
	for name, c := range outputs() {
		got := "unseen"
		if counts := ReadOutput(c.text); counts.Seen {
			got = fmt.Sprint(counts.counts(pack.English), " ", counts.Failures)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestOutputMayArriveInAnyPieces(t *testing.T) {
	var texts []string
	for _, c := range outputs() {
		texts = append(texts, c.text)
	}
	seeded.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 40).Draw(t, "size")
		for _, text := range texts {
			var r reader
			for i := 0; i < len(text); i += size {
				_, _ = r.Write([]byte(text[i:min(i+size, len(text))]))
			}
			if got, want := r.finish(), ReadOutput(text); !reflect.DeepEqual(got, want) {
				t.Fatalf("%q: got %+v, want %+v", text, got, want)
			}
		}
	})
}

func TestEndlessLineTakesBoundedMemory(t *testing.T) {
	var r reader
	for range 100 {
		_, _ = io.WriteString(&r, strings.Repeat("x", 32<<10))
	}
	if len(r.line) > maxLine {
		t.Errorf("%d bytes are held", len(r.line))
	}
}

func FuzzReadOutput(f *testing.F) {
	for _, c := range outputs() {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if c := ReadOutput(text); c.Passed < 0 || len(c.Failures) > maxFailures || c.ShowsPass() && !c.Seen {
			t.Errorf("got %+v", c)
		}
	})
}

func TestPackSuite(t *testing.T) {
	// ' stands for a backtick, and what is left out follows " | ".
	for field, want := range map[string]string{
		"None yet":                        "",
		"tested, works":                   "",
		"'cd a && make test'":             "cd a && make test",
		"'make seed', then 'make verify'": "make seed && make verify",
		"'make up' to start Postgres, then run 'pytest'":                                           "make up && pytest",
		"'cd web', then 'npm test'":                                                                "cd web && npm test",
		"'pytest' for the API (needs Docker) and 'npm test' for the site":                          "pytest && npm test",
		"先 'make up'，再 'make test'；单个测试用 'pytest -k x'":                                            "make up && make test | pytest -k x",
		"'make test'、'make test-e2e'":                                                              "make test && make test-e2e",
		"'make test'\n- Test: 'make e2e'":                                                          "make test && make e2e",
		"'cd a && make test'\n- Test: 'cd b && npm test'":                                          "(cd a && make test) && (cd b && npm test)",
		"\n  - unit: 'make test'\n  - browser: 'npm run test:e2e'":                                 "make test && npm run test:e2e",
		"'make test'. 'make test-live' is billed, so ask first":                                    "make test | make test-live",
		"'make test'; CI has 'tox', which you must not run":                                        "make test | tox",
		"'make test'。严禁运行 'make test-prod'":                                                        "make test | make test-prod",
		"'make up' before 'pytest', and after that 'npm test'":                                     "make up && pytest && npm test",
		"'pytest'，还需要跑 'npm test'":                                                                 "pytest && npm test",
		"\n  - quick: 'just unit'\n  - slow: 'npm run e2e'":                                        "just unit && npm run e2e",
		"'make check' or 'go test ./...'":                                                          "make check | go test ./...",
		"'make test' / 'make test-ui' / 'make deploy'":                                             "make test && make test-ui | make deploy",
		"'cargo test' / 'npm test'":                                                                "cargo test && npm test",
		"'npm test', 'npm run test:ui', 'jest -u', 'python -u -m pytest tests/update'":             "npm test && python -u -m pytest tests/update | npm run test:ui; jest -u",
		"'make test'\n- Integration tests: 'make integration'\n- Lint: 'ruff check tests'":         "make test | make integration",
		"'make test'\n- 集成测试：'tox'，配置见 'tox.ini'":                                                  "make test | tox",
		"'npm test' / 'yarn test'":                                                                 "npm test | yarn test",
		"'make test' (runs 'go vet ./...' and 'go test ./...')":                                    "make test | go vet ./...; go test ./...",
		"'pytest', e.g. 'tox -e py'":                                                               "pytest | tox -e py",
		"'pytest', 'pytest tests/test_a.py', 'pytest <file>'":                                      "pytest | pytest tests/test_a.py; pytest <file>",
		"'npm test', 'npm run test:watch'":                                                         "npm test | npm run test:watch",
		"'make test'. Never run 'make reset-db'":                                                   "make test | make reset-db",
		"'make test'; the data comes from 'make import'":                                           "make test | make import",
		"'pytest', with 'DATABASE_URL' set; see 'tests/'":                                          "pytest",
		"never 'pytest' alone; use 'make test'":                                                    "make test | pytest",
		"'make test' if you changed code":                                                          "make test",
		"\n  '''sh\n  % make up\n  % make verify // all\n  ok\n  '''":                              "make up && make verify",
		"\n  '''sh\n  export A=1\n  make test # all, slowly\n  # one test\n  make test-one\n  '''": "export A=1 && make test | export A=1 && make test-one",
	} {
		text := "## Commands\n\n- Test: " + strings.ReplaceAll(field, "'", "`") + "\n"
		for _, text := range []string{text, testrepo.AsWindows(text)} {
			suite, err := PackSuite(testrepo.Plain(t, testrepo.Files{testrepo.Agents: text}).Project())
			got := strings.TrimSuffix(suite.Command+" | "+strings.Join(suite.LeftOut, "; "), " | ")
			if got != want || err != nil {
				t.Errorf("%s:\n got %q, %v\nwant %q", field, got, err, want)
			}
		}
	}
}

func TestTheResultNamesWhatWasLeftOut(t *testing.T) {
	result := Result{Outcome: Passed, LeftOut: []string{"a 1", "b 2", "c 3", "d 4"}}
	if got := result.Describe(pack.English); got != "passed (exit status 0); not run: `a 1`, `b 2`, `c 3` and 1 more" {
		t.Errorf("got %s", got)
	}
}

func TestRecipesThatWereNotWatchedAreNamed(t *testing.T) {
	for _, command := range []string{"make test", "yarn test", "just test", "task test", "bun run test"} {
		var result Result
		result.Outcome = result.judge(command, nil)
		if got := result.Describe(pack.English); got != "passed (exit status 0; its inner steps were not watched)" {
			t.Errorf("%s: got %s", command, got)
		}
	}
}

func TestAListOfTestsIsNoPass(t *testing.T) {
	// What follows " => " is a script that npm ran.
	for _, c := range []struct {
		commands []string
		output   string
		want     Outcome
	}{
		{[]string{
			"jest --listTests", "tsc && npx jest --ci --listTests", "npm test => jest --listTests",
			"yarn test --listTests",
			"npx vitest list", "npx playwright test --list", "vendor/bin/phpunit --list-tests", "dotnet test -t",
			"ctest -N", "cargo nextest list", "./gradlew test --dry-run",
		}, "a.test.js", Empty},
		{[]string{"npx mocha --dry-run", "bundle exec rspec --dry-run"}, "2 examples, 0 failures", Empty},
		{[]string{"jest --listTests && jest", "jest -t list", "vitest run src/list", "./test.sh --dry-run"}, "", Passed},
		{[]string{"jest --listTests | xargs node", "mocha --dry-run && mocha", "vitest run list"}, "# pass 2", Passed},
	} {
		for _, text := range c.commands {
			var notes []note
			command, script, hasScript := strings.Cut(text, " => ")
			if hasScript {
				notes = []note{{command: script}}
			}
			result := Result{Counts: ReadOutput(c.output)}
			if got := result.judge(command, notes); got != c.want {
				t.Errorf("%s: got outcome %d, want %d", text, got, c.want)
			}
		}
	}
}

func TestProvesPass(t *testing.T) {
	for _, c := range []struct {
		command, output  string
		exitedZero, want bool
	}{
		{"go test | tail", "ok  \tx\t0.1s\n", false, true},
		{"go test", "ok  \tx\t(cached)\n", true, false},
		{"./gradlew test", "> Task :app:test UP-TO-DATE\n", true, false},
		{"./gradlew test", "> Task :a:test NO-SOURCE\n", true, false},
		{"./gradlew test", "> Task :a:test NO-SOURCE\n> Task :b:test\n", true, true},
		{"bazel test //...", "//a:t    (cached) PASSED in 0.1s\n", true, false},
		{"turbo test", "web:test: cache hit, replaying logs 1a2b\n", true, false},
		{"nx test web", "> nx run web:test  [local cache]\n", true, false},
		{"./t.sh", "", true, true},
		{"npx jest --listTests", "/a.test.js\n", true, false},
		{"npx mocha --dry-run", "  1 passing (1ms)\n", true, false},
		{"./t.sh", "", false, false},
		{"sh -c './t.sh | tail'", "", true, false},
	} {
		if got := ReadOutput(c.output).ProvesPass(c.command, c.exitedZero); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func run(t *testing.T, command string, timeout time.Duration) (Result, string, error) {
	t.Helper()
	var output strings.Builder
	result, err := Run(Request{Command: command, Dir: t.TempDir(), Env: os.Environ(), Timeout: timeout, Output: &output})
	return result, output.String(), err
}

func TestOnlyAPassIsAPass(t *testing.T) {
	for command, want := range map[string]string{
		"test -d .; echo done":                               "passed (exit status 0)",
		"true":                                               "ran no tests",
		"echo ok && exit 0":                                  "ran no tests",
		"sh -c false || uname":                               "proved nothing",
		"no-such-program || uname":                           "passed",
		`find . -exec sh -c false {} \;`:                     "failed (exit status 0, which hides the failure of `sh -c false .`)",
		`find . -exec test -d {} ';'`:                        "passed",
		`find . -exec rm {} \; && uname`:                     "passed",
		"echo '# pass 2' | tail -1":                          "2 passed, 0 failed",
		"exit 3":                                             "failed (exit status 3)",
		"false | tail -1":                                    "failed (exit status 1)",
		"false; echo done":                                   "failed (exit status 1)",
		"no-such-program":                                    "failed (exit status 127)",
		"echo '# fail 1'":                                    "failed (exit status 0; 0 passed, 1 failed)",
		"echo '# pass 0'":                                    "ran no tests",
		"echo '# skipped 4'":                                 "ran no tests",
		"false || true":                                      "proved nothing",
		"sh -c 'false | tail -1'":                            "failed (exit status 0, which hides",
		"sh -c 'echo \\# pass 1' || true":                    "1 passed, 0 failed",
		"bash -ec 'false | tail -1'":                         "failed (exit status 0, which hides",
		"bash -e -c 'false || true'":                         "proved nothing",
		"bash --norc -c 'false || true'":                     "proved nothing",
		"bash -eo nounset -c 'false || true'":                "proved nothing",
		"bash -ce 'false || true'":                           "proved nothing",
		"cd gone && make; echo done":                         "failed (exit status 0, which hides",
		"set +e; false; true":                                "failed (exit status 0, which hides",
		"sh -c true || true":                                 "passed",
		"false & sleep 0.1 & wait":                           "failed (exit status 0, which hides the failure of `false`)",
		"sh -c true & sh -c true & wait":                     "passed",
		"sh -c true &":                                       "proved nothing",
		"sh -c 'exec sleep 9' >/dev/null 2>&1 & sh -c true":  "passed",
		`A=false; sh -c "$A | cat"`:                          "proved nothing",
		`eval $'false &\nwait'`:                              "failed (exit status 0",
		"if false; then echo ok; else echo no; fi":           "proved nothing",
		"gradle() { echo $1 | grep -q rerun; }; gradle test": "passed",
		"read answer":                                        "failed (exit status 1)",
	} {
		result, output, err := run(t, command, time.Minute)
		got := result.Describe(pack.English)
		if passes := strings.HasPrefix(want, "pass") || strings.HasSuffix(want, " 0 failed"); err != nil || !strings.HasPrefix(got, want) || passes != (result.Outcome == Passed) {
			t.Errorf("%s: got %s (%v), want %s", command, got, err, want)
		}
		if !strings.HasPrefix(output, "$ "+command+"\n") {
			t.Errorf("%s was not shown first: %q", command, output)
		}
	}
}

func TestLiveOutputHidesCredentials(t *testing.T) {
	_, output, _ := run(t, `printf 'key ghp_'; sleep 0.05; printf 'k3Qm9vTz%s' 1a2B3c4D5e6F7g8H9i0J1k2L3m4N`, time.Minute)
	if !strings.HasSuffix(output, "key ghp_[redacted]\n") {
		t.Errorf("got %q", output)
	}
}

// A pipe stays open while any process holds it, so reading it to the end shows that all have gone.
func TestWholeGroupEnds(t *testing.T) {
	const stubborn = `(trap '' TERM; exec sleep 600 >held 2>&1) & `
	for name, c := range map[string]struct {
		command string
		timeout time.Duration
		want    error
		outcome Outcome
	}{
		"at the time limit": {stubborn + "sleep 600", 500 * time.Millisecond, nil, TimedOut},
		"on Ctrl-C":         {stubborn + "sleep 0.2; kill -INT $PPID; sleep 600", time.Minute, ErrInterrupted, Failed},
		"after a pass":      {stubborn + "sleep 0.2", time.Minute, nil, Passed},
	} {
		dir := t.TempDir()
		if _, err := Run(Request{Command: "mkfifo held", Dir: dir, Timeout: time.Minute, Output: io.Discard}); err != nil {
			t.Fatal(err)
		}
		closed := make(chan error)
		go func() {
			_, err := os.ReadFile(dir + "/held")
			closed <- err
		}()
		result, err := Run(Request{Command: c.command, Dir: dir, Timeout: c.timeout, Output: io.Discard})
		if !errors.Is(err, c.want) || result.Outcome != c.outcome {
			t.Errorf("%s: got %+v, %v", name, result, err)
		}
		if err := <-closed; err != nil {
			t.Error(err)
		}
	}
}
