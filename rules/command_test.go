package rules

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/lint"
)

// A fault in a clean pack's commands gives one finding, of its own rule.
func TestPlantedCommandFaults(t *testing.T) {
	const agentsTest, check = "- Test: `go test ./...`", "`make check`"
	for name, c := range map[string]struct{ file, old, text, want string }{
		"dead target":        {testrepo.Agents, check, "`make chek`", `error command-broken «make chek» Makefile has no target "chek"; did you mean "check"?`},
		"dead script":        {testrepo.Agents, check, "`./scripts/check.sh`", "error command-broken «./scripts/check.sh»"},
		"no manifest":        {testrepo.Agents, check, "npm run lint", "error command-broken «npm run lint» there is no package.json"},
		"invalid shell":      {testrepo.Agents, agentsTest, "- Test: `go test \"./...`", "error command-broken «go test \"./...» this is not valid shell"},
		"masked":             {testrepo.Agents, agentsTest, "- Test: `go test ./... || true`", `warning command-masks-failure «go test ./... || true» "|| true" makes`},
		"prose":              {testrepo.Agents, agentsTest, "- Test: tested, works", "error test-command-missing «tested, works»"},
		"none, with tests":   {testrepo.Agents, agentsTest, "- Test: None yet", "write \"- Test: `go test ./...`\" under \"Commands\""},
		"no line":            {testrepo.Agents, agentsTest + "\n", "", "error test-command-missing «Commands»"},
		"blank":              {testrepo.Agents, agentsTest, "- Test: <command>", "error placeholder"},
		"blank in a fence":   {testrepo.Agents, agentsTest, "- Test:\n  ```sh\n  <command>\n  ```", "error placeholder"},
		"card: prose":        {testrepo.State, "- Command: `", "- Command: tested, works\n- Notes: `", "error test-command-missing «tested, works»"},
		"card: dead package": {testrepo.State, "`go test ./", "`go test ./gone/", "error command-broken"},
		"card: masked":       {testrepo.State, "`go test ./", "`go test | tail ./", "warning command-masks-failure"},
		"card: dead folder":  {testrepo.State, "Directory: `.`", "Directory: `gone`", `error command-broken «gone» there is no folder "gone"`},
		"card: wrong folder": {testrepo.State, "Directory: `.`", "Directory: `docs`", "in docs/"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := testrepo.New(t, testrepo.PackFiles(t, "en"))
			repo.Replace(c.file, c.old, c.text)
			if got := describeAll(lintWith(t, repo, lint.Options{}).Findings); len(got) != 1 || !strings.Contains(got[0], c.want) {
				t.Errorf(" got: %q\nwant: %s", got, c.want)
			}
		})
	}
}

func TestCommandsOfThePastAndFutureAreNotJudged(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.PackFiles(t, "en"))
	repo.Append(testrepo.Decisions, "- Notes: `make gone`\n")
	repo.Replace(testrepo.State, "## Next steps\n", "## Next steps\n\nRun `make gone`.\n")
	expect(t, repo, "command-broken")
}

func TestIgnoredFilesExcuseACommandWhetherOrNotTheyAreThere(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{"AGENTS.md": "Run `./gen/a.sh x`, `./gen/b.sh x` and `./c.sh x`.\n", ".gitignore": "gen/\n", "gen/a.sh": ""})
	expect(t, repo, "command-broken", "«./c.sh x»")
}

func TestTheNearestNameIsOfferedAndClearsTheFinding(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{"AGENTS.md": "Run `make chek V=1`.\n", "Makefile": "check:\n"})
	found := expect(t, repo, "command-broken", "«make chek V=1»")
	if _, safe := found[0].SafeFix(); safe {
		t.Error("a guess must not be applied by --fix")
	}
	applyFix(repo, found[0].Fixes[0])
	expect(t, repo, "command-broken")
}

func TestNoTestCommandIsAWarningUntilThereAreTests(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{"AGENTS.md": "## Commands\n\n- Test: None yet\n", testrepo.Decisions: "", "go.mod": "module m\n"})
	expect(t, repo, "test-command-missing", "warning")
	repo.Write(testrepo.Files{"a_test.go": ""})
	expect(t, repo, "test-command-missing", "error")
}

func TestAManifestThatCannotBeReadIsListedAsSkipped(t *testing.T) {
	t.Parallel()
	for command, c := range map[string]struct{ file, text, cause string }{
		"npm run gone":       {"package.json", `{"scripts": {`, "unexpected EOF"},
		"make gone":          {"rules.mk", "a\x00:\x00", "not UTF-8"},
		"just gone":          {"justfile", "", "is empty"},
		"task gone":          {"Taskfile.yml", "tasks: [", "yaml:"},
		"cargo test -p gone": {"Cargo.toml", "[package", "toml:"},
		"uv sync --extra a":  {"pyproject.toml", "[project", "toml:"},
	} {
		repo := testrepo.New(t, testrepo.Files{"AGENTS.md": "Run `" + command + "`.\n", "Makefile": "include rules.mk\n",
			"other/package.json": "{", c.file: c.text})
		skipped := slices.DeleteFunc(lintWith(t, repo, lint.Options{}).Skipped, func(s lint.Skip) bool { return s.Rule != "command-broken" })
		if len(skipped) != 1 || !strings.Contains(skipped[0].Reason, c.file) || !strings.Contains(skipped[0].Reason, c.cause) {
			t.Errorf("%s: got %q", command, skipped)
		}
	}
}

func TestALoneScriptOrPackageIsDeadIfItWasHereOrIsMisspelt(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{"go.mod": "module m\n", "seed.py": "", "serve.py": "", "store/a.go": "",
		"AGENTS.md": "```sh\npython seed.py\npython bot.py\npython sreve.py\n" +
			"go test ./store/...\ngo test ./lib/...\n```\n"})
	repo.Commit("Start")
	repo.Remove("seed.py")
	repo.Remove("store")
	repo.Commit("Drop the store")
	expect(t, repo, "command-broken", "warning command-broken «python sreve.py»")
	expect(t, repo, "path-missing", "«seed.py»", "store")
}

func TestOnlyARecommendedCommandMasksAFailure(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{"AGENTS.md": "## Testing\n\nNever run `pytest | head`.\n\n" +
		"Run `pytest | tail`.\n\n<!-- BEGIN KIT -->\nRun `pytest | cat`.\n<!-- END KIT -->\n", testrepo.State: ""})
	expect(t, repo, "command-masks-failure", "«pytest | tail»")
}

func TestOutsideAPackOnlyTheLabelledTestMayNotBePiped(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{
		"AGENTS.md":     "## Testing\n\n```sh\npytest | tail\npytest || true\n```\n",
		"web/AGENTS.md": "## Commands\n\n- Test: `npm test | tail`\n",
	})
	expect(t, repo, "command-masks-failure", "«pytest || true»", "«npm test | tail»")
}

func TestPipefailInACommentSetsNothing(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{"AGENTS.md": "## Commands\n\n```sh\n# no pipefail here\npytest | tail\nrake -T test | grep x\n```\n",
		testrepo.State: ""})
	expect(t, repo, "command-masks-failure", "«pytest | tail»")
}

func TestPipefailEarlierInTheFence(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{"AGENTS.md": "## Commands\n\n```sh\nset -o pipefail\npytest | tail\npytest || true\n```\n",
		testrepo.State: ""})
	expect(t, repo, "command-masks-failure", "«pytest || true»")
}

func TestPackageManagerMismatch(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{
		"package.json": "{}", "pnpm-lock.yaml": "", "site/package.json": "{}", "site/yarn.lock": "", "api/uv.lock": "", "loose/package.json": "{}",
		"etl/uv.lock": "", "etl/pyproject.toml": "[tool.pdm.scripts]\na = 'b'\n",
		"AGENTS.md": "# T\n\n- `npm ci`\n- `pnpm install`\n- `cd site && pnpm i`\n- `cd site && bun i`\n- `cd site && yarn`\n- `cd api && poetry install`\n" +
			"- `cd loose && npm install`\n- `npm install -g tool`\n- `npm install left-pad`\n- `pnpm install` or `npm install`\n- Never `yarn install`\n- `cd gone/x && npm i`\n" +
			"- `cd etl && pdm install`\n- We use pnpm, and one test runs `npm install`\n\n```sh\npnpm i\nnpm i\n```\n",
	})
	expect(t, repo, "package-manager-mismatch", "«npm ci» this installs with npm, but the project is locked to pnpm (pnpm-lock.yaml)",
		"«bun i»", "write `uv sync`")
}

func TestACardsDirectoryOnSomeMachineIsNotJudged(t *testing.T) {
	t.Parallel()
	for _, dir := range []string{"/home/me/ledger", "~/src/ledger", "$HOME/ledger", "%USERPROFILE%/ledger"} {
		repo := testrepo.New(t, testrepo.PackFiles(t, "en"))
		repo.Replace(testrepo.State, "Directory: `.`", "Directory: `"+dir+"`")
		expect(t, repo, "command-broken")
	}
}

func TestNoManifestIsMissedWhenGitFails(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Env = append(repo.Env, "GIT_TEST_ASSUME_DIFFERENT_OWNER=1")
	result, err := lint.Run(repo.Project(), All(), lint.Options{Now: testrepo.Now()})
	if err != nil || len(result.Findings) > 0 || len(result.Failures) != 1 || !strings.Contains(result.Failures[0].Error(), "safe.directory") {
		t.Errorf("want git's remedy, once and alone; got %v, %q, %v", err, describeAll(result.Findings), result.Failures)
	}
}

func TestWhatMayBeAnExampleIsAnErrorOnlyWhereDeclared(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"cd crates/chosen", "cargo test --test chosen"} {
		repo := testrepo.New(t, testrepo.Files{"Cargo.toml": "[package]\nname = 'a'\n", "crates/a/x": "",
			"AGENTS.md": "## Commands\n\n- Test: `" + command + "`\n\n## Notes\n\n```sh\n" + command + "\n```\n"})
		expect(t, repo, "command-broken", "error command-broken", "warning command-broken")
	}
}

func TestAChineseNameIsAStandInUnlessItsFolderHasSuchNames(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{"src/a.py": "", "demo/入门.py": "",
		"AGENTS.md": "Run `python src/某个模块.py`.\n\nRun `python demo/进阶.py`.\n\n" +
			"Read `src/对应模块.py`.\n\nRead `demo/回测.py`.\n"})
	expect(t, repo, "command-broken", "demo/进阶.py")
	expect(t, repo, "path-missing", "demo/回测.py")
}

func TestAPathOfACommandThatNeedNotBeInGit(t *testing.T) {
	t.Parallel()
	for text, want := range map[string][]string{
		"`source docs/py311/bin/activate`":                             nil,
		"`./docs/docenv/bin/sphinx-build -v`":                          nil,
		"`./docs/made/run.sh -v`":                                      nil,
		"`./docs/run.sh -v`":                                           {"error command-broken"},
		"Run a single file:\n\n`pytest tests/test_login.py`":           nil,
		"`go test -run TestFoo ./docs/x`":                              nil,
		"`go test -run TestLogin ./docs/x`":                            {"error command-broken"},
		"Clone the sdk-tools repository.\n\n```sh\n./gradlew gen\n```": nil,
		"Clone the sdk-tools repository.\n\n```sh\n./docs/run.sh\n```": {"error command-broken"},
		"From the other checkout, run `cd docs/site`":                  nil,
	} {
		repo := testrepo.New(t, testrepo.Files{
			"go.mod": "module m\n", "docs/a.md": "", "tests/test_a.py": "", "AGENTS.md": "## Commands\n\n" + text + "\n",
		})
		t.Run(text, func(t *testing.T) { expect(t, repo, "command-broken", want...) })
	}
}

func TestAScriptThatGitRenamedIsNotGuessedAt(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{"ci/seed.sh": "seed\n", "ci/feed.sh": "feed\n", "ci/b.sh": "b\n",
		"AGENTS.md": "## Commands\n\n- `./ci/seed.sh`\n- `bash ci/a.sh`\n"})
	repo.Commit("Start")
	repo.Git("mv", "ci/seed.sh", "ci/fill.sh")
	repo.Commit("Rename")
	found := expect(t, repo, "command-broken", `git shows that it was renamed to "ci/fill.sh"`, "correct the path")
	if _, safe := found[0].SafeFix(); safe || len(found[0].Fixes) != 1 {
		t.Errorf("want one fix that a person must pick, got %v", found[0].Fixes)
	}
	expect(t, repo, "path-missing")
}
