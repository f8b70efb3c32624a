package rules

import (
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

const notLoaded = "agents-not-loaded"

func TestAgentsLoaded(t *testing.T) {
	t.Parallel()
	for name, setUp := range map[string]func(*testrepo.Repo){
		"a relative import": func(r *testrepo.Repo) { r.Write(testrepo.Files{"CLAUDE.md": "@./AGENTS.md"}) },
		"from .claude": func(r *testrepo.Repo) {
			r.Write(testrepo.Files{"CLAUDE.md": "Notes.", ".claude/CLAUDE.md": "@../AGENTS.md"})
		},
		"through a file": func(r *testrepo.Repo) {
			r.Write(testrepo.Files{"CLAUDE.md": "@docs/a.md", "docs/a.md": "@../AGENTS.md"})
		},
		"a symlink": func(r *testrepo.Repo) { r.Symlink("CLAUDE.md", "AGENTS.md") },
		"a symlink back": func(r *testrepo.Repo) {
			r.Write(testrepo.Files{"CLAUDE.md": "Rules."})
			r.Symlink("AGENTS.md", "CLAUDE.md")
		},
		"no AGENTS.md": func(r *testrepo.Repo) {
			r.Remove("AGENTS.md")
			r.Write(testrepo.Files{"CLAUDE.md": "Rules."})
		},
		"nested files": func(r *testrepo.Repo) {
			r.Write(testrepo.Files{"CLAUDE.md": "@AGENTS.md @a/AGENTS.md", "a/AGENTS.md": "a", "b/AGENTS.md": "b", "b/CLAUDE.md": "@AGENTS.md", "AGENTS.override.md": "Not blank."})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := testrepo.New(t, testrepo.Files{testrepo.Decisions: "", "AGENTS.md": "Rules."})
			setUp(repo)
			expect(t, repo, notLoaded)
		})
	}
}

func TestMissingImportIsAdded(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, text, finding, fixed string }{
		{"CLAUDE.md", "See [rules](AGENTS.md).\n", "error agents-not-loaded «AGENTS.md» CLAUDE.md does not load AGENTS.md: a link", "@AGENTS.md\n\nSee [rules](AGENTS.md).\n"},
		{"CLAUDE.md", "```\n@AGENTS.md\n", "CLAUDE.md:2 error", "@AGENTS.md\n\n```\n@AGENTS.md\n"},
		{"CLAUDE.md", "", "CLAUDE.md:1 error", "@AGENTS.md\n"},
		{"CLAUDE.md", "AGENTS.md", "error", "@AGENTS.md\n\nAGENTS.md"},
		{"CLAUDE.md", "---\na: b\n---", "error", "---\na: b\n---\n@AGENTS.md\n"},
		{"CLAUDE.md", testrepo.AsWindows("Notes\n=====\n"), "error", testrepo.AsWindows("@AGENTS.md\n\nNotes\n=====\n")},
		{".claude/CLAUDE.md", "@AGENTS.md\n", "add @../AGENTS.md", "@../AGENTS.md\n"},
		{".claude/CLAUDE.md", "Notes.\n\n@./AGENTS.md\n", "CLAUDE.md:3 error", "Notes.\n\n@../AGENTS.md\n"},
	} {
		repo := testrepo.New(t, testrepo.Files{testrepo.Decisions: "", "AGENTS.md": "Rules.", c.file: c.text})
		fix, _ := expect(t, repo, notLoaded, c.finding)[0].SafeFix()
		if applyFix(repo, fix); repo.Read(c.file) != c.fixed {
			t.Errorf("%q became %q", c.text, repo.Read(c.file))
		}
		expect(t, repo, notLoaded)
	}
}

func TestMissingClaudeFilesAreCreated(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{testrepo.Decisions: "", "AGENTS.md": "Rules.", "a/AGENTS.md": "More."})
	for _, finding := range []string{"AGENTS.md:1 warning agents-not-loaded «Rules.» there is no CLAUDE.md", "a/AGENTS.md:1 warning agents-not-loaded «More.» Claude Code will not see"} {
		fix, _ := expect(t, repo, notLoaded, finding)[0].SafeFix()
		applyFix(repo, fix)
	}
	expect(t, repo, notLoaded)
	repo.Commit("Start")
	repo.Remove("a/CLAUDE.md")
	expect(t, repo, notLoaded, "add a/CLAUDE.md")
}

// In each of these, adding a line would do harm or no good.
func TestNotLoadedWithoutAFix(t *testing.T) {
	t.Parallel()
	for finding, setUp := range map[string]func(*testrepo.Repo){
		"error: checked out as a text file": func(r *testrepo.Repo) {
			r.Symlink("CLAUDE.md", "AGENTS.md")
			r.Commit("Start")
			r.Git("config", "core.symlinks", "false")
			r.Remove("CLAUDE.md")
			r.Git("checkout", "CLAUDE.md")
		},
		"error: leads to no file": func(r *testrepo.Repo) { r.Symlink("CLAUDE.md", "gone.md") },
		"error: text touches":     func(r *testrepo.Repo) { r.Write(testrepo.Files{"CLAUDE.md": "请先读 @AGENTS.md。"}) },
		"error: blank override": func(r *testrepo.Repo) {
			r.Write(testrepo.Files{"CLAUDE.md": "@AGENTS.md", "AGENTS.override.md": " \n"})
		},
		"warning: it is a copy":         func(r *testrepo.Repo) { r.Write(testrepo.Files{"CLAUDE.md": "Rules."}) },
		"warning: it out of .gitignore": func(r *testrepo.Repo) { r.Write(testrepo.Files{"CLAUDE.md": "@AGENTS.md", ".gitignore": "CLAUDE.md"}) },
	} {
		t.Run(finding, func(t *testing.T) {
			t.Parallel()
			repo := testrepo.New(t, testrepo.Files{testrepo.Decisions: "", "AGENTS.md": "Rules."})
			setUp(repo)
			severity, text, _ := strings.Cut(finding, ": ")
			if d := expect(t, repo, notLoaded, text)[0]; d.Severity.String() != severity || len(d.Fixes) > 0 {
				t.Errorf("got severity %s and %d fixes", d.Severity, len(d.Fixes))
			}
		})
	}
}

func TestOutsideAPackOnlyAFailedImportIsAFault(t *testing.T) {
	t.Parallel()
	explains := strings.Repeat("Be brief. ", 12) + "Each package has a file with `@AGENTS.md`.\n"
	for _, text := range []string{"Other rules.", "Rules.", "See [the rules](AGENTS.md).", explains} {
		expect(t, testrepo.New(t, testrepo.Files{"AGENTS.md": "Rules.", "a/AGENTS.md": "More.", "CLAUDE.md": text}), notLoaded)
	}
	expect(t, testrepo.New(t, testrepo.Files{"AGENTS.md": "Rules."}), notLoaded)
	for _, text := range []string{"`@AGENTS.md`", "AGENTS.md", explains + "\n(@AGENTS.md)"} {
		expect(t, testrepo.New(t, testrepo.Files{"AGENTS.md": "Rules.", "CLAUDE.md": text}), notLoaded, "does not load")
	}
}
