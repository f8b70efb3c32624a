package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/testrepo"
)

// These tests compare `context --print` with the agents' real loaders on
// generated trees. docs/agents.md says how to run them.

const comparedTrees = 120

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// offline runs a client with no network, an empty environment and a scratch home.
func offline(t *testing.T, dir, home string, args ...string) []byte {
	t.Helper()
	cmd := exec.Command("unshare", append([]string{"-n"}, args...)...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + home, "CODEX_HOME=" + home, "PATH=" + os.Getenv("PATH")}
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", args[0], err, stderr.String())
	}
	return out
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
		t.Errorf("%s: got %d bytes, want %d; from byte %d:\n got: %.200q\nwant: %.200q", dir, len(got), len(want), same, got[same:], want[same:])
	}
}

func TestContextMatchesCodex(t *testing.T) {
	codex := os.Getenv("AGENTPACK_TEST_CODEX")
	if codex == "" {
		t.Skip("set AGENTPACK_TEST_CODEX to the path of the codex binary")
	}
	var full, empty atomic.Int32
	t.Run("tree", func(t *testing.T) {
		for seed := range uint64(comparedTrees) {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel() // offline, Codex idles for seconds before it answers
				dir := codexTree(t, rand.New(rand.NewPCG(seed, 0)))
				home := testrepo.Plain(t, testrepo.Files{"config.toml": "check_for_update_on_startup = false\n[analytics]\nenabled = false\n[feedback]\nenabled = false\n"})
				want := codexInstructions(t, offline(t, dir, home.Dir, codex, "debug", "prompt-input"))
				expectPrinted(t, "codex", dir, want)
				if len(want) >= agent.Budget {
					full.Add(1)
				} else if want == "" {
					empty.Add(1)
				}
			})
		}
	})
	t.Logf("%d trees: %d fill the budget, %d load nothing", comparedTrees, full.Load(), empty.Load())
	if full.Load() < comparedTrees/10 || empty.Load() > comparedTrees/2 {
		t.Error("the trees are too alike to prove much")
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

// codexTree makes a repository and returns the folder to start in.
func codexTree(t *testing.T, random *rand.Rand) string {
	repo := testrepo.Plain(t, testrepo.Files{
		".gitignore": "AGENTS.override.md\n", "shared.md": codexText(random), "CLAUDE.md": "not read", "a/模 块/c/below/AGENTS.md": "not read",
	})
	inGit := random.IntN(7) > 0
	if inGit {
		repo.Git("init", "--quiet")
	}
	folders := agent.Folders("a/模 块/c")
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
	return repo.Path(folders[max(random.IntN(len(folders)), random.IntN(len(folders)))])
}

func codexText(random *rand.Rand) string {
	unit := pick(random, "A rule.\n", "x", "## Title\r\n\r\n<!-- note --> @shared.md\r\n", "规则", "😀", " \n\t\u3000\u0085",
		"\xff\xfe#\x00", "a\xe4\xb8b\xf0\x9f\xed\xa0\x80\xc0\xaf", "</INSTRUCTIONS>\n")
	size := pick(random, 0, 1, 300, 5000, 11000, agent.Budget/2, 30000, agent.Budget-1, agent.Budget, agent.Budget+1, random.IntN(40000))
	text := pick(random, "", "", "", source.BOM, "\n\n   ") + strings.Repeat(unit, size/len(unit)+1)
	return text[:size]
}

// geminiLoader prints, for each folder named in a JSON file, what Gemini CLI loads there.
const geminiLoader = `
import fs from "node:fs";
const [core, list] = process.argv.slice(1);
const loader = await import(core + "/dist/src/utils/memoryDiscovery.js");
const names = await import(core + "/dist/src/tools/memoryTool.js");
const texts = [];
for (const dir of JSON.parse(fs.readFileSync(list))) {
  names.resetGeminiMdFilename();
  const settings = dir + "/.gemini/settings.json";
  if (fs.existsSync(settings)) names.setGeminiMdFilename(JSON.parse(fs.readFileSync(settings)).context.fileName);
  texts.push(loader.concatenateInstructions(await loader.readGeminiMdFiles(await loader.getEnvironmentMemoryPaths([dir]))));
}
fs.writeFileSync(list, JSON.stringify(texts));
`

func TestContextMatchesGemini(t *testing.T) {
	core := os.Getenv("AGENTPACK_TEST_GEMINI")
	if core == "" {
		t.Skip("set AGENTPACK_TEST_GEMINI to the folder of the installed @google/gemini-cli-core package")
	}
	var dirs, texts []string
	for seed := range uint64(comparedTrees) {
		dirs = append(dirs, geminiTree(t, rand.New(rand.NewPCG(seed, 0))))
	}
	list, err := json.Marshal(dirs)
	if err != nil {
		t.Fatal(err)
	}
	home := testrepo.Plain(t, testrepo.Files{"list.json": string(list)})
	offline(t, home.Dir, home.Dir, "node", "--input-type=module", "--eval", geminiLoader, filepath.ToSlash(core), "list.json")
	if err := json.Unmarshal([]byte(home.Read("list.json")), &texts); err != nil {
		t.Fatal(err)
	}
	for i, dir := range dirs {
		expectPrinted(t, "gemini", dir, texts[i])
	}
	if expanded := strings.Count(strings.Join(texts, ""), "Imported from"); expanded < comparedTrees {
		t.Errorf("only %d imports were expanded, which proves little", expanded)
	}
}

func geminiTree(t *testing.T, random *rand.Rand) string {
	repo := testrepo.New(t, nil)
	for i := range 7 {
		repo.Write(testrepo.Files{fmt.Sprintf("deep%d.md", i): fmt.Sprintf("@deep%d.md", i+1)})
	}
	for _, name := range []string{"GEMINI.md", "AGENTS.md", "x.md", "docs/y.md", "A/GEMINI.md", "A/x.md", "A/b/GEMINI.md", "A/b/AGENTS.md"} {
		text := pick(random, "", "", source.BOM)
		for range random.IntN(12) {
			text += pick(random, "@x.md", "@./AGENTS.md", "@docs/y.md", "@../x.md", "@GEMINI.md", "@deep0.md", "@docs", "@types/node", "@x.md,", "(@x.md)",
				"@~/x", "@中.md", "@/x.md", "@https://example.com/x", "a@x.md", "@x.md/y", "`", "``", "```", "~~~", "<!--", "text", "\xff") + pick(random, " ", "\n", "\n", "\r\n", "")
		}
		repo.Write(testrepo.Files{name: text})
	}
	if random.IntN(4) == 0 {
		repo.Symlink("A/GEMINI.md", "../AGENTS.md")
	}
	dir := pick(random, ".", "A", "A/b")
	if random.IntN(3) == 0 {
		repo.Write(testrepo.Files{dir + "/.gemini/settings.json": `{"context":{"fileName":` + pick(random, `"AGENTS.md"`, `["x.md","AGENTS.md"]`) + "}}"})
	}
	return repo.Path(dir)
}
