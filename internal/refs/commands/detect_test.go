package commands

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/toolchain"
)

func TestWhatInitDetectsPassesLint(t *testing.T) {
	t.Parallel()
	workspace := func(root, other string) testrepo.Files {
		const member = `{"scripts": {"test": "x"}}`
		return testrepo.Files{"package.json": root, other: "", "p/a/package.json": member, "p/b/package.json": member}
	}
	for _, c := range []struct {
		files testrepo.Files
		want  string // toolchains | install | test | check | run | has tests
	}{
		{testrepo.Files{"README.md": ""}, " |  |  |  |  | false"},
		{testrepo.Files{"go.mod": "module m\ngo 1.26\n", "cmd/m/main.go": ""},
			"Go 1.26 | go mod download | go test ./... | go vet ./... | go run ./cmd/m | false"},
		{testrepo.Files{"go.mod": "", "Makefile": "install test:\n", "justfile": "lint:\ntest pattern:\n"},
			"Go | go mod download | make test | just lint |  | true"},
		{testrepo.Files{"package.json": `{"scripts": {"test": "x", "dev": "x"}, "engines": {"node": ">=22"}}`,
			"pnpm-lock.yaml": ""}, "Node >=22 | pnpm install | pnpm test |  | pnpm run dev | true"},
		{testrepo.Files{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\""},` +
			`"engines": {"node": "<!--"}}`}, "Node | npm install |  |  |  | false"},
		{testrepo.Files{"package.json": `{"scripts": {"test": "x"}}`, "bun.lock": ""},
			"Bun | bun install | bun run test |  |  | true"},
		{testrepo.Files{"deno.json": `{"tasks": {"start": "x"}}`, "a_test.ts": ""},
			"Deno |  | deno test | deno lint | deno task start | true"},
		{testrepo.Files{"pyproject.toml": "[tool.ruff]\n[tool.pytest]\n", "uv.lock": ""},
			"Python | uv sync | uv run pytest | uv run ruff check . |  | false"},
		{testrepo.Files{"requirements.txt": "", "tests/test_a.py": "class A(TestCase)"},
			"Python | pip install -r requirements.txt | python -m unittest discover -s tests |  |  | true"},
		{testrepo.Files{"pyproject.toml": "[tool.poetry]\n", "tox.ini": ""},
			"Python | poetry install | tox |  |  | false"},
		{testrepo.Files{"noxfile.py": "@nox.session\ndef tests(s): pass\n"}, "Python |  | nox -s tests |  |  | false"},
		{testrepo.Files{"Cargo.toml": "[package]\nname = 'a'\n", "src/main.rs": "#[test]"},
			"Rust | cargo fetch | cargo test | cargo clippy | cargo run | true"},
		{testrepo.Files{"Gemfile": "", "Rakefile": "RSpec::Core::RakeTask.new(:spec)\n"},
			"Ruby | bundle install | bundle exec rake spec |  |  | true"},
		{testrepo.Files{"composer.json": "{}", "phpunit.xml": ""},
			"PHP | composer install | vendor/bin/phpunit |  |  | false"},
		{testrepo.Files{"gradlew": "", "build.gradle": ""}, "JVM |  | ./gradlew test | ./gradlew check |  | false"},
		{workspace(`{"workspaces": ["p/*"]}`, "api/go.mod"),
			"Node; Go | npm install | npm test --workspaces --if-present; cd api && go test ./... | " +
				"cd api && go vet ./... |  | true"},
		{workspace(`{"workspaces": ["p/*"], "scripts": {"test": "turbo test"}}`, "x"),
			"Node | npm install | npm test |  |  | true"},
		{workspace(`{"workspaces": ["p/*"], "scripts": {"test": "yarn workspace a test"}}`, "yarn.lock"),
			"Node | yarn install | yarn workspaces run test |  |  | true"},
		{workspace(`{"workspaces": ["p/*"], "scripts": {"test": "cd p/a && x", "test-all": "y"}}`, "x"),
			"Node | npm install | npm run test-all |  |  | true"},
		{workspace(`{"workspaces": ["p/*"]}`, "bun.lock"),
			"Bun | bun install | bun run --filter '*' test |  |  | true"},
		{workspace(`{}`, "pnpm-workspace.yaml"), "Node | pnpm install | pnpm -r test |  |  | true"},
		{testrepo.Files{"go.work": "go 1.26\nuse (\n\t.\n\t./api // the server\n)\nreplace x => ./y\n", "go.mod": "",
			"api/go.mod": "", "api/a.go": ""},
			"Go 1.26 | go mod download | go test ./... ./api/... | go vet ./... ./api/... |  | false"},
		{testrepo.Files{"pyproject.toml": "[tool.uv.workspace]\n[tool.pytest]\n"},
			"Python | uv sync --all-packages | uv run --all-packages pytest |  |  | false"},
		{testrepo.Files{"go.mod": "", "main.go": "", "vendor/a/a_test.go": ""},
			"Go | go mod download | go test ./... | go vet ./... | go run . | false"},
		{testrepo.Files{"package.json": "{}", "bun.lock": "", "a.test.ts": ""},
			"Bun | bun install | bun test |  |  | true"},
		{testrepo.Files{"package.json": "{}", ".nvmrc": "v22\n"}, "Node 22 | npm install |  |  |  | false"},
		{testrepo.Files{"setup.py": "", "manage.py": ""},
			"Python | pip install -e . | python manage.py test |  | python manage.py runserver | false"},
		{workspace(`{"workspaces": ["p/*"], "packageManager": "yarn@4"}`, ".yarnrc.yml"),
			"Node | yarn install | yarn workspaces foreach -A --exclude . run test |  |  | true"},
		{workspace(`{"workspaces": ["p/*"], "packageManager": "yarn@1"}`, "p/c/package.json"),
			"Node | yarn install | cd p/a && yarn test; cd p/b && yarn test |  |  | true"},
		{testrepo.Files{"pom.xml": ""}, "JVM |  | mvn test | mvn verify |  | false"},
		{testrepo.Files{"A.Bench.sln": "", "A.sln": "", "t/ATests.cs": ""},
			".NET | dotnet restore A.sln | dotnet test A.sln | dotnet build A.sln |  | true"},
		{testrepo.Files{"CMakeLists.txt": "enable_testing()"},
			"CMake |  | cmake -B build && cmake --build build && ctest --test-dir build |  |  | true"},
		{testrepo.Files{"Taskfile.yml": "tasks: {test: x}", "mise.toml": "[tasks]\nci = 'x'"},
			" |  | task test | mise run ci |  | true"},
		{testrepo.Files{"Makefile": "lint:\n", "services/my api/go.mod": "",
			"web/package.json": `{"scripts": {"test": "x"}}`, "examples/x/go.mod": ""},
			"Go; Node | cd 'services/my api' && go mod download; cd web && npm install | " +
				"cd 'services/my api' && go test ./...; cd web && npm test | make lint |  | true"},
	} {
		p := testrepo.Plain(t, c.files).Project()
		d := toolchain.Detect(p, ".")
		got := ""
		for _, list := range [][]string{d.Toolchains, d.Install, d.Test, d.Check, d.Run} {
			got += strings.Join(list, "; ") + " | "
		}
		if got += fmt.Sprint(d.HasTests); got != c.want {
			t.Errorf(" got: %s\nwant: %s", got, c.want)
		}
		for _, command := range slices.Concat(d.Install, d.Test, d.Check, d.Run) {
			if found := broken(t, p, "AGENTS.md", "## Commands\n- Run: `"+command+"`\n"); len(found) > 0 ||
				!shell.IsRunnable(command) {
				t.Errorf("%s is detected, yet not runnable: %q", command, found)
			}
		}
	}
}
