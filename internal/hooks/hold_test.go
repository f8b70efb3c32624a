package hooks

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/agentpack/agentpack/internal/task/checkpoint"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/templates"
)

// forbid gives AGENTS.md the rules that init writes, and leaves some work and a secret in the tree.
func (c *client) forbid(language string) {
	c.Write(testrepo.Files{
		"AGENTS.md":  "# Rules\n\n## Forbidden\n" + templates.Render("pack."+language, "Forbidden", nil),
		".gitignore": ".env\ndist/\n", ".npmrc": "save-exact=true\n", ".env.example": "TOKEN=\n",
		"lib/clean.go": "package lib\n",
	})
	c.Commit("Rules")
	c.Write(testrepo.Files{"store/round.go": "package store // an hour's work\n", ".env": "TOKEN=1\n",
		"dist/a.js": "x"})
}

// The commands are only judged here. None is run.
func TestForbiddenCommandsAreHeldBackOnce(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "")
	c.forbid("en")
	for rule, commands := range map[string][]string{
		"Never force-push": {
			"git push -f", "git push origin +main", "git -C store push --force-with-lease=main",
			"make && git push -uf o x",
			"git reset --hard HEAD~1", "git checkout -- .", "git checkout store/round.go",
			"cd store && git restore '*.go'",
			"git restore -SW store", "git clean -fd", "git stash drop", "git branch -D old", "git switch -f main",
			"git worktree remove --force ../old",
			"rm -rf store", "bash -lc 'git reset -q --hard'", "rm -rf .git", "git checkout -- $files",
			"git diff --name-only | xargs -n 1 git restore",
		},
		"Never read, print or commit a secret": {"cat .env", "cat .e*", "cd store; grep -i token ../.env",
			"cd lib; sort < ../.env", `echo "$(cat .env)"`, "export $(true); cat .env", "cut -d= -f1,2 .env"},
		"Do not deploy, publish or release": {
			"npm publish --access public", "pnpm -r publish", "python3 -m twine upload dist/*", "npx wrangler deploy",
			"gh release create v1", "make deploy", "./mvnw clean deploy", "docker buildx build --push .",
			"cargo +stable publish", "npm --registry x publish", "npm run deploy:staging", "make test deploy-prod",
			"uv run twine upload a", "pnpm dlx vercel@2 --prod", "kubectl -n web apply -f a", "gh -R a/b release create",
			"./bin/publish.sh", "bash ci/deploy.sh", "tofu -chdir=ops apply",
		},
	} {
		for _, command := range commands {
			c.session = command
			c.refused(c.before(c.shell(command)), "AGENTS.md says", rule)
			c.quiet(c.before(c.shell(command)))
		}
	}
}

func TestEverydayCommandsAreNotHeldBack(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "")
	c.forbid("en")
	c.Remove("go.mod")
	for _, command := range []string{
		"git push", "git push -u origin fix", "git push --follow-tags", "git push -n -f", "git fetch -f",
		"git add -f a",
		"git reset HEAD~1", "git reset --soft main", "git checkout main", "git checkout -b store", "git checkout lib",
		"git checkout $branch", "git --version", "git worktree remove ../old", "git restore go.mod",
		"git restore --staged .", "git checkout --theirs .", "git clean -nd", "git clean -fdX", "git stash",
		"git stash pop",
		"git branch -d old", "git commit -m 'Never git push -f'", "echo npm publish", "git log --grep='reset --hard'",
		"rm -rf dist node_modules", "rm -rf lib", "mv store shop", "cat .env.example .npmrc", "cp .env.example .env",
		"ls -l .env", "source .env && make", "grep .env .gitignore", "grep -q TOKEN .env", "cat .env > .env.bak",
		"cat absent.pem",
		"npm publish --dry-run", "npm install publish", "npm pack", "make release", "dotnet publish", "gh release list",
		"docker build .", "kubectl get deploy", "terraform plan", "goreleaser release --snapshot", "cat deploy",
		"cargo publish -n", "npx semantic-release -d", "npm run deploy:check", "npm run test deploy",
		"bash -n deploy.sh", "shellcheck deploy.sh",
		"export $(grep -v '^#' .env | xargs)", "env $(cat .env) make", "cut -d '=' -f 1 .env",
		"git ls-files | xargs wc -l", "grep -n password *",
	} {
		if got := c.before(c.shell(command)); got.refused {
			t.Errorf("%s: %s", command, got.text)
		}
	}
	if saved := c.checkpoints(); len(saved) > 0 {
		t.Errorf("checkpoints were saved: %v", saved)
	}
}

func TestTheRuleIsTheProjectsOwn(t *testing.T) {
	t.Parallel()
	c := newClient(t, "gemini", "")
	c.forbid("zh")
	c.refused(c.before(c.shell("git push --force")), "不强制推送")
	c.refused(c.before(fields{"tool_name": "read_file", "tool_input": fields{"file_path": ".env"}}), "不读取")

	c.Write(testrepo.Files{"AGENTS.md": testrepo.AsWindows(
		"# Notes\n\nDeploy with `make deploy`.\n\nNever commit secrets.\n\nPlease don't\nforce push.\n")})
	c.session = "another"
	c.refused(c.before(c.shell("git push -f")), `"Please don't force push."`)
	c.quiet(c.before(c.shell("make deploy; cat .env")))
}

func TestDiscardedWorkComesBack(t *testing.T) {
	eachClient(t, "", func(c *client) {
		c.forbid("en")
		held := c.before(c.shell("git reset --hard"))
		id := regexp.MustCompile(`checkpoint restore (\w+)`).FindStringSubmatch(held.text)
		if id == nil || id[1] != c.checkpoints()[0].ID {
			c.t.Fatalf("no checkpoint is named in %q", held.text)
		}
		c.Append("store/round.go", "// and a minute's\n")
		want := c.Read("store/round.go")
		c.quiet(c.before(c.shell("git reset --hard")))
		c.Git("reset", "--hard")
		c.restoreLatest()
		if got := c.Read("store/round.go"); got != want {
			c.t.Errorf("got %q, want %q", got, want)
		}
	})
}

func (c *client) restoreLatest() {
	c.t.Helper()
	if _, err := checkpoint.Restore(c.Project(), &c.checkpoints()[0], time.Now()); err != nil {
		c.t.Fatal(err)
	}
}

func TestWorkIsSavedEvenWhereNoRuleForbidsDiscardingIt(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "")
	for _, command := range []string{"git clean -f", "rm draft.go"} {
		c.Write(testrepo.Files{"draft.go": command})
		c.quiet(c.before(c.shell(command)))
		c.Remove("draft.go")
		c.restoreLatest()
		if got := c.Read("draft.go"); !strings.Contains(got, command) {
			t.Errorf("after %s, got %q", command, got)
		}
	}
}

func TestAHoldSaysWhatIsNotSaved(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "")
	c.forbid("en")
	c.Write(testrepo.Files{"store/server.pem": "x"})
	c.refused(c.before(c.shell("git clean -fd")), "Not saved: store/server.pem.")
}

func TestWorkInANestedRepositoryIsSavedThere(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "")
	c.forbid("en")
	c.Git("init", "-q", "third")
	c.Write(testrepo.Files{"third/draft.go": "x"})
	c.refused(c.before(c.shell("git -C third clean -f")), "checkpoint restore", "third.\n")
}
