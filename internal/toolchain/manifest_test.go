package toolchain

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

// readers gives, for each hand-written parser, its file and how one name is defined there.
func readers() []reader {
	return []reader{
		{"Makefile", "%s: dep # note\n\techo a: b\n",
			func(p *project.Project) *Names { return Make(p, "Makefile", ".") }},
		{"justfile", "[private]\n%s arg='a:b':\n  echo a: b\n",
			func(p *project.Project) *Names { return &Just(p, "justfile").Names }},
		{"Rakefile", "task %s: :dep do\n  sh 'a'\nend\n",
			func(p *project.Project) *Names { return Rake(p, "Rakefile") }},
		{"noxfile.py", "@nox.session\ndef %s(s):\n    pass\n",
			func(p *project.Project) *Names { return Nox(p, "noxfile.py") }},
		{"tox.ini", "[testenv:%s]\ncommands = a\n",
			func(p *project.Project) *Names { return toxINI("tox.ini", Text(p, "tox.ini")) }},
	}
}

type reader struct {
	file, form string
	read       func(*project.Project) *Names
}

// readText needs a project of its own each time, since manifests are remembered.
func (r reader) readText(t rapid.TB, repo *testrepo.Repo, text string) *Names {
	p, err := project.Open(repo.Dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	return r.read(p.WithBuffers(map[string]string{r.file: text}))
}

func TestReadersFindExactlyWhatIsDefined(t *testing.T) {
	repo := testrepo.Plain(t, nil)
	for _, r := range readers() {
		seeded.Check(t, func(t *rapid.T) {
			defined := rapid.SliceOfNDistinct(rapid.StringMatching(`x[a-z0-9_]{1,8}`), 1, 6, rapid.ID).Draw(t, "names")
			text := ""
			for _, name := range defined {
				text += fmt.Sprintf(r.form, name)
			}
			if rapid.Bool().Draw(t, "windows") {
				text = testrepo.AsWindows(text)
			}
			if got := r.readText(t, repo, text); fmt.Sprint(got.List) != fmt.Sprint(defined) || !got.Lacks("other") {
				t.Fatalf("%s: %q gave %+v", r.file, text, got)
			}
		})
	}
}

func TestWhatCannotBeReadLacksNothing(t *testing.T) {
	repo := testrepo.Plain(t, nil)
	for _, r := range readers() {
		for _, text := range []string{"", " \n", "\xff\xfea\x00:\x00"} {
			if r.readText(t, repo, text).Lacks("any") {
				t.Errorf("%s holding %q is judged", r.file, text)
			}
		}
	}
}

func TestGrowthAndCyclesAreBounded(t *testing.T) {
	p := testrepo.Plain(t, testrepo.Files{
		"Makefile":     "include Makefile\nA = x\n" + strings.Repeat("A = $(A) $(A)\n", 100) + "a:\n",
		"justfile":     "import 'justfile'\nmod self 'justfile'\na:\n",
		"Taskfile.yml": "includes: {self: Taskfile.yml}\ntasks: {a: x}\n",
		"tox.ini":      "[tox]\nenvlist = " + strings.Repeat("{a,b}", 100) + "\n[testenv:a]\n",
	}).Project()
	all := []*Names{Make(p, "Makefile", "."), &Just(p, "justfile").Names, Task(p, "Taskfile.yml"), Tox(p, ".")}
	for _, names := range all {
		if !names.Has("a") {
			t.Errorf("%s gave %+v", names.File, names)
		}
	}
}

func FuzzReaders(f *testing.F) {
	for _, r := range readers() {
		f.Add(fmt.Sprintf(r.form, "a"))
	}
	f.Add("include $(A)/*.mk\nmod a\nalias b := c\nnamespace(:d) {\nenvlist = {e,f\n$(eval g:)\n")
	repo := testrepo.Plain(f, nil)
	f.Fuzz(func(t *testing.T, text string) {
		for _, r := range readers() {
			names := r.readText(t, repo, text)
			for _, name := range names.List {
				if name == "" || names.Lacks(name) {
					t.Errorf("%s lists %q", r.file, name)
				}
			}
		}
	})
}
