package scaffold_test

import (
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

func TestRewrittenLog(t *testing.T) {
	const log = "# Log\n\n## D-1 Storage\n\nUse files.\n"
	rewrite := func(r *testrepo.Repo) {
		r.Replace(logMD, "files", "SQLite")
		r.Commit("Rewrite")
	}
	runAdoptions(t, map[string]adoption{
		"never rewritten": {files: files{logMD: log}, kept: []string{configTOML}},
		"before adoption": {files: files{logMD: log}, prepare: rewrite, holds: parts{configTOML: {"[decisions]\nsince = '"}}, says: "append-only from commit"},
		"seen from a branch": {
			files: files{logMD: log}, holds: parts{configTOML: {"since"}},
			prepare: func(r *testrepo.Repo) {
				rewrite(r)
				r.Git("switch", "--quiet", "--create", "adopt")
				r.Commit("Begin")
			},
		},
		"a table in the config": {
			files: files{logMD: log, configTOML: testrepo.AsWindows("[decisions] # why\npath = '" + logMD + "'\n[guard]\n")}, prepare: rewrite,
			holds: parts{configTOML: {"# why\r\nsince = '"}},
		},
		"a dotted key in the config": {
			files: files{logMD: log, configTOML: "decisions.path = '" + logMD + "'\n"}, prepare: rewrite, holds: parts{configTOML: {"decisions.since = '"}},
		},
		"an inline table in the config": {
			files: files{logMD: log, configTOML: "decisions = {path = '" + logMD + "'}\n"}, prepare: rewrite,
			kept: []string{configTOML}, says: "set decisions.since to", stillBad: []string{"decision-rewritten"},
		},
		"after adoption": {
			files: files{logMD: log}, kept: []string{configTOML}, stillBad: []string{"decision-rewritten"},
			prepare: func(r *testrepo.Repo) {
				adoption{}.init(t, r)
				r.Commit("Adopt")
				rewrite(r)
			},
		},
		"not committed": {
			files: files{logMD: log}, prepare: func(r *testrepo.Repo) { r.Replace(logMD, "files", "SQLite") },
			kept: []string{configTOML}, stillBad: []string{"decision-rewritten"},
		},
	})
}
