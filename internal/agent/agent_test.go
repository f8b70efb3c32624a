package agent

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/testrepo"
)

type files = testrepo.Files

func load(t *testing.T, repo *testrepo.Repo, name Name, dir string) *Context {
	t.Helper()
	loaded, err := Load(repo.Project(), name, dir)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

// expectOrder takes the names in load order, with a ">" for each import followed.
func expectOrder(t *testing.T, loaded *Context, want string) {
	t.Helper()
	var names []string
	for _, file := range loaded.Files {
		names = append(names, strings.Repeat(">", file.Hops)+file.Name)
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("%s loads %q, want %q", loaded.Agent, got, want)
	}
}

func expectLeftOut(t *testing.T, loaded *Context, name, reason string) {
	t.Helper()
	matches := func(r Remark) bool { return r.Name == name && strings.Contains(r.Text, reason) }
	if !slices.ContainsFunc(loaded.LeftOut, matches) {
		t.Errorf("no remark that %s %s in %q", name, reason, loaded.LeftOut)
	}
}

func TestCodexBudget(t *testing.T) {
	t.Parallel()
	x := func(n int) string { return strings.Repeat("x", n) }
	for name, c := range map[string]struct {
		root, nested, want string
		lost               int
	}{
		"exactly full":           {x(Budget), "", x(Budget), 0},
		"one byte over":          {x(Budget + 1), "", x(Budget), 1},
		"separators are free":    {x(Budget / 2), x(Budget / 2), x(Budget/2) + "\n\n" + x(Budget/2), 0},
		"nested file cut":        {x(30000), x(5000), x(30000) + "\n\n" + x(2768), 2232},
		"nested file lost":       {x(Budget), "rule", x(Budget), 4},
		"blank costs nothing":    {strings.Repeat(" ", 30000), x(Budget), x(Budget), 0},
		"a split character":      {strings.Repeat("规", 11000), "", strings.Repeat("规", 10922) + "\uFFFD", 232},
		"a BOM is not blank":     {source.BOM, "a\r\n", source.BOM + "\n\na\r\n", 0},
		"each bad byte replaced": {"\xff\xfe\xe4\xb8", "", "\uFFFD\uFFFD\uFFFD", 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := testrepo.New(t, files{"AGENTS.md": c.root, "a/AGENTS.md": c.nested, "a/b/AGENTS.md": "below"})
			loaded, chain := load(t, repo, Codex, "a"), Chain(repo.Project(), "a")
			if loaded.Text != c.want || loaded.Lost() != c.lost {
				t.Errorf("got %d bytes, %d lost; want %d, %d lost", len(loaded.Text), loaded.Lost(), len(c.want),
					c.lost)
			}
			if chain.Lost() != c.lost || chain.Kept() != loaded.Kept() {
				t.Errorf("the chain keeps %d bytes and loses %d", chain.Kept(), chain.Lost())
			}
		})
	}
}

func TestCodexPicksOneFileAFolder(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t,
		files{".gitignore": "/AGENTS.override.md", "AGENTS.md": "shared", "AGENTS.override.md": "mine",
			"a/AGENTS.md": "hidden", "a/AGENTS.override.md": "\n", "a/b/AGENTS.md": "b",
			"a/b/AGENTS.override.md/folder": "",
			".codex/config.toml":            "project_doc_max_bytes = 65536",
			"sub/.git/keep":                 "", "sub/AGENTS.md": "sub"})
	loaded := load(t, repo, Codex, "a/b")
	expectOrder(t, loaded, "AGENTS.override.md a/b/AGENTS.md")
	expectLeftOut(t, loaded, "a/AGENTS.md", "hidden by a/AGENTS.override.md")
	if loaded.Budget != Budget || len(loaded.Settings) != 1 {
		t.Errorf("budget %d, settings %q", loaded.Budget, loaded.Settings)
	}
	expectOrder(t, Chain(repo.Project(), "a/b"), "AGENTS.md a/b/AGENTS.md")
	expectOrder(t, load(t, repo, Codex, "sub"), "sub/AGENTS.md")
	repo.Symlink("a/b/AGENTS.md", "AGENTS.md")
	expectOrder(t, load(t, repo, Codex, "a/b"), "")
}

func TestNothingOutsideIsRead(t *testing.T) {
	t.Parallel()
	private := testrepo.Plain(t, files{"notes.md": "PRIVATE"}).Path("notes.md")
	imports := "@" + private + "\n@link.md\n@.git/HEAD\n@" + strings.Repeat("../", 20) + private
	repo := testrepo.New(t, files{"CLAUDE.md": imports, "GEMINI.md": imports,
		"opencode.json": fmt.Sprintf(`{"instructions": [%q, "../*/notes.md", ".git/HEAD", "**/*.md"]}`, private)})
	repo.Symlink("AGENTS.md", private)
	repo.Symlink("link.md", private)
	repo.Symlink(".claude/rules/linked", filepath.Dir(private))
	for _, name := range Names() {
		text := load(t, repo, Name(name), ".").Text
		if strings.Contains(text, "PRIVATE") || strings.Contains(text, "refs/heads") {
			t.Errorf("%s: %q", name, text)
		}
	}
}

func TestClaude(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, files{
		"CLAUDE.md": "<!-- for people -->\n@AGENTS.md\n@1.md\n", "AGENTS.md": "@CLAUDE.md", "CLAUDE.local.md": "mine",
		"1.md": "@2.md", "2.md": "@3.md", "3.md": "@4.md", "4.md": "@5.md", "5.md": "too deep",
		".claude/CLAUDE.md": "@../AGENTS.md", ".claude/rules/all.md": "---\nname: all\n---\nAlways.",
		".claude/rules/go.md": "---\npaths: ['**/*.go']\n---\nScoped.", ".claude/rules/old.md": "Old.",
		".claude/settings.json": `{"claudeMdExcludes": ["**/old.md"]}`, "a/AGENTS.md": "nested",
	})
	loaded := load(t, repo, Claude, ".")
	expectOrder(t, loaded,
		"CLAUDE.md >AGENTS.md >1.md >>2.md >>>3.md >>>>4.md .claude/CLAUDE.md .claude/rules/all.md CLAUDE.local.md")
	expectLeftOut(t, loaded, "5.md", "more than 4")
	if !strings.Contains(loaded.Text, "):\n\n@AGENTS.md\n") || !strings.Contains(loaded.Text, "):\n\nAlways.\n\n") {
		t.Errorf("a comment or front matter is left in %q", loaded.Text)
	}
	nested := load(t, repo, Claude, "a")
	expectLeftOut(t, nested, "a/AGENTS.md", "not imported")
	expectLeftOut(t, nested, "AGENTS.md", "needs an approval")
	for _, name := range []string{"CLAUDE.md", ".claude"} {
		repo.Remove(name)
	}
	expectOrder(t, load(t, repo, Claude, "a"), "CLAUDE.local.md")
	repo.Remove("CLAUDE.local.md")
	expectOrder(t, load(t, repo, Claude, "a"), "AGENTS.md a/AGENTS.md")
}

func TestGemini(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, files{"GEMINI.md": "@AGENTS.md\n@types/node `@x.md`\n", "AGENTS.md": "rules"})
	want := fmt.Sprintf("--- Context from: %[1]s ---\n"+
		"<!-- Imported from: AGENTS.md -->\nrules\n<!-- End of import from: AGENTS.md -->\n"+
		"<!-- Import failed: types/node --> `@x.md`\n--- End of Context from: %[1]s ---",
		repo.Path("GEMINI.md"))
	if got := load(t, repo, Gemini, ".").Text; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	repo.Write(files{".gemini/settings.json": `{"context": {"fileName": "AGENTS.md"}}`})
	expectOrder(t, load(t, repo, Gemini, "."), "AGENTS.md GEMINI.md >AGENTS.md")
}

func TestCopilot(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t,
		files{".github/copilot-instructions.md": "own", "AGENTS.md": "@x.md", "CLAUDE.md": "@AGENTS.md",
			"GEMINI.md": "@AGENTS.md", "x.md": "@x.md", "a/AGENTS.md": "a"})
	expectOrder(t, load(t, repo, Copilot, "a"),
		".github/copilot-instructions.md AGENTS.md >x.md CLAUDE.md >AGENTS.md >>x.md GEMINI.md a/AGENTS.md")
}

func TestImportsCannotMultiplyWithoutEnd(t *testing.T) {
	t.Parallel()
	content := files{"GEMINI.md": "@./0.md", "CLAUDE.md": "@0.md"}
	for i := range 6 {
		content[fmt.Sprint(i, ".md")] = strings.Repeat(fmt.Sprintf("@./%d.md\n", i+1), 100)
	}
	repo := testrepo.New(t, content)
	for _, name := range []Name{Gemini, Copilot} {
		if _, err := Load(repo.Project(), name, "."); err == nil || !strings.Contains(err.Error(), "past the limit") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	expectOrder(t, load(t, repo, Claude, "."), "CLAUDE.md >0.md >>1.md >>>2.md >>>>3.md")
}

func TestLoadsReadsBuffers(t *testing.T) {
	t.Parallel()
	p := testrepo.New(t, files{"via.md": "@AGENTS.md"}).Project()
	for text, want := range map[string][2]bool{ // for Claude and for Gemini
		"@AGENTS.md":                   {true, true},
		"Read @./AGENTS.md first\r\n":  {true, true},
		"- @via.md":                    {true, true},
		source.BOM + "@AGENTS.md":      {true, false},
		"**@AGENTS.md**":               {true, false},
		"~~~\n@AGENTS.md\n~~~":         {false, true},
		"<!-- @AGENTS.md -->":          {false, true},
		"```\n@AGENTS.md\n```":         {false, false},
		"`@AGENTS.md`":                 {false, false},
		"Read @AGENTS.md, then begin.": {true, false},
		"(@AGENTS.md)":                 {false, false},
		"[rules](AGENTS.md)":           {false, false},
	} {
		view := p.WithBuffers(files{"entry.md": text, "AGENTS.md": "unsaved"})
		got := [2]bool{Loads(view, Claude, "entry.md", "AGENTS.md"), Loads(view, Gemini, "entry.md", "AGENTS.md")}
		if got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestClaudeReadsAgentsWhereNoClaudeFileSpeaks(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, files{
		"CLAUDE.md": "<!-- Soon. -->\n", "AGENTS.md": "Root. @x.mdc", "x.mdc": "Dropped.",
		".claude/rules/a.md": "---\npaths: *.go\n---\n@../../a/y.md", "a/y.md": "Y.", "a/.claude/rules/b.md": "B.",
	})
	loaded := load(t, repo, Claude, "a")
	expectOrder(t, loaded, ">a/y.md AGENTS.md a/.claude/rules/b.md")
	expectLeftOut(t, loaded, ".claude/rules/a.md", "loads later")
	expectLeftOut(t, loaded, "x.mdc", "extension")
}

func TestScopedRules(t *testing.T) {
	t.Parallel()
	for front, want := range map[string]bool{
		"paths: src/**": true, "paths: [a, '**']": true, "paths: **/*.ts": true, "paths:\n\t- a\nb: c: d": true,
		"paths: []": false, "paths: '**, **/**'": false, "paths: 5": false, "globs: a": false,
		"paths:\n  - *.ts": false,
	} {
		if isScoped(front) != want {
			t.Errorf("%q: want %v", front, want)
		}
	}
}

func TestOpenCode(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, files{
		"AGENTS.md": "@x.md", "x.md": "X.", "a/AGENTS.md": "A.", "a/CLAUDE.md": "Hidden.", "docs/y.md": "Y.",
		"opencode.json": `{"instructions": ["docs/*.md", "AGENTS.md", "../*", "~/mine.md"]}`,
	})
	loaded := load(t, repo, OpenCode, "a")
	expectLeftOut(t, loaded, "a/CLAUDE.md", "hidden by a/AGENTS.md")
	expectOrder(t, loaded, "a/AGENTS.md AGENTS.md docs/y.md opencode.json x.md")
}

func TestWhyAFileIsNotLoaded(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, files{
		"AGENTS.md": "Be brief.\n", ".claude/rules/brief.md": "Be brief.", "style.mdc": "Use tabs.\n",
		".claude/rules/huge.md": strings.Repeat("x", 4<<20+1), ".github/instructions/go.instructions.md": "x",
	})
	repo.Symlink(".claude/rules/style.md", "../../style.mdc")
	claude := load(t, repo, Claude, ".")
	expectOrder(t, claude, ".claude/rules/brief.md")
	expectLeftOut(t, claude, "AGENTS.md", "the same as a rule")
	expectLeftOut(t, claude, ".claude/rules/huge.md", "4 MiB")
	expectLeftOut(t, claude, ".claude/rules/style.md", "extension")
	expectLeftOut(t, load(t, repo, Copilot, "."), ".github/instructions/go.instructions.md", "applyTo")
}

func TestALongListOfLostSectionsDropsTheDeepest(t *testing.T) {
	t.Parallel()
	p := testrepo.New(t, files{"AGENTS.md": "# T\n\nText.\n\n## A\n\n### B\n\n#### C\n\n## D\n"}).Project()
	for limit, want := range map[int]string{4: "A B C D", 3: "A B D", 1: "A D"} {
		partly, wholly := File{Name: "AGENTS.md", Kept: len("# T\n\nTe")}.LostSections(p, limit)
		if got := strings.Join(wholly, " "); partly != "T" || got != want {
			t.Errorf("within %d: got %q and %q, want %q", limit, partly, got, want)
		}
	}
}
