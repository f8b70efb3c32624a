package paths

import (
	"cmp"
	"fmt"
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
	files := testrepo.Files{".gitignore": "/docs/site/\r\n", "web/.gitignore": "src/bundle.js\n"}
	for name := range strings.FieldsSeq(`README.md docs/Guide.md docs/adr/001.md core/src/model/track.rs
		core/src/lib.rs
		store/db.go store/sql/q.go store/Bool.go store/list.go store/keys.go.example .tool/a.md
		web/src/app.ts web/src/util/time.ts web/app/[id]/page.tsx web/css/a.css build/make.go
		ci.yaml docs/page.mdx core/old/lib.rs`) {
		files[name] = ""
	}
	repo := testrepo.New(t, files)
	repo.Symlink("manual", "docs")
	repo.Git("add", "--all")
	repo.Git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",ext")
	repo.Write(testrepo.Files{"ext/.keep": ""})
	return repo
}

// document takes a section called Map for the pack's own map, and Layout for another.
func document(name, text string) (*Document, error) {
	parsed, err := markdown.Parse(source.New(name, text))
	if err != nil {
		return nil, err
	}
	doc := &Document{Document: parsed}
	for _, heading := range parsed.Headings {
		if heading.Text == "Map" {
			doc.Own = append(doc.Own, heading.Body)
		}
		if heading.Text == "Map" || heading.Text == "Layout" {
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
	verdict, err := Check(p, []*Document{doc})
	if err != nil {
		t.Fatal(err)
	}
	dead := verdict.Dead
	slices.SortFunc(dead, func(a, b Dead) int { return a.Range.Start - b.Range.Start })
	return dead
}

// expectMarked checks a text in which ' is a backtick and «» mark what is dead.
func expectMarked(t *testing.T, p *project.Project, file, marked string) {
	t.Helper()
	want := strings.ReplaceAll(marked, "'", "`")
	text := unmarked(marked)
	var marks []source.Edit
	for _, dead := range check(t, p, file, text) {
		marks = append(marks, source.Insert(dead.Range.Start, "«"), source.Insert(dead.Range.End, "»"))
	}
	if got := source.Apply(text, marks); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func unmarked(text string) string {
	return strings.NewReplacer("«", "", "»", "", "'", "`").Replace(text)
}

func TestShapeAlone(t *testing.T) {
	t.Parallel()
	p := sampleRepo(t).Project()
	for _, test := range []struct{ name, file, text string }{
		{"the parent exists", "", "'«store/gone.go»:12' '/docs/gone.md' '«build/gone.go»' 'store/old/' «store/a.go»\n\n- '«store/old/»'"},
		{"it does not", "", "'lib/gone.ts' 'store/api/conn.go' 'jobs/' 'gone.go'\n\n- 'lost.ts': helpers"},
		{"a passage about elsewhere", "", "# Site\n\n'site/a.md' 'theme/' 'docs/a.md' '«readme.md»'" +
			"\n\n# Here\n\n'site/a.md' '«docs/b.md»'\n\n# Also\n\n'site/a.md' 'theme/' 'util/time.ts' '«docs/c.md»'" +
			"\n\n# Map\n\n- «a/» «b/c/» «docs/d.md»"},
		{"but for a letter", "", "'«doc/adr/001.md»' 'doc/adr/002.md'"},
		{"data and state", "", "'store/state.json' '.tool/notes.md' '.tool/runs/'"},
		{"letter case", "", "'«docs/guide.md»' '«readme.md»' '«Store/»' 'Store/DB'. The Readme.md file."},
		{"letter case of a name alone", "store/AGENTS.md", "'«List.go»' '«bool.go»'"},
		{"both spellings", "", "It skips 'README.md' / 'readme.md'."},
		{"not paths", "", "'text/plain' 'store/sql.Open' 'store/a.go/b.go' '@store/b.ts' '~/store/b.go' 'store/new2'"},
		{"short forms", "web/AGENTS.md", "'src/lib.rs' 'src/model/track.rs' 'src/app.js' 'store/keys.go'"},
		{"ignored", "", "'docs/site/' 'web/src/bundle.js' '«store/bundle.js»'"},
		{"made or personal", "", "'web/dist/' 'docs/a.local.md' 'docs/AGENTS.override.md'"},
		{"stand-ins", "", "'store/foo.go' 'store/<name>.go' 'store/X/' 'store/*.go'\n\n- '«store/gone/»*.go'"},
		{"symlinks and submodules", "", "'manual/Guide.md' '«manual/gone.md»' 'ext/any.go' '../a/b.go' '.git/a.sh'"},
		{"to be written", "", "Write the handler in 'store/a.go'. See '«store/b.go»'."},
		{"a folder is not a file", "", "- '«store/db/»'"},
		{"sample links", "", "- ✓ See [it](a.md).\n- ✗ See[it](a.md).\n\n[b](«b.md»)"},
		{"excused once", "", "Create 'store/a.go'. Then fill 'store/a.go'. We deleted 'store/b.go'."},
		{"named folder", "", "## In 'web'\n\n'css/a.css'\n\n## In 'core/src'\n\n'store/../lib.rs'"},
		{"instruction files", "", "- '«api/CLAUDE.md»': the API\n- '.claude/CLAUDE.md'\n\nIt loads 'app/CLAUDE.md'."},
		{"links", "docs/AGENTS.md", "[a](Guide.md#x) [b](«gone.md»#x) [c](README.md) [d](/README.md) [f](#x) " +
			"[e](https://a.b/c.md) [g](../../issues) ['store/b.md'](«gone/b.md») ![i](«a%20b.png») [j](./Guide) " +
			"[k](/pricing/) [m](/home/me/a.md) [n](a.com/b) [Examples](«demo/»)\n\n[l]: «../lost.md»"},
		{"links and prose", "", "Never skip [it](«a.md»). Create [it](b.md). Links such as [it](c.md)."},
		{"nested", "web/AGENTS.md", "'src/app.ts' 'store/db.go' '«src/gone.ts»' '«../docs/gone.md»'"},
		{"template", "templates/go/AGENTS.md", "'store/gone.go'"},
		{"comments and code", "", "<!-- store/gone.go -->\n\n~~~\nstore/gone.go\n~~~\n\n'cat store/gone.go'"},
		{"generated", "", "<!-- BEGIN TRACKER -->\n'store/gone.go'\n<!-- END TRACKER -->"},
		{"map", "", "# Map\n\n- store/ data and/or «lib/a.json».\n- **«jobs/»**: work\n- '«cache»', '«foo/»'\n" +
			"- 'Redis' is used\n- '«sql/»'\n- 'web/'\n  - 'src/'\n\n| Path | Use |\n|-|-|\n| «api/» | I/O |"},
		{"another map", "", "# Layout\n\n- 'store/'\n- '«jobs/»'\n- 'notes.txt'\n- 'sql/'"},
		{"another project's map", "", "# Layout\n\n- 'jobs/'\n- 'api/'"},
		{"tree", "", "~~~\nstore/\n├── db.go\n├── gone.go\n├── «DB.go»\n└── jobs/\n~~~"},
		{"tree in the map", "", "# Map\n\n~~~\nmyrepo2/\n├── store/\n│   ├── «gone.go»  # old\n│   └── ...\n" +
			"├── later.md  # (planned)\n└── «jobs/»\n    └── a.go\n~~~"},
		{"in ASCII with icons", "", "# Map\n\n~~~sh\nweb/\n|-- 📁 src/\n|   '-- 📄 «gone.ts»\n|-- app/\n~~~"},
		{"indented", "", "# Map\n\n~~~\nstore/\n  sql/\n  «gone/»\n«jobs/»\n~~~"},
		{"several tops", "", "# Map\n\n~~~\n«jobs/»\n└── a.go\n«工具/»\n*.go\n~~~\n\n~~~\n«api/»\n~~~\n\n" +
			"~~~sh\njobs/\nweb/\n~~~"},
		{"what a map does not list", "", "# Map\n\n- 'Cache', 'a.b', '/api/v1/', '.env.example', 'a.go/b.go'\n" +
			"- has 'sql/' and a.txt\n- **cache**\n- '-a/b.go' 'a.com/b.go' 'www.a/b.go' 'a//b.go' '1/2/' '~a/b.go'"},
		{"a wrapped entry", "", "# Map\n\n- 'web/' holds parts, each with\n  'hooks/' and 'queries.ts'."},
		{"a wrapped paragraph", "", "# Map\n\nEach part has\n'hooks/' and 'queries.ts'.\n\nweb/ the site\n«jobs/» work"},
		{"a nested map names the root's files", "web/AGENTS.md", "# Map\n\n- 'store/db.go'\n- 'docs/'\n- 'docs/adr/'"},
		{"a series of entries", "", "# Map\n\n- 'web/', '«jobs/»' and '«api/»' hold 'cache/'"},
		{"excuses in other sentences", "", "Read 'store/a.go' if present. See 'store/b.go' upstream. " +
			"Both 'store/a.go' and 'store/b.go' help.\n\n# Map\n\n- '«store/a.go»'"},
		{"lists of other things", "", "- 'web/'\n- 'jobs/'\n- 'jobs/a.md'\n- 'GEMINI.md'\n- jobs/CLAUDE.md"},
		{"products and customs", "", "'guide.md' 'App.ts.map'"},
		{"odd links", "", "[a](//a/b.md) [b](~/b.md) [c](%zz.md) [d](«/a.md») [e](«/docs/a.md»). We moved [f](«f.md»)."},
		{"a template of this project", "templates/go/AGENTS.md", "'../../store/' '../../web/' '../../docs/' '«store/a.go»'"},
		{"a passage counts only paths", "", "Read '«docs/a.md»' for I/O, TCP/IP and/or CI/CD.\n\n# Guide\n\n'«docs/b.md»' 'x/'"},
		{"other spellings", "", "'«ci.yml»' '«doc/Guide.md»' 'adr.yml'. Branches start with doc/ or «Store/db.go»."},
		{"on another branch", "", "'«core/api/track.rs»' '«web/old/a.css»' 'web/old/track.rs' 'core/api/model/'"},
		{"pairs", "", "'store/db.H/.cpp' '«docs/a.md»'\n\n# Map\n\n- «lib/.keep/»"},
		{"a distant never", "", "Never run the slow tests of the whole project against 'store/a.go'."},
		{"words of a map", "", "# Map\n\n'«cache»' and more\n'«jobs»': 'work' 'is', 'done'\n\n- x\n- 'a b' is 'c'\n- **x\n- y**\n" +
			"- db.go\n- 'Web' '«src/app.ts»'\n\n| «lib/» | x «a/b.go» | «api/» |\n|-|-|-|\n\n- 'web'\n\n'«tmp2»'"},
		{"links to sites and nested files", "docs/AGENTS.md", "[a](page) [b](./page) [c](/store/db.go) [d](«/Guide.md») " +
			"[e](store/db.go) [f](«模块.md») ['store/gone.go'](Guide.md)"},
		{"an import from some file", "web/AGENTS.md", "'../src/app.ts'"},
		{"source folders left out", "", "'core/lib.rs' 'core/model/track.rs' '«core/old/track.rs»'\n\n# Map\n\n- '«core/lib.rs»'"},
		{"leads out", "", "'../store/Gone.go' '../DOCS/'"},
		{"trees apart", "", "# Map\n\n~~~\n«jobs/»\nweb/\n~~~\n\n~~~\nweb/\n├── 📁 src/\n├── app/\n├── *.go\n│\n└── a.com/\n~~~"},
		{"a tree under a real folder", "", "# Map\n\n~~~\nweb/\n└── «store/»\n~~~"},
		{"a tree with full paths", "", "~~~\n.\n└── store/gone.go\n~~~"},
		{"text next to Chinese", "", "见**«store/a.go»**和**store/**，«./store/Sql/»*.go或\t«store/b.go»|x"},
		{"from a package's root", "web/AGENTS.md", "'/src/app.ts' '/css/a.css' '../../DOCS/'\n\n# Layout\n\n- '«/src/gone.ts»'"},
		{"a map that fits", "", "# Layout\n\n- 'store/'\n- '«jobs/»'\n\n# Next\n\nSee 'web/'.\n\n- 'api/'"},
		{"what a tree does not list", "", "# Map\n\n~~~\nweb/\n├── src/\n│\n│   └── util/\n├── 📁 css/\n│   └── a.css\n" +
			"├── app/\n├── 📁 «lib/»\n└── a.go:12\n~~~\n\n~~~\n«jobs/»\nweb/\n~~~\n\n~~~\n.\n└── «jobs/»\n~~~"},
		{"no tree", "", "~~~\nstore/\n  DB.go\n~~~"},
		{"two namesakes", "", "'docs/x/lib.rs' 'core/x/lib.rs' 'web/x/y/pp.ts' 'store/a/b.go'"},
		{"a map's sentences", "", "# Map\n\n- 'web/'\n- '«jobs»' is 'sql/' and 'cache' and 'x/y'\n- **a b**\n\nIt has 'lib/*.go'."},
		{"folders named like hosts", "", "[a](«.dev/a.md») '«store/cafe\u0301.go»'"},
		{"a route or a volume", "", "Call '/store/v1/'.\n\n# Layout\n\n- '«/store/v2/»'"},
		{"ignored under its folder", "", "# Map\n\n- 'docs/'\n  - 'site/'\n  - '«old/»'"},
		{"a template's names", "templates/go/AGENTS.md", "'..' '../..' 'store/' 'web/' 'docs/' 'store/gone.go'"},
		{"an import's name", "", "# Map\n\n- 'time'\n- '«track2»'\n- 'web/'\n\n'«cache»'\n\n- x\n\nSee 'jobs/*.go'."},
		{"absolute from the root", "web/AGENTS.md", "# Layout\n\n- '«/store/gone.go»'"},
		{"two trees", "", "# Map\n\n~~~\nweb/\n«jobs/»\n~~~\n\n~~~\njobs/\n└── «a.go»\n~~~\n\n~~~\n.\n├── x.go:1\n└── web/\n~~~"},
		{"boxes", "", "# Map\n\n~~~\n┌────────────┐\n│ store/     │\n│  ├── web2/ │\n└────────────┘\n~~~"},
	} {
		t.Run(test.name, func(t *testing.T) {
			expectMarked(t, p, cmp.Or(test.file, "AGENTS.md"), test.text)
			expectMarked(t, p, cmp.Or(test.file, "AGENTS.md"), testrepo.AsWindows(test.text))
		})
	}
}

func TestShortFormAmongManyNamesakes(t *testing.T) {
	t.Parallel()
	files := testrepo.Files{}
	for i := range crowded + 1 {
		files[fmt.Sprintf("web/Part%d/ui/index.ts", i)] = ""
	}
	text := "`Part7/ui/index.ts` `web/part7/UI/index.ts`"
	dead := check(t, testrepo.New(t, files).Project(), "AGENTS.md", text)
	if len(dead) != 1 || dead[0].Repair != (Repair{WrongCase, "web/Part7/ui/index.ts", "web/Part7/ui/index.ts", true}) {
		t.Errorf("got %v", dead)
	}
}

func TestRepairOfLetterCaseRestoresThePath(t *testing.T) {
	t.Parallel()
	p := sampleRepo(t).Project()
	seeded.Check(t, func(t *rapid.T) {
		names := []string{"docs/Guide.md", "core/src/model/track.rs", "web/src/util/", "./store/db.go"}
		name := rapid.SampledFrom(names).Draw(t, "name")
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

func FuzzReferences(f *testing.F) {
	f.Add("# Map\n\n- a/ 说明 `b/c.go:1` [d](e%20f.md#g)\n\n```\nh/\n├── i.go\n```\n\n| j/ |\n|-|\n")
	f.Add("# Map\n\xff/a.go [a](#) [b](:) `*` `./*/x`")
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := document("AGENTS.md", text)
		if err != nil {
			t.Skip()
		}
		for _, ref := range doc.references() {
			if written := doc.Slice(ref.Range); ref.Path == "" || ref.Form != Link && strings.ReplaceAll(written, `\`, "/") != ref.Path {
				t.Errorf("%q is read as %q", written, ref.Path)
			}
		}
	})
}

func TestLetterCaseIsLeftToAPersonWhereAFileHasTheVeryName(t *testing.T) {
	t.Parallel()
	p := testrepo.New(t, testrepo.Files{"src/app/Routes.php": "", "src/routes.php": ""}).Project()
	dead := check(t, p, "AGENTS.md", "`src/app/routes.php` `src/App/Routes.php`")
	if len(dead) != 2 || dead[0].Repair.Sure || !dead[1].Repair.Sure {
		t.Errorf("got %v", dead)
	}
}

func TestNamesakeIsOfferedOnlyWhereLikely(t *testing.T) {
	t.Parallel()
	p := testrepo.New(t, testrepo.Files{
		"api/src/lib.rs": "", "api/src/net/conn.rs": "",
		"cli/src/state.rs": "", "cli/docs/notes.md": "",
	}).Project()
	for text, want := range map[string]string{
		"`api/src/conn.rs`": "api/src/net/conn.rs", "`api/src/state.rs`": "",
		"[a](api/src/notes.md)": "cli/docs/notes.md", "- `cli/net/`": "",
	} {
		if dead := check(t, p, "AGENTS.md", text); len(dead) != 1 || dead[0].Repair.Path != want {
			t.Errorf("%s: got %v, want %q", text, dead, want)
		}
	}
}
