package pack

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

func parse(t interface{ Fatal(...any) }, text string) *markdown.Document {
	doc, err := markdown.Parse(source.New("test.md", text))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestHeadingsAsPeopleWriteThem(t *testing.T) {
	for _, heading := range []string{
		"# commands", "### COMMANDS ###", "## 4. Commands", "## 4.2 🔧 **Commands** (from the root)", "## IV. Commands",
		"## 四、常用命令",
		"## 4️⃣ 常用命令（必读）", "## Commands / 常用命令", "## 常用命令 Commands", "## Ｃｏｍｍａｎｄｓ：",
		"## Development Commands", "Commands\n---",
		"##\u00A0Commands", "##\u3000常用命令", "## Build and Test", "## 【常用命令】", "## Step 4: Commands",
		"## Commands — run these", "## [Commands](#commands)", "## `Commands`",
		"## :rocket: Commands", "## Commands {#run}",
	} {
		if _, ok := ReadAgents(parse(t, heading+"\n\ntext\n")).Find(Commands); !ok {
			t.Errorf("%q is not read as Commands", heading)
		}
	}
	for _, heading := range []string{"## Slash commands we removed", "```\n## Commands\n```", "<!--\n## Commands\n-->",
		"> ## Commands"} {
		if _, ok := ReadAgents(parse(t, heading+"\n\ntext\n")).Find(Commands); ok {
			t.Errorf("%q is read as Commands", heading)
		}
	}
}

func TestEmptySections(t *testing.T) {
	for body, empty := range map[string]bool{
		"": true, "<!-- fill in -->": true, "-\n-": true, "-\r\n\r\n1.\r": true, "---": true, "### Later": true,
		"### Workspace\n\nmain": true,
		"None":                  false, "- 无": false, "### Later\n\ntext": false, "<!-- a --> text": false,
		"```\nx\n```": false,
	} {
		missing := ReadCard(parse(t, "## Goal\n\n"+body+"\n")).Missing([]Section{Goal})
		if (len(missing) == 1) != empty {
			t.Errorf("%q: empty is %v", body, !empty)
		}
	}
}

func TestFieldForms(t *testing.T) {
	for _, body := range []string{
		"- Command: `make test`\n- Directory: `api`\n- Result: ok",
		"* **Command:** `make test` (slow)\n* **Directory**: api/\n* __Result__ : ok",
		"command：make test（慢）\ndirectory：api\nresult：ok",
		"- 命令：`$ make test`，目录：api，结果：ok",
		"- 命令：make test　目录：api 结果：ok",
		"**Command:** `make test` **Directory:** api — Result: ok",
		"- Command:\n  ```sh\n  make test # all\n  ```\n- Directory: `./api`\n- Result: ok",
		"Command:\n\n```console\n$ make \\\n    test\nPASS\n```\n\nDirectory: api\n\nResult: ok",
		"| Field | Value |\n|---|---|\n| Command | `make test` |\n| Directory | api |\n| Result | ok |",
		"| Command | Directory | Result |\n|---|---|---|\n| `make test` | api | ok |",
		"### Command\n\n    make test\n\n### Directory\n\napi\n\n### Result\n\nok",
		"1. ✅ Command (exact): make test\n2. Working directory: api\n3. Result:\n   ok",
	} {
		for _, text := range []string{body, strings.ReplaceAll(body, "\n", "\r\n")} {
			card := ReadCard(parse(t, "## Last passing test\n\n"+text+"\n"))
			command, _ := card.TestCommand()
			dir, _ := card.TestDirectory()
			result, _ := card.Field(Result)
			if command.Text != "make test" || dir != "api" || result.Raw() != "ok" {
				t.Errorf("%q: command %q, directory %q, result %q", text, command.Text, dir, result.Raw())
			}
		}
	}
}

func TestStampPlaces(t *testing.T) {
	for _, opening := range []string{
		"# State (updated 2026-06-13)", "---\nlast_updated: \"2026-06-13T21:10:30.787Z\"\n---\n# State",
		"# State\n\n**Last updated:** 2026-06-13 (Europe/Berlin, UTC+2)", "# State\n\n_Last update: 2026-06-13 — text_",
		"# 状态\n\n- 更新日期：2026-06-13", "> 最后更新：**2026-06-13 15:20 (+08:00)**",
		"## Goal\n\nx\n\n---\n\nLast updated 2026-06-13",
		"# State\n\n| Key | Value |\n|---|---|\n| Updated | 2026-06-13 |",
		"# Tides\n\n## Current state (updated 2026-06-13)", "# State\n\nOwner: Li · Last updated: 2026-06-13",
		"# Launch on 2031-01-01 09:00 Z\n\nLast updated: 2026-06-13",
	} {
		if stamp, _ := ReadCard(parse(t, opening+"\n\n## Blockers\n\n"+
			"- Updated: 2020-01-01 lockfile\n")).Stamp(); stamp.Date != "2026-06-13" {
			t.Errorf("%q: %+v", opening, stamp)
		}
	}
}

func TestNoTestYet(t *testing.T) {
	for body, want := range map[string]bool{
		"None yet.": true, "- 暂无": true, "No test has passed yet.": true, "- Command: none": true,
		"_None_ (no tests exist)":       true,
		"There is no passing test yet.": true, "目前还没有测试通过": true,
		"- Command: `go test`": false, "- Result: none failed": false, "Tested, works": false,
	} {
		if got := ReadCard(parse(t, "## Last passing test\n\n"+body+"\n")).NoTestYet(); got != want {
			t.Errorf("%q: %v", body, got)
		}
	}
}

func TestTestCommands(t *testing.T) {
	for text, want := range map[string]string{
		"## Commands\n- Install: `npm ci`\n- Test: `npm run spec`\n- Other: `npm test`": "npm run spec",
		"## 常用命令\n" +
			"- 单测：npm test（很快）": "npm test",
		"## Commands\n- Test: in `api/`, run `go test ./...`": "go test ./...",
		"## Commands\n```sh\ncd api\nmake build\nmake test-watch\nmake test  # all\n" +
			"```": "cd api && make test",
		"## Development commands\n- `uv sync --group test`\n\n## Testing\nRun `uv run pytest -q`.": "uv run pytest -q",
		"## Commands\n### Test\n```\n./check.sh\n```":                                              "./check.sh",
		"## Commands\n- Test: None yet\n- Run: `go run .`":                                         "",
		"## Testing\n- Tests: live beside the code\n- `make test`":                                 "make test",
	} {
		got := ""
		if commands := ReadAgents(parse(t, text+"\n")).TestCommands(); len(commands) > 0 {
			got = commands[0].Text
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestBlanks(t *testing.T) {
	for text, want := range map[string][]string{
		"- Test: <command>": {"<command>"}, "- Test: `<command>`": {"`<command>`"},
		"- 运行时：<如 Node 22>": {"<如 Node 22>"},
		"1. <first step>":   {"<first step>"}, "- 分支：<名称>，基线提交：＜提交＞": {"<名称>", "＜提交＞"},
		"```sh\n<test command>\n```": {"<test command>"},
		"- `<file>`: <what and why>": {"`<file>`", "<what and why>"}, "- **Doing:** <summary>.": {"<summary>"},
		"- Test: `go test <pkg>`": nil, "Use Result<T>": nil, "- Docs: <https://example.com>": nil, "<br>": nil,
		"- Mail: <a@example.com>":                        nil,
		"<details>\n<summary>More</summary>\n</details>": nil, "<rules>\nBe brief.\n</rules>": nil,
		"<!-- <command> -->":               nil,
		"- `pkg/<name>/` holds one plugin": nil, "- Limit: <5 s, >1 s": nil, `- Doing: \<tag>`: nil,
		"- Use `<Button>`": nil, "- `<Button>`: the only button": nil,
		"- Commits: <type>(<scope>): <subject>": nil, "- Wrapper: `<Suspense>`": nil, "- Header: `<stdio.h>`": nil,
		"- Test: `<Command>`": {"`<Command>`"},
	} {
		doc := parse(t, text+"\n")
		var got []string
		for _, blank := range Blanks(doc, source.Range{End: len(doc.Text)}) {
			got = append(got, doc.Slice(blank))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzCard(f *testing.F) {
	f.Add("# State (updated 2027-01-02 14:30 Z, by x)\n## Last passing test\n- Command: `a`，目录：b\n- Time:\n" +
		"  ```\n  x\n  ```\n")
	f.Add("Never run `pytest`, not `测`. 不要跑测试：\n\n```\nnpm test # avoid\n```\n| Don't |\n|-|\n| `a` |\n")
	f.Add("## Commands\n| Test | Run |\n|-|-|\n| a | `<b>` |\n### Test\n    make test\n")
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := markdown.Parse(source.New("", text))
		if err != nil {
			return
		}
		card, agents := ReadCard(doc), ReadAgents(doc)
		for _, ban := range agents.Bans() {
			ban.Covers("uv run pytest", false)
		}
		command, _ := card.TestCommand()
		_, directory := card.TestDirectory()
		ranges := append(Blanks(doc, source.Range{End: len(text)}), command.Range, directory)
		for _, part := range slices.Concat(card.Parts, agents.Parts) {
			card.Text(part)
			for _, value := range card.Fields(part) {
				ranges = append(ranges, value.Range, value.Label)
			}
		}
		for _, written := range agents.TestCommands() {
			ranges = append(ranges, written.Range)
		}
		for _, r := range ranges {
			if r.Start < 0 || r.Len() < 0 || r.End > len(text) {
				t.Fatalf("range %v is outside the text", r)
			}
		}
	})
}

func TestTheMostExactStampCounts(t *testing.T) {
	card := ReadCard(parse(t, "# S (updated 2027-01-01)\n\nLast updated: 2027-01-02 09:00 +08:00\n"))
	if stamp, _ := card.Stamp(); stamp.Date != "2027-01-02" || len(card.Stamps) != 2 {
		t.Errorf("got %s of %d", stamp.Date, len(card.Stamps))
	}
}

func TestTheLinesOfAFenceAreOneTestCommand(t *testing.T) {
	for lines, want := range map[string]string{
		"make db\nmake test":         "make db && make test",
		"cd api\nmake db\nmake test": "(cd api && make db) && (cd api && make test)",
	} {
		card := ReadCard(parse(t, "## Last passing test\n\nCommand:\n\n```sh\n"+lines+"\n```\n"))
		if got, _ := card.TestCommand(); got.Text != want {
			t.Errorf("%q gives %q", lines, got.Text)
		}
	}
}

func TestTheCurrentTaskIsTheGoal(t *testing.T) {
	for _, heading := range []string{"Current task", "当前任务"} {
		if got := ReadCard(parse(t, "# P\n\n## "+heading+"\n\nCSV\n")).Goal(); got != "CSV" {
			t.Errorf("%s: got %q", heading, got)
		}
	}
}

func TestATitleMayGoOnAfterAComma(t *testing.T) {
	card := ReadCard(parse(t, "## 6. Next steps, in order\n\n1. a\n\n## Done, but not tested\n\n- b\n"))
	if len(card.Parts) != 1 || card.Parts[0].Section != NextSteps || card.Text(card.Parts[0]) != "1. a" {
		t.Errorf("got %v", card.Parts)
	}
}

func TestAConflictMarkerIsNoBlank(t *testing.T) {
	if SaysNothing("<<<<<<< x-->") || !SaysNothing("<file>") {
		t.Error("a blank has one opening bracket")
	}
}

func TestALongTestCommandEndsAtTheNextLabel(t *testing.T) {
	const test = "pytest tests/unit tests/integration tests/contract --verbose"
	outline := ReadAgents(parse(t, "## Commands\n\nTest: "+test+"\ndeploy: ./deploy.sh\n"))
	if value, _ := outline.Fields(outline.Parts[0]).Get(TestCommand); value.Raw() != test {
		t.Errorf("got %q", value.Raw())
	}
}
