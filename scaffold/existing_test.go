package scaffold_test

import (
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/scaffold"
)

const (
	ownCard = "# Where we are\n\nLast updated: 2026-08-20\n\nThe importer is half done.\n"
	ownLog  = "# 1. Use files\n\n## Decision\n\nFiles.\n"
)

// An adopted card has its own layout until the first handoff.
var ownLayout = []string{"section-missing", "timestamp-invalid"}

func TestWhatIsKeptAlreadyIsAdopted(t *testing.T) {
	cases := map[string]adoption{
		"pages of the manual and a tool's templates": {
			files: goProject(files{"docs/state.md": "# State\n", ".claude/commands/handoff.md": "Do it.\n", "a/b/c/adr/1.md": ownLog,
				"skills/adr/SKILL.md": ownLog, "docs/adr/README.md": ownLog}),
			kept: []string{configTOML}, holds: parts{stateMD: {"# Current state"}},
		},
		"a progress file alone": {
			files: goProject(files{"docs/progress.md": ownCard}),
			holds: parts{configTOML: {"docs/progress.md"}}, stillBad: ownLayout,
		},
		"a diary beside the card": {
			files: goProject(files{"memory-bank/activeContext.md": ownCard, "memory-bank/progress.md": ownCard}),
			holds: parts{configTOML: {"activeContext.md"}}, stillBad: ownLayout,
		},
		"a page of the manual beside the log": {
			files:   goProject(files{"DECISIONS.md": ownLog, "docs/design-decisions.md": ownLog, "docs/04-state.md": "# State\n"}),
			exactly: files{configTOML: "[decisions]\npath = 'DECISIONS.md'\n"},
		},
		"folders in another letter case": {
			files: goProject(files{"Docs/Handoff/README.md": ownCard}), kept: []string{stateMD, logMD}, stillBad: ownLayout,
			holds: parts{configTOML: {"Docs/Handoff/README.md"}, "Docs/Handoff/DECISIONS.md": {"# Decisions"}},
		},
		"a flag chooses": {
			files: goProject(files{"STATE.md": ownCard, "HANDOFF.md": ownCard}), options: scaffold.Options{State: "./HANDOFF.md"},
			exactly: files{configTOML: "[state]\npath = 'HANDOFF.md'\n"}, stillBad: ownLayout,
		},
		"a flag with backslashes": {
			files: goProject(nil), options: scaffold.Options{State: `notes\NOW.md`},
			exactly: files{configTOML: "[state]\npath = 'notes/NOW.md'\n"},
		},
		"a long card is named, not imported": {
			files: goProject(files{"STATE.md": ownCard + strings.Repeat("Then more.\n", 2000)}), stillBad: ownLayout,
			holds: parts{agentsMD: {"`STATE.md`"}}, lacks: parts{agentsMD: {"@STATE.md"}},
		},
	}
	for name, text := range map[string]string{
		"docs/handoff.md": "# Handoff\n\nThe bot is done.\n\n```\nat 2026-08-20\n```\n\n## Next steps\n",
		"STATE.md":        "# Redux store\n\nLast updated: 2026-08-20\n",
		"STATUS.md":       "# Status codes\n" + strings.Repeat("\nA code.\n", 9) + "\nSince 2026-08-20.\n",
	} {
		cases["only the name of a card: "+name] = adoption{files: goProject(files{name: text}),
			kept: []string{name, configTOML}, holds: parts{stateMD: {"## Goal"}}, says: name + " does not read as"}
	}
	for name, text := range map[string]string{
		"docs/handoff.md": "# 인수인계\n\n작성일: 2026-08-20\n",
		"docs/STATE.md":   "## Done\n\nThe importer.\n\n- **Next:** the exporter\n",
		"STATUS.md":       "- [x] Importador\n- [ ] Exportador\n",
		"STATE.md":        "",
		"doc/STATE.md":    "# Project state\n\n## Backlog\n",
		"docs/HANDOFF.md": "Ask Li.\n",
	} {
		cases["a card by its text or its name: "+name] = adoption{files: goProject(files{name: text}),
			kept: []string{stateMD}, holds: parts{configTOML: {name}}, stillBad: ownLayout}
	}
	cases["a diary beside a namesake"] = adoption{
		files: goProject(files{"STATE.md": "# Slices\n", "PROGRESS.md": ownCard}),
		holds: parts{configTOML: {"PROGRESS.md"}}, stillBad: ownLayout,
	}
	for _, card := range []string{"HANDOVER.md", "doc/Project_Status.md", ".agent/state.md", "docs/status/CURRENT.md", "Notes/00_STATUS.md", "交接文档.md"} {
		cases[card] = adoption{files: goProject(files{card: ownCard}), kept: []string{stateMD, card}, says: card,
			holds: parts{configTOML: {card}, agentsMD: {card}}, stillBad: ownLayout}
	}
	for file, log := range map[string]string{
		"docs/decision-log.md":               "docs/decision-log.md",
		"team-docs/DECISIONS.md":             "team-docs/DECISIONS.md",
		"docs/07-technical-decisions.md":     "docs/07-technical-decisions.md",
		"架构决策记录.md":                          "架构决策记录.md",
		"docs/design/adr/ADR-007-files.md":   "docs/design/adr",
		"docs/adr/locking.md":                "docs/adr",
		"decisions/0001_files.mdx":           "decisions",
		"docs/decisions/accepted/a.md":       "docs/decisions",
		"architecture/decisions/01-files.md": "architecture/decisions",
	} {
		cases[log] = adoption{files: goProject(files{file: ownLog}), kept: []string{logMD, file}, says: log,
			holds: parts{configTOML: {"'" + log + "'"}, agentsMD: {log}}}
	}
	runAdoptions(t, cases)
}

func TestInitStopsWhereItWouldGuess(t *testing.T) {
	t.Parallel()
	for want, c := range map[string]adoption{
		"STATUS.md, docs/HANDOFF.md could be the pack's; name one, or a new file, with --state": {files: files{"STATUS.md": ownCard, "docs/HANDOFF.md": ownCard}},
		"DECISIONS.md, doc/adr could be":  {files: files{"DECISIONS.md": ownLog, "doc/adr/1-a.md": ownLog}},
		"--decisions needs a path inside": {options: scaffold.Options{Decisions: "../log.md"}},
		"read CLAUDE.md as":               {options: scaffold.Options{State: "CLAUDE.md"}},
		"read api/agents.md as":           {options: scaffold.Options{Decisions: "api/agents.md"}},
		"Markdown file, not notes/":       {options: scaffold.Options{State: "notes/"}},
		"Markdown file, not go.mod":       {files: goProject(nil), options: scaffold.Options{Decisions: "go.mod"}},
		"cannot both be now.md":           {options: scaffold.Options{State: "now.md", Decisions: "./NOW.md"}},
		"outside the repository":          {options: scaffold.Options{State: ".git/now.md"}},
		"only in letter case":             {files: files{"Now.md": ownCard}, options: scaffold.Options{State: "now.md"}},
		"set team to true":                {files: files{configTOML: "team = false\n"}, options: scaffold.Options{Team: true}},
		"handoff = false":                 {files: files{configTOML: "handoff = false\n"}, options: scaffold.Options{Team: true}},
	} {
		if _, err := scaffold.New(testrepo.New(t, c.files).Project(), c.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestThePackFitsTheRepository(t *testing.T) {
	cases := map[string]adoption{
		"Sphinx in a folder of its own": {files: goProject(files{"docs/source/conf.py": ""}), kept: []string{configTOML}},
		"a book": {
			files: files{"README.md": "", "一.md": "", "text/two.md": "", "a.png": "", "b.png": "", "book.toml": ""},
			holds: parts{configTOML: {"include = ['*.md']"}}, says: "count as work",
		},
		"a README alone": {files: files{"README.md": ""}, kept: []string{configTOML}},
		"a generated section": {
			files: goProject(files{agentsMD: "# R\n\n<!-- bd:start -->\n## Start here\n\nHi.\n\n## Commands\n\n- `bd ready`\n<!-- bd:end -->\n"}),
			holds: parts{agentsMD: {"## Start here\n\nHi.\n\n## Commands\n\n- `bd ready`\n<!-- bd:end -->\n", "- Test: `go test ./...`"}},
		},
	}
	for _, site := range []string{"docs/conf.py", "docs/.vitepress/config.ts", "website/docusaurus.config.js", "_config.yml"} {
		cases[site] = adoption{files: goProject(files{site: ""}), kept: []string{stateMD, logMD}, says: site,
			holds: parts{".handoff/STATE.md": {"# Current state"}, agentsMD: {"@.handoff/STATE.md", ".handoff/DECISIONS.md"}}}
	}
	runAdoptions(t, cases)
}

func TestTeam(t *testing.T) {
	team, named := scaffold.Options{Team: true}, parts{configTOML: {"team = true"}, agentsMD: {"`docs/handoff/tasks/`", "`docs/handoff/decisions/`"}}
	runAdoptions(t, map[string]adoption{
		"a new pack":  {files: goProject(nil), options: team, holds: named, lacks: parts{agentsMD: {"@docs"}}},
		"an old pack": {files: testrepo.PackFiles(t, "en"), options: team, holds: named},
		"in Chinese":  {files: testrepo.PackFiles(t, "zh"), options: scaffold.Options{Team: true, Language: pack.Chinese}, holds: named},
		"a config with tables": {
			files: goProject(files{configTOML: testrepo.AsWindows("[guard]\nmax_steps = 9\n")}), options: team,
			exactly: files{configTOML: testrepo.AsWindows("team = true\n[guard]\nmax_steps = 9\n")},
		},
		"recommended for pull requests": {
			files: goProject(nil), says: "init --team",
			prepare: func(r *testrepo.Repo) {
				r.Commit("Add a (#1)")
				r.Commit("Add b (#2)")
			},
		},
	})
}
