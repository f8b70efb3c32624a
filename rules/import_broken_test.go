package rules

import (
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

func withImportTargets(t *testing.T, more testrepo.Files) *testrepo.Repo {
	t.Helper()
	repo := testrepo.New(t, testrepo.Files{"AGENTS.md": "Rules.", "docs/style.md": "", "docs/my notes.md": "", "docs/规范.md": "", "src/app.ts": "", ".gitignore": "private/\n"})
	repo.Write(more)
	return repo
}

func TestImportsThatAreFine(t *testing.T) {
	t.Parallel()
	expect(t, withImportTargets(t, testrepo.Files{"CLAUDE.md": `@./AGENTS.md
@docs/my\ notes.md and **@docs/style.md** and @docs/style.md#naming and @docs/规范.md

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

    @docs/gone.md
` + "\n`@docs/gone.md`\n\n```\n@docs/gone.md\n```\n"}), "import-broken")
}

func TestAbsentImports(t *testing.T) {
	t.Parallel()
	repo := withImportTargets(t, testrepo.Files{
		"CLAUDE.md":         "@docs/gone.md\n\nFollow @docs/styl.md, always.\n\nThe entry point is @src/main.ts here.\n\n@/docs/style.md\n@docs/more.md\n",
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

func TestImportDepth(t *testing.T) {
	t.Parallel()
	repo := withImportTargets(t, testrepo.Files{"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "@b.md", "b.md": "@c.md", "c.md": "@d.md", "d.md": "@e.md @AGENTS.md", "e.md": "@b.md"})
	expect(t, repo, "import-broken", "d.md:1 error import-broken «@e.md» Claude Code will not load @e.md: it follows imports only 4 files deep")
	repo.Append("CLAUDE.md", "\n@e.md")
	expect(t, repo, "import-broken")
}

func TestAttachedTextIsMended(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"Read @AGENTS.md, then begin.\n":                     "Read `@AGENTS.md`, then begin.\n\n@AGENTS.md\n",
		"See @docs/style.md.":                                "See `@docs/style.md`.\n\n@docs/style.md",
		"先读@docs/规范.md，再动手。\n# 下一节\n":                        "先读`@docs/规范.md`，再动手。\n\n@docs/规范.md\n\n# 下一节\n",
		"读 @AGENTS.md文件\n":                                   "读 `@AGENTS.md`文件\n\n@AGENTS.md\n",
		"1. Rules (@AGENTS.md)\n2. Work\n\nEnd.\n":           "1. Rules (`@AGENTS.md`)\n2. Work\n\n@AGENTS.md\n\nEnd.\n",
		"@AGENTS.md\n\nMind @AGENTS.md's rules.\n":           "@AGENTS.md\n\nMind `@AGENTS.md`'s rules.\n",
		"| File |\n|-|\n| @docs/my\\ notes.md: x |\n| y |\n": "| File |\n|-|\n| `@docs/my\\ notes.md`: x |\n| y |\n\n@docs/my\\ notes.md\n",
		testrepo.AsWindows("@AGENTS.md:\n"):                  testrepo.AsWindows("`@AGENTS.md`:\n\n@AGENTS.md\n"),
	} {
		repo := withImportTargets(t, testrepo.Files{"CLAUDE.md": text})
		fix, _ := expect(t, repo, "import-broken", "punctuation or other text touches it")[0].SafeFix()
		if applyFix(repo, fix); repo.Read("CLAUDE.md") != want {
			t.Errorf("%q became %q", text, repo.Read("CLAUDE.md"))
		}
		expect(t, repo, "import-broken")
	}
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
