package scaffold_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/scaffold"
)

const nodeScripts = `{"scripts": {"test": "jest", "test:ci": "jest --ci", "test:e2e": "x", "test:lint": "x"}}`

func TestInstructionsChooseTheTestCommand(t *testing.T) {
	t.Parallel()
	const usual, other = "npm test", "npm run test:ci"
	for text, want := range map[string]string{
		"Never run `npm test`, use `npm run test:ci`.":                     other,
		"Use `npm run test:ci` instead of `npm run test`.":                 other,
		"不要直接运行 `npm test`，请用 `npm run test:ci`。":                          other,
		"Do **not** use `jest` or `npm test`.":                             "",
		"`npm test` is forbidden.":                                         "",
		"Use make, not `npm`.":                                             "",
		"Never run `npm test`. Run `npm test -- --ci`.":                    "npm test -- --ci",
		"## Never\n\n- Run `npm test`: it wipes the database":              "",
		"## Boundaries\n\n- Always run `npm test`":                         usual,
		"Never push until `npm test` passes.":                              usual,
		"```sh\n# if it does not run\nnpm test\n```":                       usual,
		"Run the tests with `npm run test:ci`.":                            other,
		"Run `npm run test:ci`, or `npm test`.":                            usual,
		"## Commands\n\n- Test: `npm run test:ci`\n\n`npm test` is slow.":  other,
		"## Commands\n\n- Test: `npm run test:gone`":                       usual,
		"## Commands\n\n- Test: `npm test`\n\nNever run `npm test`.":       "",
		"## Commands\n\n- Test: `npm ci`, then `npm run test:ci`":          "npm ci; " + other,
		"We use `jest`: `npx jest src/a`, `npx jest -t a`, `npx jest -u`.": usual,
		"Also `npm run test:e2e` and `npm run test:lint`.":                 usual,
		"```\n- Read the tests first\n```\n\nRun `task api:test`.":         usual,
		"Run `npx jest tests/`.":                                           "npx jest tests/",
		"Run `bash ci/test.sh`.":                                           "bash ci/test.sh",
	} {
		r := testrepo.Plain(t, files{"package.json": nodeScripts, "ci/test.sh": "", "tests/a.js": "",
			"Taskfile.yml": "tasks: {'api:test': x}", claudeMD: text})
		if got := strings.Join(scaffold.TestCommands(r.Project()), "; "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// testOf returns the Test commands of a project whose CLAUDE.md has a text, in which ~ is a backtick.
func testOf(t *testing.T, project files, text string) string {
	all := files{claudeMD: strings.ReplaceAll(text, "~", "`")}
	maps.Copy(all, project)
	return strings.Join(scaffold.TestCommands(testrepo.Plain(t, all).Project()), "; ")
}

func TestABanCoversWhatItSpeaksOf(t *testing.T) {
	t.Parallel()
	for want, texts := range map[string][]string{
		"": {
			"禁止直接执行 npm test，会清空数据库。", "Never run npm test: it wipes the database.",
			"Don't run the tests; CI does that.", "不要在本地跑测试，交给 CI。", "Tests must not be run locally.",
			"~npm test~ wipes the database. Do not run it.", "~npm test~ 会连生产库，严禁执行。", "别跑 ~npm test~",
			"Do not run the following:\n\n~~~sh\nnpm test\n~~~", "Never run these:\n\n- ~make~\n- ~npm test~",
			"Avoid:\n\n| Command |\n|---|\n| ~npm test~ |", "| a | b |\n|---|---|\n| Never run | ~npm test~ |",
			"Do not, for any reason, run ~npm test~.", "Never try out ~tsc~, ~npm test~ or ~x~.",
			"Never run ~npm test~ without asking.", "Never run ~npm test~ because it is in watch mode.",
			"Do not run tests. CI runs\n\n~~~sh\nnpm run test:ci\n~~~", "## Off limits\n\n- ~npm test~",
			"~npm test~ wipes data: see ~db.md~. Do not run it on ~main~.",
			"In ~web~, never run these:\n\n- ~npm test~",
		},
		"npm run test:ci": {
			"~~~sh\n$ npm run test:ci # run this\n$ npm test # NEVER run this, drops the DB\n~~~",
			"~~~sh\n# Do not use\nnpm test\n# Use\nnpm run test:ci\n~~~",
			"| a | b |\n|---|---|\n| ~npm test~ | Do not use |\n| ~npm run test:ci~ | Unit tests |",
			"| Do | Don't |\n|---|---|\n| ~npm run test:ci~ | ~npm test~ |",
			"Never run the full suite; use ~npm run test:ci~.", "- Never run:\n  - ~npm test~\n- ~npm run test:ci~",
			"Never run:\n\n~~~sh\nnpm test\n~~~\n\n~~~sh\nnpm run test:ci\n~~~",
		},
		"npm test": {
			"Never run ~npm test~ with ~--watch~.", "Never pass ~-u~ to ~npm test~.", "Never run npm test --watch.",
			"不要给 ~npm test~ 加 ~--watch~。", "Do not run tests in watch mode.", "Never run ~npm test -- -u~.",
			"Never commit without running the tests.", "Never skip ~npm test~.", "Don't forget to run the tests.",
			"Do not run e2e tests.", "Use ~it~, not ~test~.", "Don't use ~jest~, run ~npm test~.",
			"Run ~npm test~; ~any~ is forbidden.", "Mocks are forbidden.\n\n- ~npm test~", "分别运行 ~npm test~",
			"Run ~npm test~ and do not use mocks.", "Run ~echo never~ and ~npm test~.", "Never use ~ ~.",
			"Run ~npm test~. Never manually edit it.", "~npm test~ was slow. We cache to avoid this.",
		},
	} {
		for _, text := range texts {
			if got := testOf(t, files{"package.json": nodeScripts}, text); got != want {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

func TestABanCoversWhatInitAddsToACommand(t *testing.T) {
	t.Parallel()
	python := files{"pyproject.toml": "[tool.pytest.ini_options]\n", "uv.lock": "", "tests/test_a.py": "",
		"ci/test.sh": ""}
	for text, want := range map[string]string{
		"Never run pytest.": "",
		"Never run ~pytest~ directly; use ~./ci/test.sh~.": "./ci/test.sh",
		"Always run tests with ~./ci/test.sh~.":            "./ci/test.sh",
		"Never run bare ~pytest~.\n\nRun ~uv run pytest~.": "uv run pytest",
	} {
		if got := testOf(t, python, text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	workspace := files{"package.json": "{}", "pnpm-workspace.yaml": "packages: [a]", "pnpm-lock.yaml": "",
		"a/package.json": nodeScripts}
	for text, want := range map[string]string{"": "pnpm -r test", "Never run ~pnpm test~.": ""} {
		if got := testOf(t, workspace, text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAForbiddenTestCommandIsNotWritten(t *testing.T) {
	node := func(name, text string) files { return files{"package.json": nodeScripts, name: text} }
	two := func(text string) files {
		return files{"web/package.json": nodeScripts, "api/go.mod": "module x\n", claudeMD: text}
	}
	runAdoptions(t, map[string]adoption{
		"by AGENTS.md": {
			files: node(agentsMD, "Never run `npm test`, use `npm run test:ci`.\n"),
			holds: parts{agentsMD: {"- Test: `npm run test:ci`"}},
		},
		"under Testing, with nothing in its place": {
			files: node(agentsMD, "## Testing\n\nNever run `npm test`.\n"),
			holds: parts{agentsMD: {"- Test: None yet"}},
			says:  "seems to forbid `npm test`",
		},
		"in one of two projects": {
			files: two("Never `npm test`. Run `cd web && npm run test:ci`.\n"),
			holds: parts{agentsMD: {"go test ./...`\n- Test: `cd web && npm run test:ci`\n- Check"}},
		},
		"one project's command is not the other's": {
			files: two("Run `cd web && npm run test:ci`.\n"),
			holds: parts{agentsMD: {"- Test: `cd api && go test ./...`"}},
		},
	})
}

func TestAWorkspaceIsTestedWhole(t *testing.T) {
	const root, members = "npm test", "npm test --workspaces --if-present"
	const both = root + " && " + members
	cases := map[string]adoption{}
	add := func(script, want string, more files) {
		all := files{
			"package.json":     `{"workspaces": ["p/*"], "scripts": {"test": "` + script + `", "b": "cd p/b && x"}}`,
			"p/a/package.json": `{"name": "@x/a", "scripts": {"test": "x"}}`, "p/b/package.json": nodeScripts,
		}
		maps.Copy(all, more)
		cases[script] = adoption{files: all, holds: parts{agentsMD: {"- Test: `" + want + "`\n- Check"}}}
	}
	for script, want := range map[string]string{
		"node -r ./setup.js --test":           both,
		"npm run build --workspaces && mocha": both,
		"npm test -w p/a && mocha":            both,
		"npm test":                            both,
		"turbo test --filter=@x/a":            members,
		"npm test -w @x/a && npm run b":       root,
		"pnpm --filter './p/*' test":          root,
		"pnpm --filter '*' test":              root,
		"CI=1 npx nx run-many --target=test":  root,
	} {
		add(script, want, nil)
	}
	add("vitest run", both, files{"vitest.config.ts": "include: ['test/**']"})
	add("vitest --run", root, files{"vitest.workspace.ts": ""})
	add("jest", root, files{"jest.config.js": "projects: ['p/*']"})
	add("mocha && npm run b", root+"`\n- Test: `cd p/a && npm test",
		files{"p/c/package.json": `{"scripts": {"test": "echo no test specified && exit 1"}}`})
	runAdoptions(t, cases)
}
