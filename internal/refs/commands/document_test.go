package commands

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func monorepo() testrepo.Files {
	return testrepo.Files{
		"Makefile":                "check:\n",
		"package.json":            `{"name": "tide-table", "scripts": {"build": "x"}, "devDependencies": {"vitest": "*"}}`,
		"web/package.json":        `{"scripts": {"dev": "x", "unit": "vitest run"}}`,
		"apps/a/Makefile":         "serve:\n",
		"apps/a/lib/Makefile":     "spec bench:\n",
		"apps/b/Makefile":         "spec bench:\n",
		"examples/a/package.json": `{"scripts": {"ship:app": "x"}}`,
		"tests/test_a.py":         "",
	}
}

// In a case, ' stands for a backtick and " for itself.
func TestDocuments(t *testing.T) {
	t.Parallel()
	p := testrepo.Plain(t, monorepo()).Project()
	for _, c := range []struct{ name, file, text, want string }{
		{"a span", "", "Run 'make gone' first.", "«make gone»"},
		{"a wrapped span in a quote", "", "> Run 'make check\n> gone' first.", `no target "gone"`},
		{"a table cell with a pipe", "", "| a |\n|---|\n| 'make check \\| tail' |", ""},
		{"a bare value with a remark", "", "## 常用命令\n- 全量检查：make gone（提交前必跑）", "«make gone»"},
		{"a lone script among the commands", "", "## Commands\n- Test: './test.sh'", "«./test.sh»"},
		{"a lone script elsewhere is a path", "", "See './test.sh'.", ""},
		{"a prompt and its output", "", "'''console\n$ make gone\nmake other\n'''", "«make gone»"},
		{"continuation lines", "", "- Then:\n\n  '''sh\n  CI=1 make check \\\n    gone # why\n  '''",
			`no target "gone"`},
		{"after a line that is no shell", "", "'''sh\nThis (surely) prints\nmake gone\n'''", "«make gone»"},
		{"remarks", "",
			"'''\nmake check (slow)\nmake check - all of it\nmake check    Checks things\nmake check // fast\n'''", ""},
		{"blanks", "", "'''sh\nmake <a target> [more targets here]\nmake target\npytest <file>\n'''", ""},
		{"a quoted message", "", "It prints 'make check: ruff missing'.", ""},
		{"a sentence in a fence", "", "'''\nmake sure it builds\n'''", ""},
		{"the text of a script", "", "'''sh\n#!/bin/sh\nmake gone\n'''", ""},
		{"another language", "", "'''python\nmake gone\n'''", ""},
		{"invalid shell", "", "'''sh\nnpm run \"build\n'''", "not valid shell"},
		{"invalid shell after a label", "", "## Commands\n- Check: 'mytool (all'", "not valid shell"},
		{"a loop after a label", "",
			"## Commands\n- Test:\n  '''sh\n  for d in $DIRS; do\n    make check\n  done\n  '''", ""},

		{"negated", "", "There is no 'make gone'.", ""},
		{"forbidden", "", "## Forbidden\n- 'make gone'", ""},
		{"forbidden by a label", "", "**Forbidden:**\n\n'''sh\nmake gone\n'''", ""},
		{"forbidden by a Chinese label", "", "禁止：\n\n'''sh\nmake gone\n'''", ""},
		{"a template", "templates/app/AGENTS.md", "Run 'make gone'.", ""},
		{"made by an earlier line", "", "'''sh\ngit clone https://example.com/kit.git\ncd kit/src\nmake gone\n'''", ""},
		{"after a cd out of sight", "", "'''sh\ncd <project>\n'''\nThen 'make gone'.", ""},
		{"the entry point of a plugin's users", "", "'''sh\nphp artisan migrate\n'''", ""},
		{"one test file in a fence", "", "'''sh\npytest tests/test_orders.py\n'''", ""},
		{"a stand-in where the script is", "", "## Site (web)\n'''sh\npnpm unit path/to/a.test.ts\n'''", ""},
		{"a folder of tests", "", "Run 'pytest tests/orders'.", "mild «pytest"},
		{"a misspelt test file", "", "Run 'pytest tests/tset_a.py'.", "mild «pytest"},
		{"what a user's project has", "web/AGENTS.md", "Then 'npm run ship:app'.", ""},
		{"the same in the root's file", "", "Then 'npm run ship:app'.", "mild «npm run ship:app»"},
		{"a tool with nothing to read, in passing", "", "Users run 'cargo build'.", ""},
		{"a tool with nothing to read, as a command", "", "## Commands\n'''sh\ncargo build\n'''",
			"mild «cargo build» there is no Cargo.toml"},

		{"a cd holds", "", "'''sh\ncd web\nnpm run build\n'''", "web/package.json has no script"},
		{"alternatives after a cd", "", "'''sh\ncd web && npm run dev\nmake check\ncd apps/a && make serve\n'''", ""},
		{"a cd to one of many", "", "'''sh\ncd web # or any other\nnpm run start\n'''", ""},
		{"a dead cd is one fault", "", "'''sh\ncd dashboard && npm run gone\n'''", "mild «cd dashboard»"},
		{"the clone's own folder", "", "'''sh\ncd tide-table && make check\ncd tide-table/web\n'''", ""},
		{"a path through the clone's folder", "", "Then 'cd checkout/apps/a'.", ""},
		{"a folder that a clone makes", "", "'''sh\ngit clone $URL\ncd kit && make gone\n'''", ""},
		{"a path that leaves out its folder", "", "Run 'pytest test_a.py'.", ""},
		{"two commands in columns", "", "Run 'make check make check'.", ""},
		{"a folder named earlier in the section", "",
			"# T\n## Start\nThe web part is separate.\n\nIt is slow.\n\nUse 'npm run dev'.", ""},
		{"a slash that means or", "", "Run 'just lint/test'.", ""},
		{"some other program called task", "", "## Commands\n'''sh\ntask list\n'''", ""},
		{"a folder in the lead-in", "", "From 'web/':\n'''sh\nnpm run dev\n'''", ""},
		{"a folder in a heading", "", "# T\n## Web\n### Start\n'''sh\nnpm run dev\n'''", ""},
		{"no folder named", "", "'''sh\nnpm run dev\n'''", "mild «npm run dev»"},
		{"the root named", "", "From the repository root:\n'''sh\nnpm run dev\n'''",
			"mild «npm run dev» package.json has no script"},
		{"another folder's, among the commands", "", "## Commands\n'''sh\nnpm run dev\n'''", "mild «npm run dev»"},
		{"another folder's, as the pack's own", "", "## Commands\n- Run: 'npm run dev'", "«npm run dev»"},
		{"each package's, in a sentence", "", "After an upgrade, run 'make bench'.", ""},
		{"each package's own kind of name", "", "'''sh\nmake spec\n'''", ""},
		{"a usual name in a fence", "", "'''sh\nmake bench\n'''", "mild «make bench»"},
		{"a usual name among the commands", "", "## Commands\n- 'make bench'", "mild «make bench»"},
		{"a path in a living folder", "", "## Commands\n\nRun 'python tests/seed.py'.", "«python tests/seed.py»"},
		{"the same in a sentence elsewhere", "", "Run 'python tests/seed.py'.", "mild «python tests/seed.py»"},
		{"and in a fence", "", "~~~sh\npython tests/seed.py\n~~~", "mild «python tests/seed.py»"},
		{"a path of which no part is here", "", "## Commands\n\nRun 'python etl/seed.py'.", ""},
		{"a script as the program", "", "Run 'sudo ./seed.sh all'.", "mild «"},
		{"the reader's script", "", "Run 'python bot.py dev'.", ""},
		{"the pack's own script", "", "## Commands\n- Run: 'python bot.py'", "«python bot.py»"},
		{"another tool's block", "", "<!-- BEGIN KIT -->\nRun 'make gone'.\n<!-- END KIT -->", ""},
		{"no folder named, in a sentence", "", "Start it with 'npm run dev'.", "mild «npm run dev»"},
		{"recalled in a sentence", "", "Work in 'web/'.\n\n# Tips\n\nThen restart 'npm run dev'.", ""},
		{"recalled after a cd", "", "'cd web'\n\n# Tips\n\nThen restart 'npm run dev'.", ""},
		{"recalled for the root", "", "See 'web/'.\n\n# Tips\n\nAt the root, use 'npm run dev'.", "mild «npm run dev»"},
		{"listed, far from its folder", "", "See 'web/'.\n\n# Tips\n\n- 'npm run dev': serve", "mild «npm run dev»"},
		{"after words in another script", "", "אין 'make gone'.", ""},
		{"listed in another script", "", "- 검사: 'make gone' 실행", "«make gone»"},
		{"a dead cd in a sentence", "", "Run 'cd dashboard && npm run build'.", "mild «cd dashboard»"},
		{"another repository's", "", "The UI is in the tide-ui repo. Publish it with 'npm run ship'.", ""},
		{"this repository's", "", "In the tide-table repo, publish with 'npm run ship'.", "«npm run ship»"},
		{"a slip of the hand", "", "Run 'npm run biuld'.", `did you mean "build"?`},
		{"a similar name is no guess", "", "Run 'npm run build:web'.", "name one that exists"},
		{"a nested file means the root", "web/AGENTS.md", "Run 'make check' and 'npm run build'.", ""},
		{"a nested file means its parts", "apps/AGENTS.md", "'''sh\nmake serve\n'''", ""},
	} {
		text := strings.ReplaceAll(c.text, "'", "`") + "\n"
		for _, text := range []string{text, testrepo.AsWindows(text)} {
			found := broken(t, p, cmp.Or(c.file, "AGENTS.md"), text)
			got := strings.Join(found, "\n")
			isAsMild := strings.HasPrefix(got, "mild") == strings.HasPrefix(c.want, "mild")
			if len(found) != min(len(c.want), 1) || !strings.Contains(got, c.want) || !isAsMild {
				t.Errorf("%s (%q):\n got: %s\nwant: %s", c.name, text, got, c.want)
			}
		}
	}
}

func TestAComputedTargetMayBeAnyFileButNoUsualName(t *testing.T) {
	t.Parallel()
	p := testrepo.Plain(t, testrepo.Files{"Makefile": "$(shell ls cmd):\n\tgo build\n"}).Project()
	found := broken(t, p, "AGENTS.md", "Run `make tided` and `make lint`.\n")
	if len(found) != 1 || !strings.Contains(found[0], "lint") {
		t.Errorf("got %q", found)
	}
}

func TestOneDeadCdDoesNotHideTheNext(t *testing.T) {
	t.Parallel()
	p := testrepo.Plain(t, monorepo()).Project()
	const text = "```sh\ncd backend && make a\ncd web && npm run gone\n```\n"
	if found := broken(t, p, "AGENTS.md", text); len(found) != 2 {
		t.Errorf("got %q", found)
	}
}

func TestExactlyTheDeadLinesAreReported(t *testing.T) {
	t.Parallel()
	p := testrepo.Plain(t, monorepo()).Project()
	lines := []string{"make gone", "make check", "", "# it's a comment", "(cd web && npm run dev)",
		"echo <value> | cat", "Output (3 lines)", "  CI=1 make check  # 说明"}
	seeded.Check(t, func(rt *rapid.T) {
		fence := rapid.SliceOfN(rapid.SampledFrom(lines), 0, 15).Draw(rt, "fence")
		found := broken(t, p, "AGENTS.md", "```sh\n"+strings.Join(fence, "\n")+"\n```\n")
		dead := slices.DeleteFunc(slices.Clone(fence), func(line string) bool { return line != "make gone" })
		if !slices.EqualFunc(found, dead, func(problem, line string) bool {
			return strings.HasPrefix(problem, "«"+line+"»")
		}) {
			rt.Fatalf("%q gave %q", fence, found)
		}
	})
}

// FuzzCommands relies on Slice, which panics on a range outside the document.
func FuzzCommands(f *testing.F) {
	for _, seed := range []string{"make -C web a", "cd web && npm run 'x' | tail", "just a::b/c", "pytest a/b.py::c <x",
		"cargo t -Fa,b", "a=$(b `c`) {d}"} {
		f.Add(seed)
	}
	p := testrepo.Plain(f, monorepo()).Project()
	f.Fuzz(func(t *testing.T, text string) {
		if mask, masked := shell.MaskedStatus(text); masked && text[mask.Range.Start:mask.Range.End] == "" {
			t.Error("an empty mask")
		}
		if shell.IsRunnable(text) && !shell.IsMeantAsCommand(text) {
			t.Error("runnable, yet not a command")
		}
		broken(t, p, "AGENTS.md", "## Commands\n\n- Test: "+text+"\n- Check: `"+text+"`\n\n```sh\n"+text+"\n```\n")
	})
}
