package scaffold_test

import (
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/scaffold"
)

type (
	parts = map[string][]string
	links = map[string]string
)

const (
	agentsMD   = testrepo.Agents
	claudeMD   = testrepo.Claude
	stateMD    = testrepo.State
	logMD      = testrepo.Decisions
	configTOML = ".agentpack.toml"

	ownRules = "# Ledger\n\nKEEP ME\n\n## Project structure\n\n- `store/`: entries\n\n## Development commands\n\n```sh\ngo test ./store\n```\n"
)

func TestFreshPacks(t *testing.T) {
	projects := map[string]struct {
		files files
		test  string
	}{
		"empty":  {},
		"go":     {goProject(nil), "`go test ./...`"},
		"node":   {files{"package.json": `{"scripts": {"test": "node --test"}}`, "pnpm-lock.yaml": "", "test/a.test.js": ""}, "`pnpm test`"},
		"python": {files{"pyproject.toml": "[project]\nname = \"x\"\n", "uv.lock": "", "tests/test_a.py": "", "tests/__init__.py": ""}, "pytest`"},
		"rust":   {files{"Cargo.toml": "[package]\nname = \"x\"\n", "src/lib.rs": "", "tests/a.rs": ""}, "`cargo test`"},
		"make":   {files{"Makefile": "test:\n\t./run\n"}, "`make test`"},
		"dart":   {files{"pubspec.yaml": "name: x\n", "test/a_test.dart": ""}, "`dart test`"},
		"flutter": {files{"app/pubspec.yaml": "dependencies:\n  flutter: {sdk: flutter}\n", "app/test/a_test.dart": "",
			"app/android/build.gradle": ""}, "`cd app && flutter test`"},
		"monorepo": {files{"api/go.mod": "module x\n", "api/a_test.go": "", "web/package.json": `{"scripts": {"test": "jest"}}`},
			"`cd api && go test ./...`"},
	}
	cases := map[string]adoption{}
	for name, project := range projects {
		for _, language := range []pack.Language{pack.English, pack.Chinese} {
			cases[name+"-"+language.String()] = adoption{
				files: project.files, options: scaffold.Options{Language: language},
				exactly: files{claudeMD: "@AGENTS.md\n"},
				holds:   parts{agentsMD: {project.test, "`docs/handoff/STATE.md`", "\n@docs/handoff/STATE.md\n", pack.Guardrails.Title(language)}},
				kept:    []string{configTOML, "GEMINI.md"},
			}
		}
	}
	runAdoptions(t, cases)
}

func TestExistingInstructions(t *testing.T) {
	runAdoptions(t, map[string]adoption{
		"a whole pack":        {files: testrepo.PackFiles(t, "en"), kept: []string{agentsMD, claudeMD, stateMD, logMD, configTOML}},
		"a whole Chinese one": {files: testrepo.PackFiles(t, "zh"), kept: []string{agentsMD, claudeMD, stateMD, logMD, configTOML}},
		"only AGENTS.md": {
			files: goProject(files{agentsMD: ownRules}),
			holds: parts{agentsMD: {ownRules + "\n## Start here\n"}}, lacks: parts{agentsMD: {"## Commands", "## Directory map", "- Test:"}},
		},
		"only CLAUDE.md": {
			files:   goProject(files{claudeMD: ownRules}),
			exactly: files{claudeMD: ownRules + "\n@AGENTS.md\n"},
			holds:   parts{agentsMD: {"Read `CLAUDE.md` too", "## Directory map\n\nSee \"Project structure\" in `CLAUDE.md`.\n"}},
		},
		"only CLAUDE.md knows the test command": {
			files: files{claudeMD: "## Commands\n\n- Test: `ctest --test-dir out`\n", "tests/a.cpp": ""},
			holds: parts{agentsMD: {"- Test: `ctest --test-dir out`"}},
		},
		"two texts": {
			files:   goProject(files{agentsMD: ownRules, claudeMD: "Plan first."}),
			exactly: files{claudeMD: "Plan first.\n\n@AGENTS.md\n"},
		},
		"an import in prose": {files: files{claudeMD: "Read @AGENTS.md, then begin.\n"}, kept: []string{claudeMD}},
		"an import that is glued to prose": {
			files: files{claudeMD: "Read the rules:@AGENTS.md, then [begin](AGENTS.md).\n"},
			holds: parts{claudeMD: {"\n\n@AGENTS.md\n"}},
		},
		"an override":        {files: files{"AGENTS.override.md": "Be brief.\n"}, says: "in place of AGENTS.md"},
		"two copies":         {files: files{agentsMD: "Be brief.\n", claudeMD: "Be brief.\n"}, says: "loads twice"},
		"a nested AGENTS.md": {files: files{"api/AGENTS.md": "Be brief.\n"}, says: "such as api/AGENTS.md", kept: []string{"api/CLAUDE.md"}},
		"a dead test command in CLAUDE.md": {
			files: files{claudeMD: "## Commands\n\n- Test: `npm run test:unit`\n", "package.json": `{"scripts": {"build": "tsc"}}`},
			holds: parts{agentsMD: {"- Test: None yet"}}, stillBad: []string{"command-broken"},
		},
		"an import that works":    {files: files{claudeMD: "Rules: @./AGENTS.md\n"}, kept: []string{claudeMD}},
		"an import in .claude":    {files: files{".claude/CLAUDE.md": "@../AGENTS.md\n"}, kept: []string{claudeMD}},
		"CLAUDE.md in open fence": {files: files{claudeMD: "```\n@AGENTS.md\n"}, exactly: files{claudeMD: "@AGENTS.md\n\n```\n@AGENTS.md\n"}},
		"AGENTS.md in open fence": {
			files: files{agentsMD: "# X\n\n```sh\nmake\n"}, kept: []string{agentsMD}, refuses: "ends inside a code fence",
			stillBad: []string{"section-missing", "state-unlinked"},
		},
		"empty sections": {
			files: goProject(files{agentsMD: "## Commands\n## Forbidden"}),
			holds: parts{agentsMD: {"## Commands\n\n- Install:", "\n\n## Forbidden\n\n- Never force-push"}},
		},
		"sections that lack the essentials": {
			files: goProject(files{agentsMD: "## Before you start\n\nSay hello.\n\n## Commands\n\n- Build: `go build ./...`\n"}),
			holds: parts{agentsMD: {"## Before you start\n\nBefore you edit, read `docs/handoff/STATE.md`", "## Commands\n\n- Test: `go test ./...`\n- Build"}},
		},
		"a test line that says none": {
			files: goProject(files{agentsMD: "## Commands\n\n- Test: None yet\n"}), says: "AGENTS.md:3 has no test command",
			stillBad: []string{"test-command-missing"},
		},
		"a test command of their own": {
			files: goProject(files{agentsMD: "## Testing\n\nRun `go test -race ./...`.\n"}), lacks: parts{agentsMD: {"- Test:"}},
		},
		"commands that only show how to write or pick a test": {
			files: goProject(files{agentsMD: "## Testing\n\n`php artisan make:test Tide`, `go test -run <name>`\n"}),
			holds: parts{agentsMD: {"- Test: `go test ./...`"}},
		},
		"top-level sections": {files: files{agentsMD: "# One\n\nx\n\n# Two\n\ny\n"}, holds: parts{agentsMD: {"\n# Start here\n"}}},
		"BOM and CRLF": {
			files:   goProject(files{agentsMD: testrepo.AsWindows(ownRules), claudeMD: testrepo.AsWindows("Plan first.\n")}),
			exactly: files{claudeMD: testrepo.AsWindows("Plan first.\n\n@AGENTS.md\n")},
			holds:   parts{agentsMD: {"\r\n\r\n## Guardrails\r\n\r\nStop"}}, lacks: parts{agentsMD: {".\n", "\n\n"}},
		},
		"not UTF-8": {
			files: files{agentsMD: "caf\xe9\n"}, kept: []string{agentsMD, claudeMD}, refuses: "AGENTS.md: it is not UTF-8", stillBad: []string{"not-utf8"},
		},
		"another letter case": {
			files: files{"agents.md": "x\n"}, kept: []string{claudeMD}, refuses: "agents.md differs only in letter case", stillBad: []string{"file-missing"},
		},
	})
}

func TestSymlinks(t *testing.T) {
	runAdoptions(t, map[string]adoption{
		"CLAUDE.md to AGENTS.md": {files: files{agentsMD: "Hi\n"}, links: links{claudeMD: agentsMD}, lacks: parts{agentsMD: {"@AGENTS.md", "CLAUDE.md"}}},
		"AGENTS.md to CLAUDE.md": {files: files{claudeMD: "Hi\n"}, links: links{agentsMD: claudeMD}, lacks: parts{claudeMD: {"@AGENTS.md", "CLAUDE.md"}}},
		"both to a third": {
			files: files{"ai/base.md": "Hi\n"}, links: links{agentsMD: "ai/base.md", claudeMD: "ai/base.md"},
			holds: parts{"ai/base.md": {"`docs/handoff/STATE.md`"}}, lacks: parts{"ai/base.md": {"@"}},
		},
		"CLAUDE.md to a third": {files: files{"ai/claude.md": "Hi\n"}, links: links{claudeMD: "ai/claude.md"}, exactly: files{"ai/claude.md": "Hi\n\n@../AGENTS.md\n"}},
		"dangling":             {links: links{claudeMD: agentsMD}, lacks: parts{agentsMD: {"@AGENTS.md"}}},
		"out of the repository": {
			links: links{agentsMD: "../elsewhere.md"}, kept: []string{claudeMD}, refuses: "outside the repository", stillBad: []string{"file-missing"},
		},
		"checked out as text": {
			files: files{agentsMD: "Hi\n"}, links: links{claudeMD: agentsMD},
			prepare: func(r *testrepo.Repo) {
				r.Git("config", "core.symlinks", "false")
				r.Remove(claudeMD)
				r.Git("restore", claudeMD)
			},
			exactly: files{claudeMD: agentsMD}, says: "checked out as text", stillBad: []string{"agents-not-loaded"},
		},
	})
}

func TestBudget(t *testing.T) {
	text := func(bytes int) string { return strings.Repeat("word.\n\n", bytes/7) }
	runAdoptions(t, map[string]adoption{
		"room for some": {
			files: files{agentsMD: text(agent.Budget - 500)}, says: "no room for", holds: parts{agentsMD: {"## Start here"}},
			stillBad: []string{"section-missing"},
		},
		"a nested file takes the room": {
			files: files{agentsMD: "See docs/handoff/STATE.md\n", "api/AGENTS.md": text(agent.Budget - 30)}, kept: []string{agentsMD},
			says: "`agentpack context api`", stillBad: []string{"section-missing"},
		},
		"no room for a root file": {
			files: files{"api/AGENTS.md": text(agent.Budget)}, kept: []string{agentsMD, claudeMD}, says: "no room for", stillBad: []string{"file-missing"},
		},
	})
}

func TestPlacesAndSettings(t *testing.T) {
	gemini := scaffold.Options{Agents: []agent.Name{agent.Gemini}}
	runAdoptions(t, map[string]adoption{
		"a subfolder": {
			files: files{"api/go.mod": "module x\n", "api/store/a_test.go": "", "web/a.js": ""}, dir: "api",
			holds: parts{"api/AGENTS.md": {"- `store/`\n", "`go test ./...`"}, "api/" + stateMD: {"## Goal"}}, kept: []string{agentsMD, claudeMD, stateMD},
		},
		"moved files": {
			files: files{configTOML: "[state]\npath = \"my notes/NOW.md\"\n[decisions]\npath = \"WHY.md\"\n"},
			holds: parts{agentsMD: {"`my notes/NOW.md` and `WHY.md`"}, "WHY.md": {"# Decisions"}}, lacks: parts{agentsMD: {"@"}}, kept: []string{stateMD},
		},
		"no handoff": {files: goProject(files{configTOML: "handoff = false\n"}), lacks: parts{agentsMD: {"STATE.md"}}, kept: []string{stateMD, logMD}},
		"no handoff, own rules": {
			files: goProject(files{configTOML: "handoff = false\n", agentsMD: ownRules}), kept: []string{agentsMD}, exactly: files{claudeMD: "@AGENTS.md\n"},
		},
		"ignored":           {files: files{".gitignore": "docs/\n"}, says: "git ignores " + stateMD + ", " + logMD, stillBad: []string{"file-missing"}},
		"a file named docs": {files: files{"docs": "", agentsMD: "Hi\n"}, refuses: "docs is a file", lacks: parts{agentsMD: {"@"}}, stillBad: []string{"file-missing"}},
		"other formats": {
			files: files{stateMD: "Last updated: 2026-12-20 16:00 UTC\n\nHalf done.\n", logMD: "| ID | Decision |\n| --- | --- |\n| D-1 | Use Go |\n"},
			kept:  []string{stateMD, logMD, configTOML}, says: "was kept as it is", stillBad: []string{"section-missing"},
		},
		"an untracked folder": {
			files: files{"src/a.c": ""}, prepare: func(r *testrepo.Repo) { r.Write(files{"scratch/a.txt": ""}) },
			holds: parts{agentsMD: {"- `src/`: source code\n"}}, lacks: parts{agentsMD: {"scratch"}},
		},
		"gemini":              {options: gemini, exactly: files{"GEMINI.md": "@AGENTS.md\n"}},
		"gemini after a BOM":  {options: gemini, files: files{"GEMINI.md": "\uFEFF"}, holds: parts{"GEMINI.md": {"@AGENTS.md\n"}}},
		"gemini, set up":      {options: gemini, files: files{".gemini/settings.json": `{"context": {"fileName": "AGENTS.md"}}`}, kept: []string{"GEMINI.md"}},
		"codex needs nothing": {options: scaffold.Options{Agents: []agent.Name{agent.Codex, agent.Copilot}}, kept: []string{"GEMINI.md", ".github/copilot-instructions.md"}},
	})
}

func TestCIFiles(t *testing.T) {
	const workflow, pipeline = ".github/workflows/agentpack.yml", ".gitlab-ci.yml"
	github, gitlab := scaffold.Options{CI: scaffold.GitHub, Version: "v1.2.3"}, scaffold.Options{CI: scaffold.GitLab, Version: "v1.2.3"}
	runAdoptions(t, map[string]adoption{
		"github": {
			options: github, says: "AGENTPACK_SOURCE",
			holds: parts{workflow: {"fetch-depth: 0", "permissions:\n  contents: read\n\n", `AGENTPACK_VERSION: "v1.2.3"`}},
		},
		"github, a subfolder": {
			options: github, files: files{"my: api/a.c": ""}, dir: "my: api",
			holds: parts{".github/workflows/agentpack-my-api.yml": {`working-directory: "my: api"`}},
		},
		"github, edited":   {options: github, files: files{workflow: "name: agentpack\n"}, kept: []string{workflow}},
		"no version known": {options: scaffold.Options{CI: scaffold.GitHub}, says: "check AGENTPACK_VERSION"},
		"gitlab":           {options: gitlab, holds: parts{pipeline: {`GIT_DEPTH: "0"`, "stage: test", "rules:\n    - if: $CI_PIPELINE_SOURCE == \"merge_request_event\"\n"}}},
		"gitlab, merge requests": {
			options: gitlab, files: files{pipeline: "a:\n  script: x\n  only: [merge_requests]\n"},
			holds: parts{pipeline: {"rules:\n    - if: $CI_PIPELINE_SOURCE"}},
		},
		"gitlab, branches only": {
			options: gitlab, files: files{pipeline: "a:\n  script: x\n"},
			holds: parts{pipeline: {"\n    - if: $CI_COMMIT_BRANCH\n"}}, lacks: parts{pipeline: {"\n    - if: $CI_PIPELINE_SOURCE"}},
		},
		"gitlab, own stages": {options: gitlab, files: files{pipeline: "spec: {}\n---\nstages: [build, .post]\nb:\n  script: !reference [.a, b]"}, holds: parts{pipeline: {"b]\n\nagentpack:\n  stage: build"}}},
		"gitlab, broken":     {options: gitlab, files: files{pipeline: "a: [\n"}, kept: []string{pipeline}, refuses: "valid YAML"},
	})
}
