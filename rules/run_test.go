package rules

import (
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/task"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/lint"
)

func handOver(t *testing.T, repo *testrepo.Repo, test string, settings ...edit.Setting) {
	t.Helper()
	options := task.Options{Test: test, NoTest: test == "", Settings: settings, Timeout: time.Minute, Output: io.Discard, Now: func() time.Time { return repo.Clock }}
	if _, err := task.Run(repo.Project(), options); err != nil {
		t.Fatal(err)
	}
}

func TestCommandFailed(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Replace(testrepo.Agents, "go test ./...", "sh test.sh")
	repo.Replace(testrepo.State, "go test ./model/...", "sh test.sh")
	repo.Write(testrepo.Files{"test.sh": "echo run >>runs; echo 'not ok 1 - tides'; exit 1"})
	expect(t, repo, "command-failed")
	check := func(want ...string) {
		t.Helper()
		got := describeAll(only(lintWith(t, repo, lint.Options{RunOutput: io.Discard}), "command-failed"))
		if !slices.EqualFunc(got, want, strings.Contains) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	check("error command-failed «sh test.sh» the test command failed (exit status 1)", "failed: tides")
	if runs := repo.Read("runs"); runs != "run\n" {
		t.Errorf("the command ran %d times, not once", strings.Count(runs, "\n"))
	}
	repo.Write(testrepo.Files{"test.sh": "echo '# pass 0'"})
	check("warning command-failed «sh test.sh» the test command ran no tests", "ran no tests")
	repo.Write(testrepo.Files{"test.sh": "true"})
	check()
	repo.Replace(testrepo.State, "Directory: `.`", "Directory: `..`")
	check(`directory ".." is not a folder in this repository`)
}

func TestEvidenceStale(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	handOver(t, repo, "")
	expect(t, repo, "evidence-stale") // the code is what the person's own run saw
	repo.Append("model/level.go", "// one\n")
	expect(t, repo, "evidence-stale") // in mid-edit
	handOver(t, repo, "")
	expect(t, repo, "evidence-stale", "let it run the tests")
	handOver(t, repo, "test -d .")
	expect(t, repo, "evidence-stale")
	repo.Append(testrepo.Agents, "\nMore.\n")
	handOver(t, repo, "")
	expect(t, repo, "evidence-stale") // only a document changed
	repo.Append("model/level.go", "// two\n")
	handOver(t, repo, "false")
	expect(t, repo, "evidence-stale", "the last attempt: `false` failed")
}

// Each handoff also follows committed work, so it must count as a real update.
func TestWhatHandoffWritesLintsClean(t *testing.T) {
	t.Parallel()
	bits := []string{"\n", "## ", "```", "<!--", "$1", "<command>", "@docs/x.md", "[a](b.md)", "<<<<<<< x", "=======", "Last updated: 2099-01-01", "\u202e", "词", "word ", ": "}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(bits), 1, 5), func(parts []string) string { return strings.Join(parts, "") + "." })
	for _, language := range []string{"en", "zh"} {
		repo := testrepo.Pack(t, language)
		repo.Git("switch", "--quiet", "--create", "feature/tides.v2")
		repo.Write(testrepo.Files{"test.sh": "echo 'FAILED tests/gone.py::test_a - x'; exit 1"})
		for seed := range 6 {
			repo.Write(testrepo.Files{"src/__init__.py": strings.Repeat("#\n", seed)})
			repo.Commit("Work")
			var settings []edit.Setting
			for i, name := range []string{"Goal", "Workspace", "Current diff", "Notes", "Symptom", "Next steps", "Needs a human", "Do not redo"} {
				setting, err := edit.ParseSetting(name + "=" + text.Example(seed*10+i))
				if err != nil {
					t.Fatal(err)
				}
				settings = append(settings, setting)
			}
			handOver(t, repo, "test -d .", settings[:len(settings)*(seed%2)]...)
			if seed%3 == 0 {
				handOver(t, repo, "sh test.sh")
			}
			repo.Commit("Hand over")
			if found := lintWith(t, repo, lint.Options{}).Findings; len(found) > 0 {
				t.Fatalf("%q in:\n%s", describeAll(found), repo.Read(testrepo.State))
			}
		}
	}
}
