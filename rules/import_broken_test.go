package rules

import (
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/testrepo"
)

func withImportTargets(t *testing.T, more testrepo.Files) *testrepo.Repo {
	t.Helper()
	repo := testrepo.New(t, testrepo.Files{
		"AGENTS.md": "Rules.", "docs/style.md": "", "docs/my notes.md": "", "docs/规范.md": "", "须知.md": "",
		"docs/go.mdc": "", "src/app.ts": "", "src/AGENTS.md": "", "src/__init__.py": "", ".gitignore": "private/\n",
	})
	repo.Write(more)
	return repo
}

func TestImportsThatAreFine(t *testing.T) {
	t.Parallel()
	expect(t, withImportTargets(t, testrepo.Files{"CLAUDE.md": `@./AGENTS.md
@docs/my\ notes.md and **@docs/style.md** and @docs/style.md#naming and @docs/规范.md

Read @./须知.md, then [@AGENTS.md](AGENTS.md). Mind @AGENTS.md's rules (@docs/style.md), and see @docs/go.mdc too.

- Run ` + "`cat @docs/gone.md now`" + `, on @src/__init__.py

Ask @maria, or @org/team. Mail docs@docs/style.md or a@example.md.
Upgrade @types/node, @vue/compiler.core, @tsconfig/node22/tsconfig.json and react@18.2.
Use @pytest.mark.slow, @Override and the alias @/components/Button.tsx.
Look in @docs/ or @docs. The bug is at @src/app.ts:12. Write "@docs/style.md" or \@docs/style.md.

@~/.claude/mine.md
@../../above.md
@private/notes.md
@CLAUDE.local.md
@docs/{topic}.md

We deleted @docs/old.md last week. To import a file, write @path/to/file.md in the text.

<!-- @docs/gone.md -->

<pre>
@docs/go.mdc
</pre>

    @docs/gone.md
` + "\n`@docs/gone.md`\n\n```\n@docs/gone.md\n```\n"}), "import-broken")
}

func TestAbsentImports(t *testing.T) {
	t.Parallel()
	repo := withImportTargets(t, testrepo.Files{
		"CLAUDE.md": "@docs/gone.md\n\nFollow @docs/styl.md, always.\n\nThe entry point is @src/main.ts here.\n\n" +
			"@/docs/style.md\n@docs/more.md\n",
		".claude/CLAUDE.md": "@AGENTS.md",
		"docs/more.md":      "@./lost",
		"docs/unread.md":    "@gone.md",
		"GEMINI.md":         "@docs/Style.md",
	})
	found := expect(t, repo, "import-broken",
		"own file's folder: write @../AGENTS.md",
		"CLAUDE.md:1 error import-broken «@docs/gone.md» @docs/gone.md imports nothing",
		"«@docs/styl.md» @docs/styl.md imports nothing: there is no docs/styl.md; did you mean @docs/style.md?",
		"«@src/main.ts»", "root of the disk; write @docs/style.md", "GEMINI.md:1", "docs/more.md:1")
	if _, safe := found[2].SafeFix(); safe {
		t.Error("a guess is offered as a safe fix")
	}
	if fix, safe := found[5].SafeFix(); !safe || fix.Edits[0].Text != "@docs/style.md" {
		t.Errorf("the fix for letter case is %+v", fix)
	}
}

func TestAnAtSignMayBeAPartOfAName(t *testing.T) {
	t.Parallel()
	text := strings.Repeat("Tick off @plan.md first.\n\n", 5) + "Then update @notes.md too.\n\n@gone.md\n"
	expect(t, withImportTargets(t, testrepo.Files{"CLAUDE.md": text}), "import-broken",
		"warning import-broken «@notes.md»", "error import-broken «@gone.md»")
}

func TestImportDepth(t *testing.T) {
	t.Parallel()
	repo := withImportTargets(t, testrepo.Files{
		"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "@b.md", "b.md": "@c.md", "c.md": "@d.md",
		"d.md": "@e.md @AGENTS.md", "e.md": "@b.md",
	})
	expect(t, repo, "import-broken",
		"d.md:1 error import-broken «@e.md» Claude Code will not load @e.md: it follows imports only 4 files deep")
	repo.Append("CLAUDE.md", "\n@e.md")
	expect(t, repo, "import-broken")
}

func TestImportsThatAreNotSeen(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"@docs/go.mdc":                    "error import-broken «@docs/go.mdc» Claude Code will not load @docs/go.mdc",
		"<rules>\n@AGENTS.md\n</rules>":   "it skips HTML blocks",
		"@src/__init__.py":                "write it as a list item",
		"@src/app.ts,":                    "error import-broken «@src/app.ts»",
		"Names follow (@docs/style.md).":  "warning import-broken «@docs/style.md»",
		"See @AGENTS.md, and @须知.md too.": "write @./须知.md",
	} {
		expect(t, withImportTargets(t, testrepo.Files{"CLAUDE.md": text}), "import-broken", want)
	}
}

func TestImportsAreMended(t *testing.T) {
	t.Parallel()
	const automatic, offered = true, false
	for _, c := range []struct {
		text, want string
		safe       bool
	}{
		{"请读 @AGENTS.md。\n", "请读 `@AGENTS.md`。\n\n@AGENTS.md\n", automatic},
		{"读 @AGENTS.md文件", "读 `@AGENTS.md`文件\n\n@AGENTS.md", automatic},
		{"1. Rules (@AGENTS.md)\n2. Work\n\nEnd.\n", "1. Rules (`@AGENTS.md`)\n2. Work\n\n@AGENTS.md\n\nEnd.\n",
			automatic},
		{testrepo.AsWindows("@AGENTS.md：\n"), testrepo.AsWindows("`@AGENTS.md`：\n\n@AGENTS.md\n"), automatic},
		{"- @须知.md\n", "- @./须知.md\n", automatic},
		{"- @docs/规范.md：命名\n", "- `@docs/规范.md`：命名\n\n@docs/规范.md\n", offered},
		{"The app (@src/AGENTS.md).", "The app (`@src/AGENTS.md`).\n\n@src/AGENTS.md", offered},
		{source.BOM + "@须知.md", source.BOM + "@./须知.md", automatic},
		{"参考 @须知.md 即可", "参考 @./须知.md 即可", offered},
		{"先读@须知.md，再动手。\n# 下一节\n", "先读`@须知.md`，再动手。\n\n@./须知.md\n\n# 下一节\n", offered},
		{"|a|\n|-|\n| (@docs/my\\ notes.md) |\n", "|a|\n|-|\n| (`@docs/my\\ notes.md`) |\n\n@docs/my\\ notes.md\n",
			offered},
	} {
		repo := withImportTargets(t, testrepo.Files{"CLAUDE.md": c.text})
		fix := expect(t, repo, "import-broken", "will not load")[0].Fixes[0]
		if applyFix(repo, fix); repo.Read("CLAUDE.md") != c.want || fix.Safe != c.safe {
			t.Errorf("%q became %q, safe: %v", c.text, repo.Read("CLAUDE.md"), fix.Safe)
		}
		expect(t, repo, "import-broken")
	}
}

func TestOneImportClearsEveryMention(t *testing.T) {
	t.Parallel()
	repo := withImportTargets(t, testrepo.Files{"CLAUDE.md": "Rules (@AGENTS.md).\n\nMind @AGENTS.md's end.\n"})
	found := expect(t, repo, "import-broken", "CLAUDE.md:1", "CLAUDE.md:3")
	if len(found[1].Fixes) > 0 {
		t.Error("the file would be imported twice")
	}
	applyFix(repo, found[0].Fixes[0])
	expect(t, repo, "import-broken")
}

func TestImportsInTheCard(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Append(testrepo.State, "\nThe plan is in @plan.md now.\n\n@gone.md\n")
	expect(t, repo, "import-broken", "«@gone.md»")
}

func TestAnAbsentOrBlankPackFileIsReportedOnce(t *testing.T) {
	t.Parallel()
	for _, name := range []string{testrepo.Agents, testrepo.State} {
		repo := testrepo.New(t, testrepo.PackFiles(t, "en"))
		repo.Write(testrepo.Files{name: ""})
		expect(t, repo, "state-unlinked")
		repo.Remove(name)
		expect(t, repo, "file-missing", name)
		expect(t, repo, "import-broken")
		repo.Write(testrepo.Files{".agentpack.toml": "handoff = false"})
		expect(t, repo, "import-broken", "there is no "+name)
	}
}

func TestALinksLabelIsNoAbsentImport(t *testing.T) {
	t.Parallel()
	repo := testrepo.Plain(t, testrepo.Files{
		"docs/style.md": "Tabs.\n", "api/CLAUDE.md": "See [@docs/style.md](../docs/style.md) and @docs/gone.md\n",
	})
	expect(t, repo, "import-broken", "error import-broken «@docs/gone.md»")
}
