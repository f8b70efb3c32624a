package rules

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

func TestPathMissingSeverity(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Replace(testrepo.Agents, "- `model/` predicts", "- `cache2` is `fast`.\n- lib/  helpers, see model/gone.go\n- `model/` predicts")
	repo.Append(testrepo.Agents, "\nSee `model/lost.go`.\n")
	repo.Write(testrepo.Files{
		"GEMINI.md":       "## Project structure\n\n- `model/` has `model/a.go`\n- `web/` is the site\n\n## Layout\n\n~~~\nmodel/\ncmd/\napi/\n~~~\n",
		"model/AGENTS.md": "## Project structure\n\n- `model/old/`\n",
	})
	expect(t, repo, "path-missing",
		"error path-missing «cache2»", "error path-missing «lib/»", "error path-missing «model/gone.go»", "warning path-missing «model/lost.go»",
		"warning path-missing «model/a.go»", "error path-missing «web/»", "warning path-missing «api/»", "warning path-missing «model/old/»")
}

func TestPathMissingFindsEachPlantedPath(t *testing.T) {
	t.Parallel()
	forms := []string{
		"The parser is %s.", "Keep %s small.", "Never edit %s by hand.", "If you change %s, run the tests.", "Add new routes to %s.",
		"%s stores the user's session on the server.", "CI will read %s.", "%s is loaded at runtime.", "- %s: the parser", "- Parsing is done by %s",
		"| Part | Where |\n|-|-|\n| Parser | %s |", "解析器在 %s 中。", "修改%s后请运行测试。", "不要手改 %s。", "- %s：解析器",
	}
	paths := []string{"src/gone.ts", "gone/", "old-api/v1/", "model/gone.go", "model/cache/store.go", "model/gone", "lib/go.mod", ".github/gone.yml", "MODEL/"}
	for _, language := range []string{"en", "zh"} {
		repo := testrepo.Pack(t, language)
		repo.Write(testrepo.Files{"model/a.go": "", "go.mod": ""})
		text, want := "\n## Notes\n", []string{}
		for _, form := range forms {
			for _, name := range paths {
				text, want = text+"\n"+fmt.Sprintf(form, "`"+name+"`")+"\n", append(want, "«"+name+"»")
			}
			text, want = text+"\n"+fmt.Sprintf(form, "[it](gone.md)")+"\n", append(want, "«gone.md»")
			text, want = text+"\n"+fmt.Sprintf(form, "src/gone.ts")+"\n", append(want, "«src/gone.ts»")
		}
		repo.Append(testrepo.Agents, text)
		expect(t, repo, "path-missing", want...)
	}
}

func TestPathMissingInPassingOutsideThePacksOwnFiles(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(testrepo.Files{"model/AGENTS.md": "Keep `gone/` small, as `their-lib/` is.\n"})
	expect(t, repo, "path-missing", "warning path-missing «gone/»")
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
	repo.Replace(testrepo.Agents, "- test/", "- util/：工具\n- 文档/  说明，入口 main.js，另见lib/gone.js里，用 vue.js\n- test/")
	repo.Write(testrepo.Files{testrepo.Agents: testrepo.AsWindows(repo.Read(testrepo.Agents))})
	expect(t, repo, "path-missing", "error path-missing «util/»", "error path-missing «文档/»", "error path-missing «main.js»", "error path-missing «lib/gone.js»")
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

func TestPathMissingFixes(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(testrepo.Files{"docs/Guide.md": "guide\n", "docs/a.md": "a\n", "web/ui/app.go": "package ui\n", "model/index.go": "package model // index\n"})
	repo.Commit("Add files")
	repo.Git("mv", "docs/a.md", "docs/b.md")
	repo.Git("mv", "web/ui", "web/views")
	repo.Commit("Move")
	repo.Git("mv", "docs/b.md", "docs/c (new).md")
	repo.Commit("Move again")
	repo.Git("mv", "model/index.go", "model/lookup.go")
	repo.Write(testrepo.Files{"model/AGENTS.md": testrepo.AsWindows("`docs/guide.md`, [a](../docs/a.md#top), `web/ui/` and `./index.go:12`.\n")})

	for range 4 {
		fix, safe := findings(t, repo, "path-missing")[0].SafeFix()
		if !safe {
			t.Fatalf("no safe fix for %s", repo.Read("model/AGENTS.md"))
		}
		applyFix(repo, fix)
	}
	expect(t, repo, "path-missing")
	want := testrepo.AsWindows("`docs/Guide.md`, [a](../docs/c%20%28new%29.md#top), `web/views/` and `./lookup.go:12`.\n")
	if got := repo.Read("model/AGENTS.md"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPathMissingUnsafeFixes(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(testrepo.Files{"docs/Guide.md": "", "docs/AGENTS.md": "`docs/Guides.md`\n"})
	repo.Replace(testrepo.State, "## Blockers\n", "## Blockers\n\nSee `docs/guide.md`.\n")
	for _, d := range expect(t, repo, "path-missing", `did you mean "docs/Guide.md"?`, "letter case") {
		if _, safe := d.SafeFix(); safe || len(d.Fixes) != 1 {
			t.Errorf("%s: want one fix that a person must pick, got %v", d.File.Path, d.Fixes)
		}
	}
}

func TestPathMissingIgnoresCloneDepth(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{"AGENTS.md": "See `src/a.go`.\n", "src/a.go": "package a\n"})
	repo.Commit("Start")
	repo.Git("mv", "src/a.go", "src/other.go")
	repo.Commit("Move")
	expect(t, repo, "path-missing", `warning path-missing «src/a.go» "src/a.go" does not exist; git shows that it was renamed to "src/other.go"`)
	expect(t, repo.Clone("--depth=1"), "path-missing", `warning path-missing «src/a.go» "src/a.go" does not exist; correct the path`)
}
