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

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func sampleRepo(t testing.TB) *testrepo.Repo {
	files := testrepo.Files{".gitignore": "/reports/\r\n\r\n*.db\r\n", "web/.gitignore": "src/bundle.js\n"}
	for name := range strings.FieldsSeq(`README.md docs/Guide.md docs/adr/001.md core/src/model/track.rs core/src/lib.rs store/db.go store/sql/q.go
		web/src/app.ts web/src/util/time.ts web/app/[id]/page.tsx web/config.json.example build/make.go`) {
		files[name] = ""
	}
	repo := testrepo.New(t, files)
	repo.Symlink("manual", "docs")
	repo.Git("add", "--all")
	repo.Git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",ext")
	repo.Write(testrepo.Files{"ext/.keep": ""})
	return repo
}

// document takes a section called Map for a directory map.
func document(name, text string) (*Document, error) {
	parsed, err := markdown.Parse(source.New(name, text))
	if err != nil {
		return nil, err
	}
	doc := &Document{Document: parsed}
	for _, heading := range parsed.Headings {
		if heading.Text == "Map" {
			doc.Maps = append(doc.Maps, heading.Body)
		}
	}
	return doc, nil
}

func check(t interface{ Fatal(...any) }, p *project.Project, name, text string) []Dead {
	doc, err := document(name, text)
	if err != nil {
		t.Fatal(err)
	}
	dead, err := Check(p, []*Document{doc})
	if err != nil {
		t.Fatal(err)
	}
	slices.SortFunc(dead, func(a, b Dead) int { return a.Range.Start - b.Range.Start })
	return dead
}

// In each case ' is a backtick, and «» mark what is dead.
func TestCheck(t *testing.T) {
	t.Parallel()
	p := sampleRepo(t).Project()
	for _, test := range []struct{ name, file, text string }{
		{"anchored", "", "'store/db.go' '«store/gone.go»:12' '«/docs/gone.md»' '«build/gone.go»'. See '«store/old/»' and '«store/cache2»'."},
		{"unanchored", "", "See '«lib/gone.ts»' and '«test/unit/a.go»::TestA'. The jobs live in '«jobs/»'. It mirrors 'their-rs/src/a.rs'."},
		{"letter case", "", "'«docs/guide.md»' '«readme.md»' '«Store/»' 'Store/DB'"},
		{"lone names", "", "See '«GONE.md»'. It calls 'other.go', then 'db.go'.\n\n- '«lost.ts»' - helpers\n- 'app.ts' - entry\n- '_gen.go' - endings"},
		{"in a place that cannot be seen", "", "- 'db.go' is real\n- Each 'plugins/<id>/' has:\n  - 'main.go'\n\n# B\n\nIn 'acme/build-tools', see 'jobs/a.go'."},
		{"not paths", "", "- 'Node.js' 'text/plain' 'origin/main' 'actions/checkout' 'errors.Is/As' 'example.com/a/b.go' '.test.ts' '/api/users/' '@a/b.ts' '~/a/b.go'"},
		{"short forms", "", "'model/track.rs' 'core/model/track.rs' 'util/time' 'web/src/app.js' 'store/sql.Open' 'myrepo/docs/Guide.md' 'web/config.json'"},
		{"ignored or made", "", "'reports/a.md' 'store/a.db' 'src/bundle.js' 'web/dist/a.js' 'web/.env.test' 'docs/a.local.md'. See '.tool/state.json'."},
		{"stand-ins", "", "'store/foo.go' 'store/<name>.go' 'store/*.go' 'path/to/a.go'. See '«store/gone/»*.go' 'web/app/[id]/page.tsx'"},
		{"links and submodules", "", "'manual/Guide.md' '«manual/gone.md»' 'ext/any.go' '../sibling/a.go' '.git/hooks/a.sh'"},
		{"excused", "", "Create 'store/a.go'. Then fill 'store/a.go'. We deleted 'store/b.go'. In '~/.tool/', see 'jobs/a.md'."},
		{"named folder", "", "## In 'web/src'\n\n'../app/' and '«util/gone.ts»'"},
		{"stray list", "", "- 'feat/' new\n- 'fix/' bugs\n- 'chore/' rest"},
		{"in passing", "", "Keep «store/gone.go» small. Put notes in 'docs/notes/', as 'jobs/a.go' does. It scans 'cmd/' with 'store/sql/open_all' and exports './cli.js', not ./a.md."},
		{"repeat", "", "- '«store/old/»' holds jobs\n\nKeep '«store/old/»' and '«store/old/a.go»' small, and 'store/other/' too."},
		{"series", "", "It has 'README.md' and '«tool.toml»'. Keep 'db.go', '«lost.go»' and 'q.go' small. Use 'README.md' or 'intro.txt'. It reads 'README.md' and 'CLAUDE.md'."},
		{"series of strangers", "", "It scans 'README.md', 'a.toml' and 'b.toml'. It saves nothing but 'Guide.md' and 'state.md'."},
		{"entries parted by slashes", "", "- 'app.ts' / '«lost.ts»' - the client"},
		{"lone tests", "", "Mind that '«lost_test.go»' and '«lost.spec.ts»' are slow, and 'test_other.py' and 'latest.go' too."},
		{"labelled names", "", "The buffer ('«buffer.go»') grows. Prefs ('prefs.json') persist in modules ('component.module.ts').\n\n- Config: '«jest.config.ts»'"},
		{"data among real files", "", "- 'db.go' a\n- 'q.go' b\n- 'app.ts' c\n- '«old.example»' d\n\n# B\n\n- 'db.go' a\n- 'run.example' b"},
		{"footing in prose", "", "We keep '«store/sql/auth/»', '«store/api/conn.go»' and '«model/gone.rs»' apart. Then 'core/src/run_all' starts."},
		{"illustrations", "", "- Each route has a file: 'routers/teams/list.ts'\n\nImages are in 'userData/images/'."},
		{"both spellings", "", "It skips 'README.md' / 'readme.md'."},
		{"contrast", "", "Instead of polling, we call '«store/gone.go»'. Instead of 'store/a.go', 'store/b.go' or the like, wait."},
		{"provisos in Chinese", "", "- 'store/a.go' 由 'a.y' 生成\n- 'store/old/' - 源码（如果有）"},
		{"boxes", "", "~~~\n┌─────────────┐\n│ store/      │\n│  ├── sql/   │\n│  ├── db.go  │\n│  └── web/   │\n└─────────────┘\n~~~"},
		{"sketch", "", "~~~\nstore/\n├── db.go\n└── sql/\n    ├── a.go\n    ├── b.go\n    ├── c.go\n    ├── d.go\n    └── e.go\n~~~"},
		{"drawing with leading slashes", "", "~~~\nweb\n├── /src\n├── /app\n└── «/jobs»\n    └── a.ts\n~~~"},
		{"links", "docs/AGENTS.md", "[a](Guide.md#x) [b](«gone.md»#x) [c](«README.md») [d](/README.md) [e](https://a.b/c.md) [f](#x) [g](../../issues) " +
			"['gone/b.md'](«gone/b.md») ![i](«a%20b.png») [j](Guide) [k](/pricing/) [Examples](«demo/»)\n\n[l]: «../lost.md»"},
		{"nested", "web/AGENTS.md", "'src/app.ts' 'store/db.go' '../docs/Guide.md' '«src/gone.ts»' '«../docs/gone.md»'"},
		{"template", "templates/go/AGENTS.md", "'store/gone.go'"},
		{"a scaffold's own folder", "cli/_template/AGENTS.md", "'store/gone.go'"},
		{"a tool's output", "", "The build creates ignored pages in 'store/sql/pages/'. Create a query in '«store/sql/reads/»'."},
		{"comments and code", "", "<!-- 'store/gone.go' -->\n\n~~~\nstore/gone.go\n~~~"},
		{"map", "", "# Map\n\n- store/ data and/or «store/gone.go».\n- **«jobs/»**: work\n\n| Path | Use |\n|-|-|\n| «api/» | I/O |"},
		{"drawing", "", "~~~\nmyrepo2/\n├── store/\n│   ├── db.go\n│   ├── «gone.go»  # old\n│   ├── q.go\n│   └── ...\n├── docs/\n├── web/\n├── README.md\n" +
			"├── reports/\n├── later.md  # (planned)\n└── «jobs/»\n    └── a.go\n~~~"},
		{"drawing in ASCII with icons", "", "~~~\nweb/\n|-- 📁 src/\n|   |-- app.ts\n|   '-- 📄 «gone.ts»\n'-- app/\n~~~"},
		{"drawing with full paths", "", "~~~\nstore\n├── store/sql/\n└── «store/gone/»\n\nweb\n└── web/src/\n~~~"},
		{"indented map", "", "# Map\n\n~~~\nstore/\n  sql/\n  «gone/»\n«jobs/»\n~~~"},
		{"another tree", "", "~~~\nplugin/\n├── hooks/\n├── main.go\n└── README.md\n~~~"},
	} {
		t.Run(test.name, func(t *testing.T) {
			marked := strings.ReplaceAll(test.text, "'", "`")
			for _, want := range []string{marked, testrepo.AsWindows(marked)} {
				text := strings.NewReplacer("«", "", "»", "").Replace(want)
				var marks []source.Edit
				for _, dead := range check(t, p, cmp.Or(test.file, "AGENTS.md"), text) {
					marks = append(marks, source.Insert(dead.Range.Start, "«"), source.Insert(dead.Range.End, "»"))
				}
				if got := source.Apply(text, marks); got != want {
					t.Fatalf("got:\n%s\nwant:\n%s", got, want)
				}
			}
		})
	}
}

func TestShortFormAmongManyNamesakes(t *testing.T) {
	t.Parallel()
	files := testrepo.Files{}
	for i := range 2 * crowded {
		files[fmt.Sprintf("web/Part%d/ui/index.ts", i)] = ""
	}
	dead := check(t, testrepo.New(t, files).Project(), "AGENTS.md", "`Part7/ui/index.ts` `Part7/index.ts` `web/part7/UI/index.ts`")
	if len(dead) != 1 || dead[0].Repair != (Repair{WrongCase, "web/Part7/ui/index.ts", "web/Part7/ui/index.ts"}) {
		t.Errorf("got %v", dead)
	}
}

func TestRepairOfLetterCaseRestoresThePath(t *testing.T) {
	t.Parallel()
	p := sampleRepo(t).Project()
	seeded.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"docs/Guide.md", "core/src/model/track.rs", "web/src/util/", "./store/db.go"}).Draw(t, "name")
		form := rapid.SampledFrom([]string{"Read `%s`.", "Read [it](%s#top).", "# Map\n\n- %s 说明"}).Draw(t, "form")
		at := rapid.IntRange(0, len(name)-len(".md")-1).Draw(t, "at")
		text := fmt.Sprintf(form, name[:at]+strings.ToUpper(name[at:at+1])+name[at+1:])
		for _, dead := range check(t, p, "AGENTS.md", text) {
			text = source.Apply(text, []source.Edit{{Range: dead.Range, Text: dead.Repair.Text}})
		}
		if want := fmt.Sprintf(form, name); text != want {
			t.Fatalf("got %q, want %q", text, want)
		}
	})
}

func TestTypingAPathStartsGitOnce(t *testing.T) {
	t.Parallel()
	repo := sampleRepo(t)
	log := filepath.Join(t.TempDir(), "trace")
	repo.Env = append(repo.Env, "GIT_TRACE="+log)
	p := repo.Project()
	spawns := func(text string) int {
		before, _ := os.ReadFile(log)
		check(t, p, "AGENTS.md", text)
		after, _ := os.ReadFile(log)
		return strings.Count(string(after[len(before):]), "built-in: git")
	}
	got := []int{spawns("`store/db.go`"), spawns("`store/a.go` `store/b.go`"), spawns("`store/a.go` `store/c.go`"), spawns("`store/c.go` again")}
	// The listing; the ignore rules and two looks for renames; the ignore rules; nothing.
	if want := []int{1, 2, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("git ran %v times, want %v", got, want)
	}
}

func FuzzReferences(f *testing.F) {
	f.Add("# Map\n\n- a/ 说明 `b/c.go:1` [d](e%20f.md#g)\n\n```\nh/\n├── i.go\n```\n\n| j/ |\n|-|\n")
	f.Add("# Map\n\xff/a.go [a](#) [b](:) `*` `./*/x`")
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := document("AGENTS.md", text)
		if err != nil {
			t.Skip()
		}
		refs := doc.references()
		for i := range doc.Blocks {
			for _, top := range doc.drawing(&doc.Blocks[i]) {
				refs = append(refs, top.Reference)
			}
		}
		for _, ref := range refs {
			if written := doc.Slice(ref.Range); ref.Path == "" || ref.Form != Link && written != ref.Path {
				t.Errorf("%q is read as %q", written, ref.Path)
			}
		}
	})
}
