package commands

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/testrepo"
)

// Each file in testdata is a small project under a list of commands:
//
//	ok     no finding, and the real tool succeeds
//	dead   a finding that holds the text after "=>", and the real tool fails
//	quiet  no finding; not run
//	wrong  a finding; not run
type toolCase struct{ verdict, command, want string }

func eachProject(t *testing.T, test func(*testing.T, testrepo.Files, []toolCase)) {
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatal("no projects in testdata:", err)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			files := testrepo.Files{}
			for _, file := range archive.Files {
				files[file.Name] = string(file.Data)
			}
			var cases []toolCase
			for line := range strings.Lines(string(archive.Comment)) {
				verdict, rest, _ := strings.Cut(line, " ")
				command, want, _ := strings.Cut(strings.TrimSpace(rest), " => ")
				cases = append(cases, toolCase{verdict, command, want})
			}
			test(t, files, cases)
		})
	}
}

// broken describes each problem of a document as `«command» message; help`.
func broken(t testing.TB, p *project.Project, name, text string) (found []string) {
	t.Helper()
	doc, err := markdown.Parse(source.New(name, text))
	if err != nil {
		t.Skip(err)
	}
	for _, problem := range Broken(p.WithBuffers(nil), doc, []string{name}) {
		text := "«" + doc.Slice(problem.Range) + "» " + problem.Message + "; " + problem.Help
		if problem.Mild {
			text = "mild " + text
		}
		found = append(found, text)
	}
	return found
}

func TestResolvers(t *testing.T) {
	eachProject(t, func(t *testing.T, files testrepo.Files, cases []toolCase) {
		for _, form := range []string{"LF", "BOM and CRLF"} {
			p := testrepo.Plain(t, files).Project()
			for _, c := range cases {
				got := strings.Join(broken(t, p, "AGENTS.md", "## Commands\n\n- Check: `"+c.command+"`\n"), "\n")
				if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
					t.Errorf("%s, with %s:\n got: %s\nwant: %s", c.command, form, got, c.want)
				}
			}
			for name, text := range files {
				files[name] = testrepo.AsWindows(text)
			}
		}
	})
}

// TestAgainstTools holds the verdicts to whichever of the real tools are on the path.
func TestAgainstTools(t *testing.T) {
	if os.Getenv("AGENTPACK_TEST_TOOLS") == "" {
		t.Skip("set AGENTPACK_TEST_TOOLS=1 to run the installed build tools")
	}
	eachProject(t, func(t *testing.T, files testrepo.Files, cases []toolCase) {
		repo := testrepo.Plain(t, files)
		repo.Env = append(repo.Env, "npm_config_offline=true", "npm_config_update_notifier=false", "UV_OFFLINE=1",
			"CARGO_NET_OFFLINE=true",
			"YARN_ENABLE_NETWORK=0", "YARN_ENABLE_TELEMETRY=0", "GOPROXY=off", "GOFLAGS=", "MISE_OFFLINE=1",
			"MISE_TRUSTED_CONFIG_PATHS="+repo.Dir, "DENO_NO_UPDATE_CHECK=1", "DOTNET_CLI_TELEMETRY_OPTOUT=1",
			"POETRY_VIRTUALENVS_IN_PROJECT=true", "VIRTUALENV_NO_PERIODIC_UPDATE=1", "COMPOSER_DISABLE_NETWORK=1",
			"GRADLE_OPTS=-Dorg.gradle.daemon=false")
		for name, text := range files {
			if strings.HasPrefix(text, "#!") {
				if err := os.Chmod(repo.Path(name), 0o755); err != nil {
					t.Fatal(err)
				}
			}
		}
		for _, c := range cases {
			if c.verdict != "ok" && c.verdict != "dead" {
				continue
			}
			calls, _ := shell.Split(c.command)
			if program := calls[len(calls)-1].Program(); !strings.Contains(program, "/") {
				if _, err := exec.LookPath(program); err != nil {
					t.Skip(err)
				}
			}
			if _, err := repo.Try("sh", "-c", c.command); (err == nil) != (c.verdict == "ok") {
				t.Errorf("%s is marked %s, but the tool gave: %v", c.command, c.verdict, err)
			}
		}
	})
}
