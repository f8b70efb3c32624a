package edit

import (
	"path"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func TestADRsKeepTheirFoldersNumbering(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, heading, wantFile, wantHeading string }{
		{"0009-old.md", "9. Old", "0010-use-go.md", "10. Use Go"},
		{"ADR-041_old.md", "ADR-041: Old", "ADR-042_use-go.md", "ADR-042: Use Go"},
		{"007.md", "ADR 007 — Old", "008-use-go.md", "ADR 008 — Use Go"},
		{"0003-old.md", "Use HTTP 2", "0004-use-go.md", "Use Go"},
		{"20260304-old.md", "Old", "20270102-use-go.md", "Use Go"},
		{"2027-01-02-use-go.md", "Use Go", "2027-01-02-use-go-2.md", "Use Go"},
		{"use-http2.md", "Old", "0001-use-go.md", "1. Use Go"},
	} {
		repo := testrepo.Plain(t, testrepo.Files{
			".agentpack.toml": "[decisions]\npath = 'adr'\n", "adr/" + c.file: "# " + c.heading + "\r\n\r\nText.\r\n",
		})
		d := draft("Use Go", "x")
		d.Supersedes = []string{c.file}
		added, err := Appender{Project: repo.Project(), Now: testrepo.Now()}.Append(d)
		if err != nil || added.File != "adr/"+c.wantFile ||
			!strings.HasPrefix(repo.Read(added.File), "# "+c.wantHeading+"\r\n") {
			t.Fatalf("after %s: %+v, %v", c.file, added, err)
		}
		catalog, _ := pack.LoadDecisions(repo.Project())
		if inForce := catalog.InForce(); len(inForce) != 1 || inForce[0].Doc.Path != added.File {
			t.Errorf("after %s: %q does not supersede it", c.file, repo.Read(added.File))
		}
	}
}

// Whatever the title, a file of its own is valid everywhere, and holds one whole entry that can be named.
func TestOwnFilesAreValidAndForgeNothing(t *testing.T) {
	pieces := []string{"../", "CON", ":", "?", `\`, "\n# x\n", "```", "<!--", "决策", strings.Repeat("长", 40), ".",
		" ", "25:00 ", "Template", "README"}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 4),
		func(parts []string) string { return strings.Join(parts, "") }).
		Filter(func(s string) bool { return strings.TrimSpace(s) != "" })
	valid := regexp.MustCompile(`^\d[\p{L}\d-]{1,80}\.md$`)
	repo := testrepo.Plain(t, nil)
	seeded.Check(t, func(t *rapid.T) {
		repo.Write(testrepo.Files{".agentpack.toml": rapid.SampledFrom([]string{"team = true\n",
			"[decisions]\npath = 'adr'\n"}).Draw(t, "config")})
		added, err := Appender{Project: repo.Project(), Now: testrepo.Now(), OnTeamBranch: true}.
			Append(draft(text.Draw(t, "title"), text.Draw(t, "value")))
		if err != nil {
			t.Fatal(err)
		}
		defer repo.Remove(added.File)
		catalog, _ := pack.LoadDecisions(repo.Project())
		name := path.Base(added.File)
		if !valid.MatchString(name) || len(name) > 81 || len(catalog.Entries) != 1 ||
			len(catalog.Entries[0].Lacks()) > 0 ||
			len(catalog.InForce()) != 1 || len(catalog.Find(added.Name, nil)) != 1 {
			t.Fatalf("%+v holds %q", added, repo.Read(added.File))
		}
	})
}

func TestNamesakesFromTwoBranchesAreNamedByFile(t *testing.T) {
	t.Parallel()
	repo := testrepo.Plain(t, testrepo.Files{".agentpack.toml": "team = true\n"})
	appender := Appender{Project: repo.Project(), Now: testrepo.Now(), OnTeamBranch: true} // it sees neither file
	first, _ := appender.Append(draft("Cache", "files"))
	if second, err := appender.Append(draft("Cache", "memory")); err != nil || first.Name != second.Name ||
		first.File == second.File {
		t.Fatalf("%+v, %+v, %v", first, second, err)
	}
	d := draft("No cache", "none")
	d.Supersedes = []string{first.Name}
	if _, err := appendTo(repo, d); err == nil || !strings.Contains(err.Error(), "name of its file") {
		t.Errorf("got %v", err)
	}
	d.Supersedes = []string{path.Base(first.File)}
	_, err := appendTo(repo, d)
	if catalog, _ := pack.LoadDecisions(repo.Project()); err != nil || len(catalog.InForce()) != 2 {
		t.Errorf("%v: %s", err, repo.Read(testrepo.Decisions))
	}
}

func TestARecordMayHaveTheTitleOfALog(t *testing.T) {
	t.Parallel()
	repo := testrepo.Plain(t, testrepo.Files{".agentpack.toml": "[decisions]\npath = 'adr'\n"})
	added, err := Appender{Project: repo.Project(), Now: testrepo.Now()}.Append(draft("Log", "files"))
	if err != nil || added.Name != "1. Log" {
		t.Errorf("added %+v: %v", added, err)
	}
}
