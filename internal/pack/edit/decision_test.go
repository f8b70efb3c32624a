package edit

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func draft(title, text string) Draft {
	return Draft{Title: title, Fields: map[pack.Field]string{pack.Choice: text, pack.Rejected: text, pack.Reason: text,
		pack.RevisitIf: text}}
}

func appendTo(repo *testrepo.Repo, d Draft) (string, error) {
	added, err := Appender{Project: repo.Project(), Now: testrepo.Now(), EmptyLog: "# Decisions\n"}.Append(d)
	return added.Name, err
}

// Whatever the text, the old bytes stay, and one whole entry is added that can be named.
func TestAppendKeepsBytesAndForgesNothing(t *testing.T) {
	repo := testrepo.Plain(t, nil)
	clean := testrepo.PackFiles(t, "zh")[testrepo.Decisions]
	pieces := []string{"\n## 2026-01-01 x\n", "\n- Supersedes: x\n", "```", "`a`", "<!--", "$1", "<b>", "25:00 ",
		"UTC ", "(", ": ", "，推翻：", "#", "\\", "*", "字", " ", "a"}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5),
		func(parts []string) string { return strings.Join(parts, "") }).
		Filter(func(s string) bool { return strings.TrimSpace(s) != "" })
	seeded.Check(t, func(t *rapid.T) {
		old := rapid.SampledFrom([]string{clean, testrepo.AsWindows(clean), strings.TrimSpace(clean),
			"| ID | What |\n|-|-|\n| D1 | x |"}).Draw(t, "log")
		repo.Write(testrepo.Files{testrepo.Decisions: old})
		name, err := appendTo(repo, draft(text.Draw(t, "title"), text.Draw(t, "value")))
		if err != nil {
			t.Fatal(err)
		}
		written := repo.Read(testrepo.Decisions)
		catalog, _ := pack.LoadDecisions(repo.Project())
		added := catalog.Entries[len(catalog.Entries)-1]
		if !strings.HasPrefix(written, old) || len(catalog.Entries) != 2 || len(added.Fields) != 4 ||
			len(added.Lacks()) > 0 ||
			added.Title == "" || added.Date.Date != "2027-01-02" || added.Date.HasTime ||
			len(catalog.Find(name, nil)) != 1 ||
			strings.Contains(old, "\r") && strings.Count(written, "\r\n") != strings.Count(written, "\n") {
			t.Fatalf("wrote %q, named %q", written[len(old):], name)
		}
	})
}

func TestAppendRefusesWithoutWriting(t *testing.T) {
	log := testrepo.PackFiles(t, "en")[testrepo.Decisions]
	for _, c := range []struct {
		log, value, supersedes, want string
	}{
		{log, "https://app:k3Qm9vTz@example.net", "", "credential"},
		{log, "a", "Store heights in meters", "names no entry; did you mean"},
		{log, "a", "Store heights in metres", "already superseded"},
		{log + "\n```\n", "a", "", ":18 opens a code fence"},
		{"\xff\xfe#\x00", "a", "", "not UTF-8"},
	} {
		repo := testrepo.Plain(t, testrepo.Files{testrepo.Decisions: c.log})
		d := draft("Title", c.value)
		if c.supersedes != "" {
			d.Supersedes = []string{c.supersedes}
		}
		if _, err := appendTo(repo, d); err == nil || !strings.Contains(err.Error(), c.want) ||
			repo.Read(testrepo.Decisions) != c.log {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}
