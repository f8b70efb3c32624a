package shell

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		`CI=1 go test -run 'A B' "./..."`:        `. ["go" "test" "-run" "A B" "./..."]`,
		`cd a && (cd b; make) && make | tee log`: `. ["cd" "a"]; a ["cd" "b"]; a/b ["make"]; a ["make"]; a ["tee" "log"]`,
		`cd "$X" && make`:                        `. ["cd" "$X"];  ["make"]`,
		"echo $(cd a; pwd) \\\n x # note":        `. ["echo" "$(cd a; pwd)" "x"]; . ["cd" "a"]; a ["pwd"]`,
		`sudo -u me timeout 5 env A=1 make x`:    `. ["make" "x"]`,
		`for f in a; do cat $f >>out; done`:      `. ["cat" "$f"] >out`,
	} {
		calls, err := Split(text)
		var got []string
		for _, call := range calls {
			line := fmt.Sprintf("%s %q", call.Dir, call.Unwrapped().Args())
			for _, target := range call.Writes {
				line += " >" + target.Text
			}
			got = append(got, line)
		}
		if err != nil || strings.Join(got, "; ") != want {
			t.Errorf("%s:\n got %s, %v\nwant %s", text, strings.Join(got, "; "), err, want)
		}
	}
	if _, err := Split(strings.Repeat("(", maxScript+1)); !errors.Is(err, errTooLong) {
		t.Errorf("a command past the limit gave %v", err)
	}
}

func TestIsRunnable(t *testing.T) {
	for _, text := range []string{"npm test", "make", "ctest", "./t.sh all", "cd web && CI=1 pnpm test", "mytool check all", "true", "false | tail -1",
		"pytest -k 'not slow'", "$PYTHON -m pytest", ". .venv/bin/activate && pytest", `.\gradlew.bat test`, "test -f out", "sh 测试.sh", "Rscript t.R", "echo ok", "exit 1"} {
		if !IsRunnable(text) {
			t.Errorf("%q is a command", text)
		}
	}
	for _, text := range []string{"", "tested, works", "None yet", "none", "TODO", "N/A", "-", "...", "all tests pass", "make sure that it works", "测过了，没问题", "无",
		"Run the tests", "<command>", "it's fine", "see CI", "cd web", "12 passed", "just run it", "go test 通过", "✅"} {
		if IsRunnable(text) {
			t.Errorf("%q is no command", text)
		}
	}
}

func TestMaskedStatus(t *testing.T) {
	for text, want := range map[string]string{
		"npm test 2>&1 | tail -5":                            "| tail -5",
		"false | tail -1":                                    "| tail -1",
		"cd a && pytest || true":                             "|| true",
		"pytest | tee log || echo failed":                    "|| echo failed",
		"(make test || exit 0)":                              "|| exit 0",
		"go test ./...; echo done":                           "; echo done",
		"npm test &":                                         "&",
		"set -o pipefail; go test | tail":                    "",
		"set -e; cd web && make test; echo done":             "; echo done",
		"set -e; set +e; make test; echo done":               "; echo done",
		"set -o pipefail; set +o pipefail; make test | tail": "| tail",
		"set -e; set +o errexit; make test; echo done":       "; echo done",
		"set -euo pipefail\ngo test | tail\necho x":          "",
		"cd a; make test":                                    "",
		"yes | npm test":                                     "",
		"go list ./... | xargs go test":                      "",
		"make test || { cat log; exit 1; }":                  "",
		"pytest || pytest --last-failed":                     "",
		"pytest; s=$?; rm -r tmp; exit $s":                   "",
		"pytest -k 'a | b' && echo ok":                       "",
		"make test-a & make test-b & wait":                   "&",
		"a & p=$!; b; wait $p":                               "; wait $p",
		"for d in a b; do make -C $d; done":                  "done",
		"for d in a b; do make -C $d || exit 1; done":        "",
		"for d in a b; do make -C $d || s=1; done; exit $s":  "",
		"if pytest; then echo ok; else echo no; fi":          "then echo ok; else echo no; fi",
		"docker rm -f db || true; pytest":                    "",
		"tool --bad 2>&1 | grep -q usage":                    "",
		"make test | grep -q ok":                             "| grep -q ok",
		"tool --bad; test $? = 2":                            "",
		"serve & npm test":                                   "",
	} {
		mask, _ := MaskedStatus(text)
		if got := text[mask.Range.Start:mask.Range.End]; got != want || (mask.Cause == Piped) != strings.HasPrefix(want, "| ") {
			t.Errorf("%s: got %q (cause %v), want %q", text, got, mask.Cause, want)
		}
	}
}
