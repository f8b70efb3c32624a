package rules

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/lint"
)

func TestPathMissingSeverity(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Replace(testrepo.Agents, "- `model/` predicts", "- `cache2` is `fast`.\n- lib/  helpers, see model/gone.go\n- `model/` predicts")
	repo.Append(testrepo.Agents, "\nSee `model/lost.go`.\n")
	repo.Write(testrepo.Files{
		"GEMINI.md":       "## Project structure\n\n- `model/` has `model/a.go`\n- `web/` is the site\n",
		"model/AGENTS.md": "## Project structure\n\n- `model/old/`\n",
	})
	expect(t, repo, "path-missing",
		"error path-missing «cache2»", "error path-missing «lib/»", "error path-missing «model/gone.go»", "warning path-missing «model/lost.go»",
		"warning path-missing «model/a.go»", "warning path-missing «web/»", "warning path-missing «model/old/»")
}

func TestPathMissingFindsEachPlantedPath(t *testing.T) {
	t.Parallel()
	forms := []string{
		"The parser is %s.", "Keep %s small.", "Never edit %s by hand.", "If you change %s, run the tests.", "Add new routes to %s.",
		"%s stores the user's session on the server.", "CI will read %s.", "%s is loaded at runtime.", "- %s: the parser", "- Parsing is done by %s",
		"| Part | Where |\n|-|-|\n| Parser | %s |", "解析器在 %s 中。", "修改%s后请运行测试。", "不要手改 %s。", "- %s：解析器",
	}
	paths := []string{"model/gone.go", "MODEL/"}
	for _, language := range []string{"en", "zh"} {
		repo := testrepo.Pack(t, language)
		repo.Write(testrepo.Files{"model/a.go": "", "go.mod": ""})
		text, want := "\n## Notes\n", []string{}
		for _, form := range forms {
			for _, name := range paths {
				text, want = text+"\n"+fmt.Sprintf(form, "`"+name+"`")+"\n", append(want, "«"+name+"»")
			}
			text, want = text+"\n"+fmt.Sprintf(form, "[it](gone.md)")+"\n", append(want, "«gone.md»")
			text, want = text+"\n"+fmt.Sprintf(form, "model/gone.ts")+"\n", append(want, "«model/gone.ts»")
		}
		repo.Append(testrepo.Agents, text)
		expect(t, repo, "path-missing", want...)
	}
}

func TestPathMissingSeesAFolderMovedDown(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(testrepo.Files{"web/ui/views/a.ts": ""})
	repo.Replace(testrepo.Agents, "- `model/` predicts", "- `ui/` the screens\n- `web/`\n  - `ui/`\n    - `views/`\n- `model/` predicts")
	expect(t, repo, "path-missing", "error path-missing «ui/»")
}

func TestPathMissingInChineseMap(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "zh")
	repo.Replace(testrepo.Agents, "- test/", "- util/：工具\n- 文档/  说明，另见lib/gone.js里，用 vue.js\n- test/")
	repo.Write(testrepo.Files{testrepo.Agents: testrepo.AsWindows(repo.Read(testrepo.Agents))})
	expect(t, repo, "path-missing", "error path-missing «util/»", "error path-missing «文档/»", "error path-missing «lib/gone.js»")
}

func TestPathMissingLeavesPastAndFuture(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	for _, section := range []string{"Current diff", "Next steps", "Blockers"} {
		repo.Replace(testrepo.State, "## "+section+"\n", "## "+section+"\n\n- model/"+strings.Fields(section)[0]+".go\n")
	}
	repo.Append(testrepo.Decisions, "\nSee `model/gone.go` and [this](gone.md).\n")
	repo.Replace(testrepo.Agents, "- Check:", "- Deploy: `./model/deploy.sh`\n- Check:")
	expect(t, repo, "path-missing", "warning path-missing «model/Blockers.go»")
}

func TestPathMissingLeavesPackFilesToFileMissing(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Remove("docs")
	expect(t, repo, "path-missing")
}

func TestPathMissingLeavesATeamsFoldersAndAFinishedCard(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(testrepo.Files{".agentpack.toml": "team = true\n"})
	repo.Append(testrepo.Agents, "\nSee `docs/handoff/tasks/` and `docs/handoff/decisions/`.\n")
	repo.Replace(testrepo.State, "## Goal\n", "## Goal\n\n- Status: finished\n- Speed up `model/gone.go`.\n")
	expect(t, repo, "path-missing")
}

func TestPathMissingSaysWhatIsDead(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{"README.md": "", "src/a.go": "", "docs/a.md": "",
		"AGENTS.md":       "- `src/b.go`\n- [b](b.md)\n- `docs/handoff/`\n\n## Structure\n\n- `readme.md`\n",
		".agentpack.toml": "handoff = false\n"})
	expect(t, repo, "path-missing", `warning path-missing «src/b.go» "src/b.go" does not exist`,
		`the link to "b.md" leads to nothing`, "«docs/handoff/»", "warning path-missing «readme.md»")
}

func TestPathMissingFixes(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{
		"docs/Guide.md": "guide\n", "docs/a.md": "a\n", "web/ui/app.go": "package ui\n", "model/db/index.go": "package db\n",
		"model/AGENTS.md": testrepo.AsWindows("`docs/guide.md`, [a](../docs/a.md#top), `web/ui/app.go`, `./db/index.go:12`\n"),
	})
	repo.Commit("Add files")
	repo.Git("mv", "docs/a.md", "docs/b.md")
	repo.Git("mv", "web/ui", "web/views")
	repo.Commit("Move")
	repo.Git("mv", "docs/b.md", "docs/c (new).md")
	repo.Commit("Move again")
	repo.Git("mv", "model/db/index.go", "model/db/lookup.go")

	for range 4 {
		fix, safe := findings(t, repo, "path-missing")[0].SafeFix()
		if !safe {
			t.Fatalf("no safe fix for %s", repo.Read("model/AGENTS.md"))
		}
		applyFix(repo, fix)
	}
	expect(t, repo, "path-missing")
	want := testrepo.AsWindows("`docs/Guide.md`, [a](../docs/c%20%28new%29.md#top), `web/views/app.go`, `./db/lookup.go:12`\n")
	if got := repo.Read("model/AGENTS.md"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPathMissingFixesThatAPersonMustPick(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{
		"AGENTS.md": "`readme.md`, `src/a.go`, `b.go`, `src/c.go`, `cat src/d.go`\n" +
			"`web/ui/`, `cmd/f.go`, `src/g.go`, `src/g2.go`, `api/h.go`\n", "README.md": "",
		"web/ui/x": "x\n", "cmd/f.go": "f\n", "src/g.go": "g\n", "src/api/h.go": "h\n",
		"src/a.go": "a\n", "src/b.go": "b\n", "lib/c.go": "c\n", "src/d.go": "d\n", "src/e.go": "e\n", "archive/x": "",
	})
	repo.Commit("Start")
	repo.Git("mv", "src/a.go", "archive/a.go")
	repo.Git("mv", "web/ui", "web/views")
	repo.Git("mv", "cmd", "lib/cmd")
	for _, name := range []string{"src/b", "src/d", "src/e", "src/g", "src/api/h"} {
		repo.Git("mv", name+".go", name+"2.go")
	}
	repo.Commit("Move")
	repo.Append("AGENTS.md", "\nA later line names `src/e.go`.\n")
	want := []string{"letter case", "archive/a.go", "src/b2.go", `did you mean "lib/c.go"?`, "src/d2.go",
		"web/views", "lib/cmd/f.go", "src/g2.go", "src/api/h2.go", "src/e2.go"}
	for _, d := range expect(t, repo, "path-missing", want...) {
		if _, safe := d.SafeFix(); safe || len(d.Fixes) != 1 {
			t.Errorf("%s: want one fix that a person must pick, got %v", d.Message, d.Fixes)
		}
	}
}

func TestARenameThatIsNoSimpleMoveIsLeftToAPerson(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ from, to, line string }{
		{"src/a.py", "归档/a.py", ""}, {"src/a.py", "_old/a.py", ""}, {"src/a.py", "tests/fixtures/a.py", ""},
		{"src/models.py", "src/models/user.py", ""}, {"cli/tsconfig.json", "api/tsconfig.json", ""},
		{"src/a.py", "src/b.py", " has a new name"},
	} {
		entry := "- `" + c.from + "`"
		repo := testrepo.New(t, testrepo.Files{"AGENTS.md": entry, c.from: "a\n", "web/tsconfig.json": "{}"})
		repo.Commit("Start")
		repo.Remove(c.from)
		repo.Write(testrepo.Files{"AGENTS.md": entry + c.line, c.to: "a\n"})
		repo.Commit("Move")
		for _, d := range expect(t, repo, "path-missing", c.to) {
			if _, safe := d.SafeFix(); safe {
				t.Errorf("%s is changed to %s unasked", c.from, c.to)
			}
		}
	}
}

func TestHistoryAddsNoErrorToATemplate(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{
		"tests/unit/AGENTS.md": "## Directory map\n\n- `a_test.py`\n", "tests/unit/a_test.py": "",
	})
	repo.Commit("Start")
	repo.Remove("tests/unit/a_test.py")
	expect(t, repo, "path-missing", "warning path-missing «a_test.py»")
}

func TestPathMissingInAShallowClone(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{
		"AGENTS.md": "## Directory map\n\n- `jobs/` holds `cron.go`\n", "jobs/a.go": "a\n", "lib/cron.go": "cron\n",
		".agentpack.toml": "handoff = false\n",
	})
	repo.Commit("Start")
	repo.Git("mv", "jobs", "tasks")
	repo.Remove("lib")
	repo.Commit("Tidy up")
	commit := repo.Git("rev-parse", "HEAD")[:10]
	full := []string{
		`error path-missing «jobs/» "jobs/" does not exist; git shows that it was renamed to "tasks"`,
		`warning path-missing «cron.go» "cron.go" does not exist; name what took its place, or drop the mention; ` +
			`"lib/cron.go" was removed in ` + commit,
	}
	expect(t, repo, "path-missing", full...)

	clone := repo.Clone("--depth=1")
	result := lintWith(t, clone, lint.Options{})
	if got := describeAll(only(result, "path-missing")); len(got) != 1 || !strings.Contains(got[0], "error") {
		t.Errorf("got %q, want the error alone", got)
	}
	if !slices.ContainsFunc(result.Skipped, func(skip lint.Skip) bool { return skip.Rule == "path-missing" }) {
		t.Error("what was not checked is not listed")
	}
	clone.Git("fetch", "--unshallow")
	expect(t, clone, "path-missing", full...)
}

func TestAMapIsNoErrorBeforeInit(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{
		"AGENTS.md": "## Directory map\n\n- `src/`\n- `pages/`\n- `jobs/`\n", "src/pages/a.go": "",
	})
	expect(t, repo, "path-missing", `warning path-missing «jobs/»`)
}

func TestARenameIsNotFollowedWhereAnotherFileFitsTheOldName(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{"AGENTS.md": "`src/cache.go`, `src/pool.go`\n",
		"src/cache.go": "cache\n", "src/pool.go": "pool\n"})
	repo.Commit("Start")
	repo.Git("mv", "src/cache.go", "src/disk_cache.go")
	repo.Git("mv", "src/pool.go", "src/conn_pool.go")
	repo.Write(testrepo.Files{"src/page_cache.go": "pages\n", "src/conn_pool_test.go": "test\n"})
	repo.Commit("Rework")
	for i, d := range expect(t, repo, "path-missing", "src/disk_cache.go", "src/conn_pool.go") {
		if _, safe := d.SafeFix(); safe != (i == 1) {
			t.Errorf("%s: automatic is %t", d.Message, safe)
		}
	}
}

func TestAnUnrelatedRemovalProvesNothingOfABareFolder(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{"site/guide/hooks/a.md": "a\n", "assets/b": "b\n", "mail_app/assets/c": "c\n",
		"src/jobs/d.go": "d\n", "src/e.go": "e\n",
		"AGENTS.md": "The scanner reads `hooks/`.\n\nWork runs in `jobs/`.\n\n```\n{name}_app/\n└── assets/\n```\n"})
	repo.Commit("Start")
	for _, folder := range []string{"site", "assets", "src/jobs"} {
		repo.Remove(folder)
	}
	repo.Commit("Tidy up")
	expect(t, repo, "path-missing", "«jobs/»")
}

// command-broken reads only a card's last test, so any other command's path is this rule's.
func TestARemovedScriptInACardsCommand(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(testrepo.Files{"scripts/seed.sh": "", "scripts/keep.sh": ""})
	repo.Append(testrepo.State, "\n## Notes\n\nThe data comes from `bash scripts/seed.sh --all`.\n")
	repo.Commit("Seed")
	repo.Git("rm", "-q", "scripts/seed.sh")
	expect(t, repo, "path-missing", "warning path-missing «scripts/seed.sh»")
}
