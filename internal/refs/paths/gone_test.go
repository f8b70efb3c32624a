package paths

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

// committed returns a repository whose one commit has AGENTS.md and the named files.
func committed(t *testing.T, text, names string) *testrepo.Repo {
	files := testrepo.Files{"AGENTS.md": unmarked(text)}
	for name := range strings.FieldsSeq(names) {
		files[name] = name + "\n"
	}
	repo := testrepo.New(t, files)
	repo.Commit("Start")
	return repo
}

func TestHistoryProvesAnyForm(t *testing.T) {
	t.Parallel()
	const gone = `app/http/proxy.go app/jobs/run.go app/conf/rates.json Makefile .nvmrc tool util.go app.toml src/a.go go.mod a.lock
		web/index.ts testdata/x/case.go gen/api.go keep/lost.go bin/serve x/old/serve x/old/z.go
		suite/unit/a.py suite/mesh/b.py Tidy.DotSettings Procfile.dev`
	const kept = "pkg/go.mod app/go.mod pkg/a.lock app/main.go pkg/util.go pkg/app.toml pkg/src/b.go pkg/web/index.ts keep/other.go"
	for name, text := range map[string]string{
		"names": "Requests pass («proxy.go», client.py), '«rates.json»', '«Makefile»' and '«.nvmrc»'.",
		"short": "'«http/proxy.go»' '«jobs/»' 'other/proxy.go' [a](«proxy.go») 'case.go' 'util.go/'",
		"words": "- **«app/jobs»**: work\n- **tool**: a dependency\n\n# App\n\n- **«jobs»**: work\n\nAll **http** code",
		"tree":  "~~~\napp/\n├── main.go  # calls «proxy.go»\n└── «jobs/»\n    └── run.go\n~~~",
		"code":  "'cat «app/conf/rates.json»' 'npm i proxy.go'\n\n~~~go\n// proxy.go\n~~~\n\n~~~sh\n«./tool» -v\n~~~",
		"prose": "Never use 'proxy.go'. We removed 'proxy.go'. Files such as 'proxy.go'. Read 'proxy.go' if present. " +
			"It writes 'rates.json' and '«conf/rates.json»'.",
		"namesakes": "'«util.go»' 'go.mod' '«a.lock»' '«web/index.ts»' 'index.ts' 'src/'" +
			"\n\n- 'pkg/'\n  - 'web/index.ts'",
		"a part that left": "# Tiers\n\n'unit/a.py' 'mesh/' b.py '«jobs/»'\n\n# Here\n\n'«unit/a.py»'",
		"top of a tree":    "~~~\njobs/\n└── pkg/\n~~~",
		"scripts":          "'«bin/serve» -p 80' 'git push old/serve'",
		"routes":           "Type '/web' or 'GET /web/', open '/jobs/', and read '«/app/jobs»' in '«/app/jobs/»'.",
		"foreign":          "Upstream has '«proxy.go»' too. 'pip install proxy.go' 'pnpm add proxy.go'",
		"places":           "[a](«app.toml»)\n\n~~~\nrepo/\n├── «app.toml»\n└── pkg/\n~~~",
		"doubts": "Never send the big requests of the web client through '«proxy.go»'. " +
			"Some are '«util.go»', 'rates.json', etc.",
		"marked":            "'«http/proxy.go»' in '«app/jobs»' or 'conf/'; client/http and jobs\n\n- 'jobs'\n- «http/»\n\nSee «jobs/».",
		"from the root":     "'«/app.toml»' [a](«/web») [b](«go.mod»)\n\n# Layout\n\n- '«/web»'",
		"in a named folder": "# Pkg\n\n'util.go' [a](«util.go»)\n\n~~~\n.\n└── «util.go»\n~~~\n\n- 'web/'",
		"no short form": "# Http\n\n[a](«proxy.go») [b](«http/») '../proxy.go' 'roxy.go' 'p/proxy.go'\n\n" +
			"- **jobs are slow**\n- x **jobs**",
		"the root's own":        "See the root '«go.mod»'.\n\n- '«go.mod»' (root)",
		"any extension":         "From «Tidy.DotSettings» and «Procfile.dev»:\n\n~~~\ncat «.nvmrc»\n~~~",
		"as on Windows":         `'«app\http\proxy.go»' '«.\util.go» -v' 'app\jobs' '.\app\main.go'`,
		"added":                 "'git add «app/conf/rates.json»'",
		"a part by its folders": "'mesh/' 'pkg/' 'pkg/src/' '«x/old/»'\n\n# B\n\n'«conf/rates.json»'",
		"a term":                strings.Repeat("Read 'rates.json' in '«proxy.go»'. See '«suite/»' 'app/' 'pkg/'.\n", 5),
		"bold in part":          "# App\n\n- **jobs are slow**\n- jobs** x",
		"an entry is no term":   strings.Repeat("- '«rates.json»'\n", 5),
		"a route is not nested": "In 'app/', go to '/http/proxy.go'.",
		"no term":               strings.Repeat("See '«rates.json»'.\n", 4),
		"nor is a path":         strings.Repeat("See '«conf/rates.json»'.\n", 5),
		"climbs out":            "'../../jobs/run.go' '../http/proxy.go'",
		"ignored since":         "'gen/api.go' 'keep/lost.go'",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := committed(t, text, gone+" "+kept)
			for file := range strings.FieldsSeq(gone) {
				repo.Remove(file)
			}
			repo.Write(testrepo.Files{".gitignore": "gen/\nkeep/\n"})
			if name != "ignored since" { // a tracked file is not ignored yet
				expectMarked(t, repo.Project(), "AGENTS.md", text)
			}
			repo.Git("add", "--all")
			expectMarked(t, repo.Project(), "AGENTS.md", text)
			repo.Commit("Remove")
			expectMarked(t, repo.Project(), "AGENTS.md", text)
		})
	}
}

func TestHistoryFollowsTheText(t *testing.T) {
	t.Parallel()
	type step = func(*testrepo.Repo)
	write := func(name, text string) step {
		return func(r *testrepo.Repo) { r.Write(testrepo.Files{name: unmarked(text)}) }
	}
	git := func(args string) step { return func(r *testrepo.Repo) { r.Git(strings.Fields(args)...) } }
	commit := func(r *testrepo.Repo) { r.Commit("Step") }
	remove := git("rm -q lib/a.go")
	empty, undo := git("rm -qr lib"), git("revert --no-edit HEAD")
	const text, dead = "See a.go.", "See «a.go»."
	for name, test := range map[string]struct {
		steps      []step
		file, want string
	}{
		"reworded later":   {[]step{remove, commit}, "AGENTS.md", "# New\n\nIt all starts in «a.go»."},
		"reworded with it": {[]step{remove, write("AGENTS.md", "Forget a.go."), commit}, "AGENTS.md", "Forget a.go."},
		"now planned":      {[]step{remove, commit}, "AGENTS.md", "Create a.go."},
		"written after":    {[]step{write("AGENTS.md", "data.go a.gox"), commit, remove, commit}, "AGENTS.md", text},
		"made after the line": {
			[]step{write("AGENTS.md", "b.go"), commit, write("lib/b.go", ""), commit, git("rm -q lib/b.go"), commit},
			"AGENTS.md", "«b.go»",
		},
		"moved":          {[]step{git("mv lib/a.go a.go"), commit, git("mv a.go lib"), commit}, "AGENTS.md", text},
		"back again":     {[]step{remove, commit, undo}, "AGENTS.md", text},
		"renamed":        {[]step{remove, commit, git("mv AGENTS.md GEMINI.md"), commit}, "GEMINI.md", dead},
		"rename staged":  {[]step{remove, commit, git("mv AGENTS.md lib/GEMINI.md")}, "lib/GEMINI.md", dead},
		"taken over":     {[]step{remove, commit, write("AGENTS.md", "@CLAUDE.md")}, "CLAUDE.md", dead},
		"another folder": {[]step{remove, commit}, "lib/AGENTS.md", text},
		"merged": {
			[]step{git("switch -qc work"), remove, commit, git("switch -q -"), git("merge -q --no-ff --no-edit work")},
			"AGENTS.md", dead,
		},
		"written on a branch that had not": {
			[]step{write("AGENTS.md", "x"), commit, remove, commit, git("switch -qc work"), write("AGENTS.md", text),
				commit, git("switch -q -"), git("merge -q --no-ff --no-edit work")},
			"AGENTS.md", text,
		},
		"rebased over it": {
			[]step{write("lib/a.cfg", ""), commit, git("rm -q lib/a.cfg"), commit}, "AGENTS.md", "«lib/a.cfg» a.cfg",
		},
		"moved out of its entry": {
			[]step{write("AGENTS.md", "- 'lib/'\n  - 'a.go'"), write("x/b", ""), commit, git("mv lib/a.go x"), commit},
			"AGENTS.md", "- 'lib/'\n  - '«a.go»'",
		},
		"the root has one too": {
			[]step{write("a.go", ""), write("lib/AGENTS.md", text), commit, remove, commit}, "lib/AGENTS.md", dead,
		},
		"moved deeper": {
			[]step{write("lib/AGENTS.md", text), write("lib/x/y", ""), commit, git("mv lib/a.go lib/x"), commit},
			"lib/AGENTS.md", text,
		},
		"removed twice": {[]step{remove, commit, undo, remove, commit}, "AGENTS.md", dead},
		"a folder that dwindles": {
			[]step{write("AGENTS.md", "lib/"), commit, remove, commit, undo, remove, commit, empty},
			"AGENTS.md", "«lib/»",
		},
		"shorthand written later": {
			[]step{write("AGENTS.md", "lib/a.go"), write("src/x", ""), commit, git("mv lib src"), commit},
			"AGENTS.md", "Start at lib/a.go",
		},
		"run from here": {
			[]step{write("AGENTS.md", "./run.cfg"), write("run.cfg", ""), write("lib/run.cfg", ""),
				commit, git("rm -q run.cfg")},
			"AGENTS.md", "«./run.cfg»",
		},
		"ignored with its removal": {[]step{remove, write(".gitignore", "lib/"), commit}, "AGENTS.md", text},
		"ignored later": {
			[]step{write(".gitignore", "x"), commit, remove, commit, write(".gitignore", "lib/"), commit},
			"AGENTS.md", text,
		},
		"ignored since, not committed":     {[]step{remove, commit, write(".gitignore", "lib/")}, "AGENTS.md", text},
		"ignored all along, not committed": {[]step{write(".gitignore", "lib/"), commit, remove}, "AGENTS.md", dead},
		"ignored all along":                {[]step{write(".gitignore", "lib/"), commit, remove, commit}, "AGENTS.md", dead},
		"the last of the ignored":          {[]step{write(".gitignore", "lib/"), commit, empty, commit}, "AGENTS.md", text},
		"listed after, but not in full":    {[]step{write("AGENTS.md", "x"), commit, remove, commit}, "AGENTS.md", "- 'a.go'"},
		"a word listed after":              {[]step{write("AGENTS.md", "x"), commit, empty, commit}, "AGENTS.md", "- 'lib'"},
		"ignored, and the last of its kind": {
			[]step{git("mv lib/keep.go lib/keep.md"), write(".gitignore", "lib/"), commit, remove, commit}, "AGENTS.md", text,
		},
		"a package's own": {
			[]step{write("lib/AGENTS.md", "a.cfg"), write("lib/a.cfg", ""), write("x/a.cfg", ""), commit,
				git("rm -q lib/a.cfg")},
			"lib/AGENTS.md", "«a.cfg»",
		},
		"run from anywhere": {
			[]step{write("lib/AGENTS.md", "./a.cfg"), write("a.cfg", ""), write("x/a.cfg", ""), write("y/a.cfg", ""),
				commit, git("rm -q a.cfg")},
			"lib/AGENTS.md", "./a.cfg",
		},
		"a link from its own folder": {
			[]step{write("AGENTS.md", "In lib/, [a](a.go)"), commit, remove, commit}, "lib/AGENTS.md", "[a](«a.go»)",
		},
		"a folder that is there": {
			[]step{write("AGENTS.md", "x/ in lib/"), write("x/a", ""), write("lib/x/a", ""), commit, git("rm -qr x")},
			"AGENTS.md", "x/ in lib/",
		},
		"a variant is no twin": {
			[]step{write("AGENTS.md", "'Dockerfile'"), write("Dockerfile", ""), write("Dockerfile.dev", ""), commit,
				git("rm -q Dockerfile")},
			"AGENTS.md", "'«Dockerfile»'",
		},
		"the product's notes": {
			[]step{write("AGENTS.md", "tidy.md"), write("tidy.md", ""), commit, git("rm -q tidy.md")},
			"AGENTS.md", strings.Repeat("tidy.md\n", 5),
		},
		"a folder with files left": {
			[]step{write("AGENTS.md", "'sub/'"), write("x/sub/a", ""), write("lib/sub/a", ""), commit,
				git("rm -q x/sub/a"), commit},
			"AGENTS.md", "'sub/'",
		},
		"test data": {
			[]step{write("AGENTS.md", "b.go"), write("lib/testdata/b.go", ""), commit, git("rm -qr lib/testdata")},
			"AGENTS.md", "b.go",
		},
		"an entry reworded with it": {
			[]step{write("AGENTS.md", "- 'a.go' 'lib/'"), commit, empty, write("AGENTS.md", "- 'a.go', 'lib/': old"), commit},
			"AGENTS.md", "- '«a.go»', 'lib/': old",
		},
		"moved down": {
			[]step{write("AGENTS.md", "lib/a.go"), write("web/x", ""), commit, git("mv lib web"), commit},
			"AGENTS.md", "«lib/a.go»",
		},
		"moved into a folder that is named": {
			[]step{write("AGENTS.md", "lib/a.go"), write("web/x", ""), commit, git("mv lib web"), commit},
			"AGENTS.md", "lib/a.go\n\n# Apps\n\nThe site is in web/.",
		},
		"moved down, seen from a package": {
			[]step{write("x/AGENTS.md", "lib/a.go"), write("web/x", ""), commit, git("mv lib web"), commit},
			"x/AGENTS.md", "lib/a.go",
		},
		"ignored by its very name": {[]step{write(".gitignore", "lib/a.go"), commit, remove, commit}, "AGENTS.md", text},
		"a folder that is made where it is read from": {
			[]step{write("AGENTS.md", "'gen/' 'b.go'"), write(".gitignore", "/gen\n/*.go"), write("lib/gen/b.go", ""), commit,
				git("rm -qr lib/gen")},
			"AGENTS.md", "'gen/' '«b.go»'",
		},
		"a sample's script": {
			[]step{write("AGENTS.md", "'python run.py' 'run.py'"), write("examples/run.py", ""), commit, git("rm -qr examples")},
			"AGENTS.md", "'python run.py' '«run.py»'",
		},
		"beside a template": {
			[]step{write("tests/unit/AGENTS.md", "b.go a.go"), write("tests/unit/b.go", ""), commit,
				git("rm -q tests/unit/b.go lib/a.go")},
			"tests/unit/AGENTS.md", "«b.go» a.go",
		},
		"a package's path that the root has too": {
			[]step{write("x/AGENTS.md", "lib/a.go"), write("x/lib/a.go", ""), commit, git("rm -q x/lib/a.go")},
			"x/AGENTS.md", "«lib/a.go»",
		},
		"moved from the root to a folder on the way": {
			[]step{write("src/ui/AGENTS.md", "lib/a.go"), commit, git("mv lib src"), commit},
			"src/ui/AGENTS.md", "lib/a.go",
		},
		"a workspace's lock file": {
			[]step{write("x/AGENTS.md", "bun.lock"), write("x/bun.lock", ""), commit, git("mv x/bun.lock .")},
			"x/AGENTS.md", "bun.lock",
		},
		"forbidden": {
			[]step{write("AGENTS.md", "## Forbidden\n- Logic in a.go\n- New code in lib/"), commit, empty},
			"AGENTS.md", "## Forbidden\n- Logic in «a.go»\n- New code in lib/",
		},
		"a folder of notes that was cleared out": {
			[]step{write("AGENTS.md", "In plans/. [a](./plans)\n- plans/"), write("plans/a.md", ""), commit, git("rm -qr plans")},
			"AGENTS.md", "In plans/. [a](«./plans»)\n- «plans/»",
		},
		"a folder of notes that moved": {
			[]step{write("AGENTS.md", "In plans/."), write("plans/a.md", ""), commit, git("mv plans notes"), commit},
			"AGENTS.md", "In «plans/».",
		},
		"listed after": {[]step{remove, commit}, "AGENTS.md", "- '«lib/a.go»': the start\n- 'x/a.go'"},
		"squashed":     {[]step{remove, git("commit -q --amend -m All")}, "AGENTS.md", text},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := committed(t, text, "lib/a.go lib/keep.go")
			for _, step := range test.steps {
				step(repo)
			}
			write(test.file, test.want)(repo)
			expectMarked(t, repo.Project(), test.file, test.want)
		})
	}
}

// spawnCounter returns a function that lists the git commands started since its last call.
func spawnCounter(t *testing.T, repo *testrepo.Repo) func() string {
	log := filepath.Join(t.TempDir(), "trace")
	repo.Env = append(repo.Env, "GIT_TRACE="+log)
	return func() string {
		trace, _ := os.ReadFile(log)
		_ = os.Remove(log)
		var commands []string
		for _, name := range strings.Fields("ls-files rev-parse diff-index log cat-file diff-tree") {
			for range strings.Count(string(trace), "built-in: git "+name) {
				commands = append(commands, name)
			}
		}
		return strings.Join(commands, " ")
	}
}

func TestHistoryIsReadOnce(t *testing.T) {
	t.Parallel()
	const text = "«a.go», «b.go» and other.go"
	repo := committed(t, text, "lib/a.go lib/b.go lib/c.go lib/keep.go")
	repo.Git("rm", "-q", "lib/a.go", "lib/c.go")
	repo.Commit("Remove")
	repo.Git("mv", "lib/b.go", "lib/b2.go")
	repo.Commit("Rename")
	repo.Git("pack-refs", "--all")
	spawns := spawnCounter(t, repo)
	run := func(p *project.Project, text, want string) {
		t.Helper()
		expectMarked(t, p, "AGENTS.md", text)
		if got := spawns(); got != want {
			t.Errorf("git ran %q, want %q", got, want)
		}
	}
	run(repo.Project(), text, "ls-files diff-index log cat-file diff-tree")
	run(repo.Project(), text, "ls-files")

	repo.Git("commit", "--allow-empty", "-m", "Later")
	spawns()
	p := repo.Project()
	run(p, text, "ls-files diff-index log")
	for _, key := range [][2]string{{" c.g"}, {" c.go", "cat-file"}, {" «lib/c.go»"}, {" and `lib/`"}} {
		run(p.WithBuffers(map[string]string{"AGENTS.md": unmarked(text + key[0])}), text+key[0], key[1])
	}
}

func TestWarmEqualsCold(t *testing.T) {
	t.Parallel()
	repo := committed(t, "", "keep")
	cache := repo.Path(".git/agentpack/cache")
	name := rapid.SampledFrom([]string{"x/a.go", "x/b.go", "y/a.go"})
	verdict := func(t *rapid.T) (found string) {
		for _, d := range check(t, repo.Project(), "AGENTS.md", repo.Read("AGENTS.md")) {
			if found += fmt.Sprintln(d.Path, d.Plain, d.Repair); d.Removal != nil {
				found += fmt.Sprintln(d.Removal.Path, d.Removal.Commit, d.Removal.Subject)
			}
		}
		return found
	}
	repo.Write(testrepo.Files{"AGENTS.md": "a.go `x/b.go` `y/`\n", "x/a.go": "a\n", "x/b.go": "b\n"})
	repo.Commit("Name them")
	start := strings.TrimSpace(repo.Git("rev-parse", "HEAD"))
	// The cache and the repository are kept from case to case, so each case is one more step.
	seeded.Check(t, func(t *rapid.T) {
		switch rapid.IntRange(0, 7).Draw(t, "step") {
		case 0, 1:
			repo.Write(testrepo.Files{name.Draw(t, "add"): "a\n"})
		case 2, 3:
			_ = os.Remove(repo.Path(name.Draw(t, "remove")))
		case 4:
			repo.Git("add", "--all")
		case 5, 6:
			repo.Git("add", "--all")
			repo.Git("commit", "--allow-empty", "-m", "Step")
		case 7:
			repo.Git("reset", "--hard", start)
		}
		warm := verdict(t)
		// A file in the folder's place also stands for a cache that cannot be written.
		if err := os.Rename(cache, cache+"-kept"); err != nil {
			t.Fatal(err)
		}
		repo.Write(testrepo.Files{".git/agentpack/cache": ""})
		cold := verdict(t)
		repo.Remove(".git/agentpack/cache")
		if err := os.Rename(cache+"-kept", cache); err != nil || warm != cold {
			t.Fatalf("warm:\n%scold:\n%s%v", warm, cold, err)
		}
	})
}

func TestClonesThatLackHistory(t *testing.T) {
	t.Parallel()
	const text = "a.go and b.go"
	repo := committed(t, text, "lib/a.go lib/b.go")
	for _, name := range []string{"lib/a.go", "lib/b.go"} {
		repo.Remove(name)
		repo.Append("AGENTS.md", "\n")
		repo.Commit("Remove")
	}
	repo.Git("config", "uploadpack.allowFilter", "true")
	for option, want := range map[string]string{
		"--depth=1": text, "--depth=2": "a.go and «b.go»", "--filter=blob:none": text, "--filter=tree:0": text,
	} {
		clone := repo.Clone(option)
		for range 2 { // cold, then warm
			expectMarked(t, clone.Project(), "AGENTS.md", want)
			doc, _ := document("AGENTS.md", text)
			if verdict, _ := Check(clone.Project(), []*Document{doc}); !verdict.Unproven {
				t.Errorf("%s: the verdict passes for a full one", option)
			}
		}
	}
}

func TestARepairIsSpeltLikeItsReference(t *testing.T) {
	t.Parallel()
	text := "`/web/a.go` `./x/b.go` [c](x/c.go) `x/d.go` `web/x/d2.go` [e](x/e.go) `x/f.go` `x/g.go`\n\n" +
		"~~~\n.\n└── x/h.go\n~~~"
	repo := committed(t, "", "web/a.go web/x/b.go web/x/c.go web/x/d.go web/x/e.go web/x/f.go web/x/g.go web/x/h.go f.go")
	repo.Write(testrepo.Files{"web/AGENTS.md": text})
	repo.Commit("Name them")
	for from, to := range map[string]string{
		"a.go": "web/a2.go", "x/b.go": "b2.go", "x/c.go": "c2.go", "x/d.go": "web/x/d2.go", "x/e.go": "lib/x/e.go",
		"x/h.go": "web/x/h2.go", "x/g.go": "web/y/g.go",
	} {
		repo.Write(testrepo.Files{to: repo.Read("web/" + from)})
		repo.Remove("web/" + from)
	}
	repo.Remove("web/x/f.go")
	repo.Write(testrepo.Files{"web/y/g.go": "written anew\n"})
	repo.Commit("Move")
	var got []string
	for _, d := range check(t, repo.Project(), "web/AGENTS.md", text) {
		got = append(got, fmt.Sprintf("%s>%t", d.Repair.Text, d.Repair.Sure))
	}
	want := "/web/a2.go>true ../b2.go>true ../c2.go>true x/d2.go>false ../lib/x/e.go>true >false y/g.go>false x/h2.go>false"
	if strings.Join(got, " ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, " "), want)
	}
}

func TestARepairFollowsTheFileAndNotItsName(t *testing.T) {
	t.Parallel()
	const text = "`src/a.go` `src/c.go` `src/Util.go` `/lib/e.go`"
	repo := committed(t, "", "src/a.go src/c.go src/Util.go src/lib/e.go src/x src/y other/x")
	repo.Write(testrepo.Files{"src/AGENTS.md": text})
	for _, step := range []string{
		"", "mv src/a.go src/b.go", "rm src/b.go", "mv src/x src/b.go", "mv src/b.go src/z.go",
		"mv src/c.go src/d.go", "rm src/d.go", "mv other/x src/d.go",
		"mv src/Util.go src/helper.go", "mv src/y src/util.go",
		"mv src/lib/e.go e2.go",
	} {
		repo.Git(strings.Fields(cmp.Or(step, "status"))...)
		repo.Commit("Step")
	}
	var got []string
	for _, d := range check(t, repo.Project(), "src/AGENTS.md", text) {
		got = append(got, d.Repair.Text)
	}
	if want := []string{"", "", "src/helper.go", "/e2.go"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAShortFormIsTracedToThePackageThatTheTextNames(t *testing.T) {
	t.Parallel()
	const text = "# A\n\n## Admin\n\nThe client is `src/api.ts`."
	repo := committed(t, text, "apps/admin/src/api.ts apps/admin/src/a apps/web/src/api.ts apps/web/src/a")
	for _, app := range []string{"admin", "web"} {
		repo.Remove("apps/" + app + "/src/api.ts")
		repo.Commit(app)
	}
	if dead := check(t, repo.Project(), "AGENTS.md", text); len(dead) != 1 || dead[0].Removal.Subject != "admin" {
		t.Errorf("got %v", dead)
	}
}

func TestARenameToAnotherKindOfFileIsLeftToAPerson(t *testing.T) {
	t.Parallel()
	const text = "`x/db.yml` `x/a.py` `x/b.js` `x/c.json`"
	repo := committed(t, text, "x/db.yml x/a.py x/b.js x/c.json")
	for _, step := range []string{"x/db.yml x/db.yml.example", "x/a.py x/a.py.bak", "x/b.js x/b.ts", "x/c.json x/d.json"} {
		repo.Git(strings.Fields("mv " + step)...)
	}
	repo.Commit("Rename")
	var got []bool
	for _, d := range check(t, repo.Project(), "AGENTS.md", text) {
		got = append(got, d.Repair.Sure)
	}
	if !slices.Equal(got, []bool{false, false, true, true}) {
		t.Errorf("got %v", got)
	}
}

func TestRepairs(t *testing.T) {
	t.Parallel()
	text := "`split/` `most/` `few/` `src/empty.go` `src/sp.go` `src/CLAUDE.md` [src/l.go](src/l.go) [it](src/l.go)" +
		"\n\n~~~\nsrc/\n├── near.go\n└── far.go\n~~~"
	repo := committed(t, text, `split/a split/b most/a most/b most/c few/a few/b src/sp.go src/l.go src/near.go
		src/far.go src/keep lib/CLAUDE.md`)
	repo.Write(testrepo.Files{"src/empty.go": ""})
	repo.Commit("Add")
	for from, to := range map[string]string{
		"split/a": "x/a", "split/b": "y/b", "most/a": "m/a", "most/b": "m/b", "most/c": "c2", "few/a": "f/a",
		"src/empty.go": "src/other.go", "src/sp.go": "src/s p.go", "src/l.go": "src/l2.go",
		"src/near.go": "src/near2.go", "src/far.go": "lib/far2.go",
	} {
		repo.Write(testrepo.Files{to: repo.Read(from)})
		repo.Remove(from)
	}
	repo.Remove("few/b")
	repo.Commit("Move")
	var got []string
	for _, d := range check(t, repo.Project(), "AGENTS.md", text) {
		got = append(got, fmt.Sprintf("%s>%s>%s>%t", d.Path, d.Repair.Path, d.Repair.Text, d.Repair.Sure))
	}
	want := strings.Split("split/>>>false,most/>m>m/>false,few/>>>false,src/empty.go>>>false,"+
		"src/sp.go>src/s p.go>>false,src/CLAUDE.md>>>false,src/l.go>src/l2.go>src/l2.go>false,"+
		"src/l.go>src/l2.go>src/l2.go>true,near.go>src/near2.go>near2.go>false,far.go>lib/far2.go>>false", ",")
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
