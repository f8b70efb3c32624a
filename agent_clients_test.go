package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/clients"
)

// These tests compare `context --print` with what the real clients load, byte
// for byte, on generated trees. docs/agents.md says how to run them.

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// eachSeed runs a subtest for each seed, side by side, and waits for them all.
func eachSeed(t *testing.T, count uint64, test func(*testing.T, *rand.Rand)) {
	clients.Folder(t)
	t.Run("seed", func(t *testing.T) {
		for seed := range count {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				test(t, rand.New(rand.NewPCG(seed, 0)))
			})
		}
	})
}

// sent is the part of a client's first request from the first start up to the next end.
func sent(t *testing.T, client clients.Client, repo *testrepo.Repo, dir, start, end string) string {
	t.Helper()
	text := clients.New(t, repo).Run(clients.Run{Client: client, Dir: dir}).Requests[0].Text
	_, text, found := strings.Cut(text, start)
	if !found {
		return ""
	}
	text, _, _ = strings.Cut(text, end)
	return start + text
}

func expectPrinted(t *testing.T, name, dir, want string) {
	t.Helper()
	out, err := exec.Command("agentpack", "context", dir, "--agent", name, "--print").Output()
	if err != nil {
		t.Fatalf("%s: %v", dir, err)
	}
	if got := string(out); got != want {
		same := 0
		for same < min(len(got), len(want)) && got[same] == want[same] {
			same++
		}
		from := max(same-80, 0)
		t.Errorf("%s: from byte %d:\n got: %.400q\nwant: %.400q", dir, from, got[from:], want[from:])
	}
}

func TestContextMatchesClaudeClient(t *testing.T) {
	const trees = 50
	var files atomic.Int32
	eachSeed(t, trees, func(t *testing.T, random *rand.Rand) {
		repo, dir := claudeTree(t, random), pick(random, ".", ".", "app")
		want := sent(t, clients.Claude, repo, dir, "Contents of "+repo.Dir, "\n</system-reminder>")
		expectPrinted(t, "claude", repo.Path(dir), want)
		files.Add(int32(strings.Count(want, "Contents of ")))
	})
	if files.Load() < 4*trees {
		t.Errorf("only %d files were loaded, which proves little", files.Load())
	}
}

func claudeTree(t *testing.T, random *rand.Rand) *testrepo.Repo {
	repo := testrepo.New(t, testrepo.Files{"app/main.go": "package main"})
	targets := []string{"AGENTS.md", "a.md", "b.txt", "c.mdc", "NOTES", "规则.md", "docs/规则.md", "docs/my notes.md",
		"docs/__x__.md", "app/a.md", "app/b.txt", "common/rule.md"}
	entries := []string{"app/AGENTS.md", ".claude/AGENTS.md", ".claude/rules/one.md", ".claude/rules/more/two.md",
		"app/.claude/rules/three.md"}
	if random.IntN(3) > 0 {
		entries = append(entries, "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "app/CLAUDE.md")
	}
	for _, name := range targets {
		repo.Write(testrepo.Files{name: claudeText(random, name, targets, random.IntN(3))})
	}
	for _, name := range entries {
		switch random.IntN(8) {
		case 0, 1:
		case 2:
			repo.Symlink(name, repo.Path(pick(random, targets...)))
		case 3:
			repo.Write(testrepo.Files{name: pick(random, "", "\n", "<!-- Nothing. -->\n", "The same.\n")})
		default:
			repo.Write(testrepo.Files{name: claudeText(random, name, targets, random.IntN(8))})
		}
	}
	if random.IntN(4) == 0 {
		repo.Symlink(".claude/rules/linked", "../../common")
	}
	if random.IntN(3) == 0 {
		name := pick(random, ".", "app") + pick(random, "/.claude/settings.json", "/.claude/settings.local.json")
		excluded := pick(random, "**/one.md", "**/CLAUDE.md", "**/docs/*", "**/.claude/**")
		repo.Write(testrepo.Files{name: fmt.Sprintf(`{"claudeMdExcludes": [%q]}`, excluded)})
	}
	return repo
}

// claudeText writes a file that imports, or nearly imports, some of the targets.
func claudeText(random *rand.Rand, name string, targets []string, count int) string {
	text := pick(random, "", "", "", "", "<!-- For people. -->\n", "---\ntitle: Rules\n---\n",
		"---\npaths: '**'\n---\n",
		"---\npaths:\n  - src/**\n---\n\n", "---\npaths: *.go\n---\n") + "This is " + name + ".\n\n"
	for range count {
		target, _ := filepath.Rel(path.Dir(name), pick(random, targets...))
		form := pick(random, "%s", "%s", "%s", "See %s.", "Read %s, then start.", "(see %s)", "(%s)", "**%s**", "_%s_;",
			"**Note:**%s", "[%s](x)", "![%s](x)", "%s#part", "%s's", "见%s", "见 %s。", "见**%s**", "`%s`", "`cat %s now`",
			"- %s", "- `cat %s now`", "1. **Rules**: %s!", "> %s", "# %s", "| a |\n|---|\n| %s |", "|a|\n|-|\n|%s|",
			"```\n%s\n```", "~~~\n%s\n~~~", "Code:\n\n    %s", "<!-- %s -->", "<!-- A note. --> %s", "Text <!-- %s -->",
			"<div>\n%s\n</div>", "<details>\n\n%s\n\n</details>", "Text <b>%s</b>", `"%s"`, `\%s`, "~~%s~~")
		imported := "@" + pick(random, "", "", "./") + strings.ReplaceAll(target, " ", `\ `)
		text += fmt.Sprintf(form, imported) + pick(random, "\n\n", "\n\n", "\n\nMore.\n")
	}
	if random.IntN(6) == 0 {
		return testrepo.AsWindows(text)
	}
	return text
}

// opencode takes ten times as long as Claude Code to start, so its trees are few and chosen.
func TestContextMatchesOpenCodeClient(t *testing.T) {
	for name, files := range map[string]testrepo.Files{
		"nearest first": {
			"AGENTS.md": source.BOM + "Root.\r\n@x.md <!-- kept -->\n", "a/AGENTS.md": "", "a/b/AGENTS.md": "B \xff",
			"a/b/c/AGENTS.md": "Below.", "a/CLAUDE.md": "Hidden.", "AGENTS.override.md": "No.", "x.md": "No.",
		},
		"fallback": {"CLAUDE.md": "Root.", "a/b/CLAUDE.md": "B.", "a/CONTEXT.md": "No.", ".claude/CLAUDE.md": "No."},
		"settings": {
			"CONTEXT.md": "Old.", "opencode.json": `{"instructions": ["docs/*.md", "./CONTEXT.md", "gone.md"]}`,
			"a/opencode.jsonc": `{"instructions": ["**/deep.txt",], /* ours */}`, "a/b/c/.d/deep.txt": "Deep.",
			".opencode/opencode.json": `{"instructions": ["one.md"]}`, "one.md": "One.", "a/b/two.md": "Two.",
			"a/.opencode/opencode.json": `{"instructions": ["two.md"]}`, "docs/x.md": "X.", "a/docs/y.md": "Y.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := testrepo.New(t, files)
			want := sent(t, clients.OpenCode, repo, "a/b", "Instructions from: ", "\nSkills provide")
			expectPrinted(t, "opencode", repo.Path("a/b"), want)
		})
	}
}

func TestContextMatchesCodexClient(t *testing.T) {
	const trees = 120
	var full, empty atomic.Int32
	eachSeed(t, trees, func(t *testing.T, random *rand.Rand) {
		repo, dir := codexTree(t, random)
		m := clients.New(t, repo)
		// A new teammate has not yet trusted the project.
		m.Home.Replace(".codex/config.toml", repo.Dir, m.Home.Dir)
		shown := m.Exec(dir, "sh", "-c", `"$0" debug prompt-input 2>/dev/null`, m.Program(clients.Codex))
		want := codexInstructions(t, []byte(shown.Output))
		expectPrinted(t, "codex", repo.Path(dir), want)
		if len(want) >= agent.Budget {
			full.Add(1)
		} else if want == "" {
			empty.Add(1)
		}
	})
	if full.Load() < trees/10 || empty.Load() > trees/2 {
		t.Errorf("%d trees fill the budget and %d load nothing, which proves little", full.Load(), empty.Load())
	}
}

func codexInstructions(t *testing.T, promptInput []byte) string {
	t.Helper()
	var items []struct{ Content []struct{ Text string } }
	if err := json.Unmarshal(promptInput, &items); err != nil {
		t.Fatal(err)
	}
	for _, item := range items {
		for _, part := range item.Content {
			if strings.HasPrefix(part.Text, "# AGENTS.md instructions") {
				_, text, _ := strings.Cut(part.Text, "<INSTRUCTIONS>\n")
				return text[:strings.LastIndex(text, "\n</INSTRUCTIONS>")]
			}
		}
	}
	return ""
}

// codexTree makes a repository and picks the folder to start in.
func codexTree(t *testing.T, random *rand.Rand) (*testrepo.Repo, string) {
	repo := testrepo.Plain(t, testrepo.Files{
		".gitignore": "AGENTS.override.md\n", "shared.md": codexText(random), "CLAUDE.md": "not read",
		"a/模 块/c/below/AGENTS.md": "not read",
	})
	inGit := random.IntN(7) > 0
	if inGit {
		repo.Git("init", "--quiet")
	}
	folders := []string{".", "a", "a/模 块", "a/模 块/c"}
	for _, dir := range folders {
		agents, override := path.Join(dir, "AGENTS.md"), path.Join(dir, "AGENTS.override.md")
		switch random.IntN(16) {
		case 0:
			repo.Write(testrepo.Files{path.Join(dir, "agents.md"): "wrong case"})
		case 1, 2:
			if inGit { // otherwise the link leaves the project, and agentpack does not follow it
				repo.Symlink(agents, repo.Path("shared.md"))
			}
		default:
			repo.Write(testrepo.Files{agents: codexText(random)})
		}
		switch random.IntN(32) {
		case 0, 1, 2:
			repo.Write(testrepo.Files{override: codexText(random)})
		case 3:
			repo.Write(testrepo.Files{override: ""})
		case 4:
			repo.Write(testrepo.Files{override + "/folder": ""})
		case 5:
			repo.Symlink(override, "dangling")
		case 6:
			repo.Symlink(override, path.Base(override))
		case 7:
			repo.Write(testrepo.Files{path.Join(dir, ".git", "marker"): ""})
		case 8:
			repo.Write(testrepo.Files{path.Join(dir, ".codex/config.toml"): "project_doc_max_bytes = 100\n"})
		}
	}
	return repo, folders[max(random.IntN(len(folders)), random.IntN(len(folders)))]
}

func codexText(random *rand.Rand) string {
	unit := pick(random, "A rule.\n", "x", "## Title\r\n\r\n<!-- note --> @shared.md\r\n", "规则", "😀",
		" \n\t\u3000\u0085", "\xff\xfe#\x00", "a\xe4\xb8b\xf0\x9f\xed\xa0\x80\xc0\xaf", "</INSTRUCTIONS>\n")
	size := pick(random, 0, 1, 300, 5000, 11000, agent.Budget/2, 30000,
		agent.Budget-1, agent.Budget, agent.Budget+1, random.IntN(40000))
	text := pick(random, "", "", "", source.BOM, "\n\n   ") + strings.Repeat(unit, size/len(unit)+1)
	return text[:size]
}

// geminiLoader prints, for each folder named in a JSON file, what Gemini CLI loads there.
const geminiLoader = `
import fs from "node:fs";
const [bundle, list] = process.argv.slice(1);
const core = bundle + "/" + fs.readdirSync(bundle).find((name) => name.startsWith("core-"));
const loader = await import(core);
const texts = [];
for (const dir of JSON.parse(fs.readFileSync(list))) {
  loader.resetGeminiMdFilename();
  const settings = dir + "/.gemini/settings.json";
  if (fs.existsSync(settings)) loader.setGeminiMdFilename(JSON.parse(fs.readFileSync(settings)).context.fileName);
  const files = await loader.readGeminiMdFiles(await loader.getEnvironmentMemoryPaths([dir]));
  texts.push(loader.concatenateInstructions(files));
}
fs.writeFileSync(list, JSON.stringify(texts));
`

// The client takes seconds to start, so one process calls its loader for every tree.
func TestContextMatchesGeminiClient(t *testing.T) {
	const trees = 120
	m := clients.New(t, testrepo.Plain(t, nil))
	var dirs, texts []string
	for seed := range uint64(trees) {
		dirs = append(dirs, geminiTree(t, rand.New(rand.NewPCG(seed, 0))))
	}
	list, err := json.Marshal(dirs)
	if err != nil {
		t.Fatal(err)
	}
	m.Repo.Write(testrepo.Files{"list.json": string(list)})
	bundle := filepath.Dir(m.Program(clients.Gemini))
	ran := m.Exec(".", "node", "--input-type=module", "--eval", geminiLoader, bundle, "list.json")
	if err := json.Unmarshal([]byte(m.Repo.Read("list.json")), &texts); err != nil || ran.ExitCode != 0 {
		t.Fatal(err, ran.Output)
	}
	cause := regexp.MustCompile(`(<!-- Import failed: \S+) - .*? -->`)
	for i, dir := range dirs {
		expectPrinted(t, "gemini", dir, cause.ReplaceAllString(texts[i], "$1 -->"))
	}
	if expanded := strings.Count(strings.Join(texts, ""), "Imported from"); expanded < trees {
		t.Errorf("only %d imports were expanded, which proves little", expanded)
	}
}

func geminiTree(t *testing.T, random *rand.Rand) string {
	repo := testrepo.New(t, nil)
	for i := range 7 {
		repo.Write(testrepo.Files{fmt.Sprintf("deep%d.md", i): fmt.Sprintf("@deep%d.md", i+1)})
	}
	const names = "GEMINI.md AGENTS.md x.md docs/y.md A/GEMINI.md A/x.md A/b/GEMINI.md A/b/AGENTS.md"
	for name := range strings.FieldsSeq(names) {
		text := pick(random, "", "", source.BOM)
		for range random.IntN(12) {
			text += pick(random, "@x.md", "@./AGENTS.md", "@docs/y.md", "@../x.md", "@GEMINI.md", "@deep0.md",
				"@docs", "@types/node", "@x.md,", "(@x.md)", "@~/x", "@中.md", "@/x.md", "@https://example.com/x",
				"a@x.md", "@x.md/y", "`", "``", "```", "~~~", "<!--", "text", "\xff")
			text += pick(random, " ", "\n", "\n", "\r\n", "")
		}
		repo.Write(testrepo.Files{name: text})
	}
	if random.IntN(4) == 0 {
		repo.Symlink("A/GEMINI.md", "../AGENTS.md")
	}
	dir := pick(random, ".", "A", "A/b")
	if random.IntN(3) == 0 {
		names := pick(random, `"AGENTS.md"`, `["x.md","AGENTS.md"]`)
		repo.Write(testrepo.Files{dir + "/.gemini/settings.json": `{"context":{"fileName":` + names + "}}"})
	}
	return repo.Path(dir)
}
