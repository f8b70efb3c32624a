package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/agentpack/agentpack/internal/testrepo"
)

// expectShown checks a page's example of a command against its real output. A line "..." stands for lines left out.
func expectShown(t *testing.T, page, command, output string) {
	t.Helper()
	text, err := os.ReadFile(page)
	_, example, found := strings.Cut(string(text), "$ "+command+"\n")
	example, _, _ = strings.Cut(example, "```")
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(example), `\.\.\.`+"\n", "(?s:.*)") + "$"
	if err != nil || !found || !regexp.MustCompile(pattern).MatchString(output+"\n") {
		t.Errorf("%s should show:\n$ %s\n%s", page, command, output)
	}
}

func TestREADMEShowsARealCutOff(t *testing.T) {
	for _, c := range []struct{ page, language, request, file string }{
		{"README.md", "en", "Export the tide table to CSV", "store/csv.go"},
		{"README.zh.md", "zh", "把账单导出为 CSV", "src/csv.js"},
	} {
		repo := testrepo.New(t, testrepo.Files{"Makefile": "test:\n\t@true\n"})
		home := testrepo.Plain(t, nil)
		repo.Env = append(repo.Env, "HOME="+home.Dir, "TZ=UTC")
		sh(t, repo, "agentpack init --lang "+c.language+"; git add -A; git commit -m Start")
		repo.Write(testrepo.Files{c.file: "half done"})
		// The clock is the real one, and the run must be newer than the card.
		row := `{"timestamp":"` + time.Now().UTC().Add(time.Minute).Format(time.RFC3339) + `","type":"%s","payload":%s}` + "\n"
		event := func(payload string) string { return fmt.Sprintf(row, "event_msg", payload) }
		home.Write(testrepo.Files{".codex/sessions/run.jsonl": fmt.Sprintf(row, "session_meta", fmt.Sprintf(`{"cwd":%q}`, repo.Dir)) +
			event(`{"type":"user_message","message":"`+c.request+`"}`) +
			event(`{"type":"item_completed","item":{"type":"CommandExecution","command":["sh","-c","make test"],`+
				`"exit_code":2,"aggregated_output":"FAIL: a newline inside a field"}}`) +
			event(`{"type":"task_complete","error":{"message":"Try again at 4:20 PM.","codex_error_info":"usage_limit_exceeded"}}`),
		})
		output, _ := repo.Try("agentpack", "resume")
		output = regexp.MustCompile(`\d{4}-\d\d-\d\d \d\d:\d\d`).ReplaceAllString(output, "2027-01-04 14:20")
		expectShown(t, c.page, "agentpack resume", output)
	}
}

func TestLintExamplesAreReal(t *testing.T) {
	repo := testrepo.Pack(t, "en")
	repo.Replace("Makefile", "check:", "checks:")
	repo.Commit("Rename the check target")
	output, _ := repo.Try("agentpack", "lint") // it exits 1
	expectShown(t, "README.md", "agentpack lint", output)
	output, _ = repo.Try("agentpack", "lint", "AGENTS.md", "--format", "concise")
	expectShown(t, "docs/lint.md", "agentpack lint AGENTS.md --format concise", output)
}

func TestInitPageShowsRealOutput(t *testing.T) {
	repo := testrepo.New(t, testrepo.Files{
		"package.json":   `{"engines": {"node": "22"}, "scripts": {"test": "vitest run", "lint": "eslint .", "dev": "vite"}}`,
		"pnpm-lock.yaml": "", "src/a.ts": "", "tests/a.test.ts": "",
	})
	output, err := repo.Try("agentpack", "init", "--lang", "en")
	if err != nil {
		t.Fatal(err)
	}
	summary, _, _ := strings.Cut(output, "\n\nNext:")
	expectShown(t, "docs/init.md", "agentpack init", summary)
}
