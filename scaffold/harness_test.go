package scaffold_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/lint"
	"github.com/agentpack/agentpack/rules"
	"github.com/agentpack/agentpack/scaffold"
)

type files = testrepo.Files

// adoption is a repository, and what init must make of it beyond what it always promises.
type adoption struct {
	files   files
	links   map[string]string
	prepare func(*testrepo.Repo) // runs after the first commit
	dir     string
	options scaffold.Options

	exactly  files               // the whole text afterwards
	holds    map[string][]string // parts of the text afterwards
	lacks    map[string][]string
	kept     []string // paths that stay as they were, or absent
	says     string   // part of a note
	refuses  string   // part of a problem
	stillBad []string // the only rules that may still give an error
}

func goProject(more files) files {
	all := files{"go.mod": "module example.com/x\n\ngo 1.26\n", "store/a.go": "package store\n", "store/a_test.go": "package store\n"}
	maps.Copy(all, more)
	return all
}

func runAdoptions(t *testing.T, cases map[string]adoption) {
	t.Parallel()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.run(t)
		})
	}
}

func (c adoption) run(t *testing.T) {
	r := testrepo.New(t, c.files)
	for name, target := range c.links {
		r.Symlink(name, target)
	}
	r.Commit("Start")
	if c.prepare != nil {
		c.prepare(r)
	}
	before := snapshot(t, r)
	plan := c.init(t, r)
	after := snapshot(t, r)

	for name, old := range before {
		if !keepsLines(old, after[name]) {
			t.Errorf("%s lost a line or its link:\n%s", name, after[name])
		}
	}
	if again := c.init(t, r); len(again.Changes) > 0 {
		t.Errorf("a second run changed %s", again.Changes[0].Path)
	}
	c.checkLint(t, r)
	c.checkTexts(t, before, after)
	if notes := strings.Join(plan.Notes, "\n"); !strings.Contains(notes, c.says) {
		t.Errorf("notes %q do not say %q", notes, c.says)
	}
	if err := errors.Join(plan.Problems...); (err == nil) != (c.refuses == "") || err != nil && !strings.Contains(err.Error(), c.refuses) {
		t.Errorf("problems are %v, want %q", err, c.refuses)
	}
}

func (c adoption) checkTexts(t *testing.T, before, after files) {
	for name, want := range c.exactly {
		if after[name] != want {
			t.Errorf("%s is %q, want %q", name, after[name], want)
		}
	}
	for name, parts := range c.holds {
		for _, part := range parts {
			if !strings.Contains(after[name], part) {
				t.Errorf("%s lacks %q:\n%s", name, part, after[name])
			}
		}
	}
	for name, parts := range c.lacks {
		for _, part := range parts {
			if strings.Contains(after[name], part) {
				t.Errorf("%s holds %q:\n%s", name, part, after[name])
			}
		}
	}
	for _, name := range c.kept {
		if after[name] != before[name] {
			t.Errorf("%s was changed to:\n%s", name, after[name])
		}
	}
}

func (c adoption) open(t testing.TB, r *testrepo.Repo) *project.Project {
	p, err := project.OpenAt(r.Path(c.dir), r.Env)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func (c adoption) init(t testing.TB, r *testrepo.Repo) *scaffold.Plan {
	p := c.open(t, r)
	c.options.Now = r.Clock
	plan, err := scaffold.New(p, c.options)
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range plan.Changes {
		if err := change.Apply(p); err != nil {
			t.Fatal(err)
		}
	}
	return plan
}

func (c adoption) checkLint(t *testing.T, r *testrepo.Repo) {
	result, err := lint.Run(c.open(t, r), rules.All(), lint.Options{Now: testrepo.Now()})
	if err != nil {
		t.Fatal(err)
	}
	for _, finding := range result.Findings {
		if finding.Severity == lint.Error && !slices.Contains(c.stillBad, finding.Rule) {
			t.Errorf("%s: %s: %s", finding.File.Path, finding.Rule, finding.Message)
		}
	}
}

// snapshot has each file's text, and "-> target" for each symlink.
func snapshot(t *testing.T, r *testrepo.Repo) files {
	all := files{}
	err := fs.WalkDir(os.DirFS(r.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == ".git" {
			return fs.SkipDir
		}
		if target, linkErr := os.Readlink(r.Path(name)); linkErr == nil {
			all[name] = "-> " + target
		} else if err == nil && !entry.IsDir() {
			all[name] = r.Read(name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// keepsLines reports whether text has each old line, with its ending, in order.
// Only a last line that had no ending may gain one.
func keepsLines(old, text string) bool {
	old, hadBOM := strings.CutPrefix(old, "\uFEFF")
	text, hasBOM := strings.CutPrefix(text, "\uFEFF")
	rest := slices.Collect(strings.Lines(text))
	for line := range strings.Lines(old) {
		i := slices.IndexFunc(rest, func(other string) bool { return other == line || other == line+"\n" || other == line+"\r\n" })
		if i < 0 {
			return false
		}
		rest = rest[i+1:]
	}
	return hadBOM == hasBOM
}
