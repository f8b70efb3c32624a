package rules

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/lint"
)

// One planted fault gives its own rule and no other error, however the file is saved.
func TestPlantedFaults(t *testing.T) {
	const agents, state = testrepo.Agents, testrepo.State
	for _, c := range []struct{ language, file, old, text, want string }{
		{"en", agents, "## Forbidden", "## Later", `AGENTS.md:1 error section-missing «Tides» required sections are absent: "Forbidden"`},
		{"zh", agents, "- 同样的失败出现三次就停下汇报。", "", `error section-missing «护栏» required sections are empty: "护栏"`},
		{"en", state, "## Last passing test", "## Odds", `error section-missing «Current state`},
		{"en", agents, "## Commands", "## Odds", `absent: "Commands"`},
		{"zh", agents, "## 护栏", "##护栏", "error section-missing «##护栏» required sections are absent: \"护栏\"; write a plain # and a space"},
		{"en", agents, "## Guardrails", "```\n## Guardrails", "«```» required sections are absent: \"Guardrails\", \"Before you stop\"; close this code fence"},
		{"en", state, "- Result: 1 passed, 0 failed", "", "error field-missing «Last passing test» the last passing test lacks Result"},
		{"zh", state, "- 命令：npm test", "- 命令：", "lacks 命令"},
		{"en", agents, "`go test ./...`", "`<command>`", "AGENTS.md:20 error placeholder «`<command>`»"},
		{"zh", agents, "Node 20，只用 npm", "<如 Node 22>", "error placeholder «<如 Node 22>»"},
		{"en", state, "1 passed, 0 failed", "<N> passed in <1s, none >2s", "error placeholder «<N>»"},
		{"zh", state, "npm test", "<命令>", "error placeholder «<命令>»"},
		{"en", state, "None.", "<<<<<<< HEAD\nNone.\n=======\nThe moon.\n>>>>>>> moon", "STATE.md:27 error conflict-marker «<<<<<<< HEAD»"},
		{"en", agents, "only.", "only. Use AKIA" + "Q3VZ7KD2LM8XW5PT.", "error secret «AKIAQ3VZ"},
		{"zh", agents, "运行时", "\xd4\xcb\xd0\xd0", "AGENTS.md:9 error not-utf8 «» this file is not UTF-8 text (byte 0xD4"},
		{"en", agents, "only.", "only.\U000E0068\U000E0069", `error hidden-text «` + "\U000E0068\U000E0069" + `» invisible tag characters spell "hi"`},
		{"en", state, " (updated 2026-12-20 16:05 +00:00, by codex)", "", "error timestamp-invalid «Current state» the card has no readable time"},
		{"en", state, "2026-12-20 16:05", "2031-12-20 16:05", "error timestamp-invalid «2031-12-20 16:05 +00:00» the stamp"},
		{"en", state, "2026-12-20 16:05 +00:00", "10/12/2026", "does not start with the year"},
		{"zh", state, "2026-12-21 00:01", "2026-02-30 00:01", "the test's time \"2026-02-30 00:01\" is not a real date"},
		{"zh", testrepo.Decisions, "2026-12-20", "2031-01-01", "the decision's date \"2031-01-01\" is in the future"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			files := testrepo.PackFiles(t, c.language)
			planted := strings.Replace(files[c.file], c.old, c.text, 1)
			for _, text := range []string{planted, testrepo.AsWindows(planted)} {
				files[c.file] = text
				found := slices.DeleteFunc(lintWith(t, testrepo.New(t, files), lint.Options{}).Findings, func(d lint.Diagnostic) bool { return d.Severity != lint.Error })
				if got := describeAll(found); len(got) != 1 || !strings.Contains(got[0], c.want) {
					t.Errorf("got %q", got)
				}
			}
		})
	}
}

func TestFileMissing(t *testing.T) {
	for want, plant := range map[string]func(*testrepo.Repo){
		"STATE.md does not exist":        func(r *testrepo.Repo) { r.Remove(testrepo.State) },
		"is spelt docs/handoff/state.md": func(r *testrepo.Repo) { r.Git("mv", testrepo.State, "docs/handoff/state.md") },
		"is a link to gone.md":           func(r *testrepo.Repo) { r.Symlink(testrepo.Agents, "gone.md") },
		"leads outside the repository":   func(r *testrepo.Repo) { r.Symlink(testrepo.State, testrepo.Pack(t, "en").Path(testrepo.State)) },
		"is a folder": func(r *testrepo.Repo) {
			r.Remove(testrepo.State)
			r.Write(testrepo.Files{testrepo.State + "/a.txt": ""})
		},
		"is git-ignored and untracked": func(r *testrepo.Repo) {
			r.Write(testrepo.Files{".gitignore": "STATE.md\n"})
			expect(t, r, "file-missing") // a tracked file is in every clone
			r.Git("rm", "--cached", testrepo.State)
		},
	} {
		repo := testrepo.Pack(t, "en")
		plant(repo)
		expect(t, repo, "file-missing", want)
	}
}

func TestWithoutHandoff(t *testing.T) {
	repo := testrepo.New(t, testrepo.Files{".agentpack.toml": "handoff = false\n"})
	expect(t, repo, "file-missing", "AGENTS.md does not exist")
	repo.Write(testrepo.Files{testrepo.Agents: "Be brief.\n", testrepo.Claude: "@AGENTS.md\n"})
	if found := lintWith(t, repo, lint.Options{}).Findings; len(found) > 0 {
		t.Errorf("got %q", describeAll(found))
	}
}

func TestCardFixesClearTheirFindings(t *testing.T) {
	for _, c := range []struct{ rule, file, old, text string }{
		{"section-missing", testrepo.Agents, "## Guardrails", "## Later"},
		{"section-missing", testrepo.State, "None.\n", ""},
		{"timestamp-invalid", testrepo.State, " (updated 2026-12-20 16:05 +00:00, by codex)", ""},
		{"timestamp-invalid", testrepo.State, "# Current state (updated 2026-12-20 16:05 +00:00, by codex)", ""},
		{"timestamp-invalid", testrepo.State, "2026-12-20 16:05", "2031-12-20 16:05"},
		{"timestamp-vague", testrepo.State, " 16:05 +00:00", ""},
	} {
		repo := testrepo.New(t, testrepo.PackFiles(t, "en"))
		repo.Replace(c.file, c.old, c.text)
		repo.Write(testrepo.Files{c.file: testrepo.AsWindows(repo.Read(c.file))})
		applyFix(repo, expect(t, repo, c.rule, c.file)[0].Fixes[0])
		expect(t, repo, c.rule)
		if text := repo.Read(c.file); strings.Count(text, "\n") != strings.Count(text, "\r\n") {
			t.Errorf("the fix for %s mixed line endings", c.rule)
		}
	}
}

func TestNearMissesStayQuiet(t *testing.T) {
	repo := testrepo.New(t, testrepo.PackFiles(t, "en"))
	repo.Append(testrepo.Agents, "\nScotland: 🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F, and \uFFFD.\n\n"+
		"```\n<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n```\n\n## Conventions\n\n- Commit subject: <type>\n")
	// Either reading of these is possible at noon UTC, so neither is in the future.
	repo.Replace(testrepo.State, "2026-12-20 16:05 +00:00", "2027-01-02 19:30 CST")
	repo.Replace(testrepo.State, "2026-12-20 16:00 +00:00", "2027-01-03 01:00")
	if found := lintWith(t, repo, lint.Options{}).Findings; len(found) > 0 {
		t.Errorf("got %q", describeAll(found))
	}
}

func TestSuppressions(t *testing.T) {
	const leak = "https://app:k3Qm9vTz@example.net\n"
	for _, c := range []struct {
		text            string
		secrets, unused []string
	}{
		{"<!-- agentpack-disable-next-line secret: public -->\n\n" + leak + leak, []string{":4 "}, nil},
		{"<!-- Agentpack-Disable-File secret：公开 -->\n" + leak + leak, nil, nil},
		{"<!-- agentpack-disable-next-line secret: public -->\n```\na\n" + leak + "```\n", nil, nil},
		{"<!-- agentpack-disable-next-line secret, hidden-text: public -->\n" + leak, nil, []string{"hidden-text silences nothing"}},
		{"<!-- agentpack-disable-next-line secret -->\n" + leak, nil, []string{"gives no reason"}},
		{"<!-- agentpack-disable-next-line secrets: x -->\n" + leak, []string{":2 "}, []string{`did you mean "secret"`}},
		{"`<!-- agentpack-disable-file secret: an example -->`\n" + leak, []string{":2 "}, nil},
	} {
		repo := testrepo.Plain(t, testrepo.Files{testrepo.Agents: c.text})
		expect(t, repo, "secret", c.secrets...)
		expect(t, repo, "suppression-unused", c.unused...)
	}
}

func TestSuppressionInAnImportedFile(t *testing.T) {
	repo := testrepo.New(t, testrepo.Files{testrepo.Claude: "@docs/style.md\n", "docs/style.md": "@gone.md\n"})
	expect(t, repo, "import-broken", "docs/style.md:1")
	repo.Append("docs/style.md", "\n<!-- agentpack-disable-file import-broken: written at build time -->\n")
	expect(t, repo, "import-broken")
}

func TestAnAdoptedLogMayWriteItsDaysAsItLikes(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Append(testrepo.Decisions, "\n## 3/4/2026 Use files\n\nThey are simple.\n"+
		"\n## 5/6/2026 Use tabs\n\n- Decision: tabs.\n")
	expect(t, repo, "timestamp-invalid", "«5/6/2026»")
}
