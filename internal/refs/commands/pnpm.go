package commands

import (
	"github.com/agentpack/agentpack/internal/shell"
)

const pnpmCommands = "add install i update up upgrade remove rm uninstall un link ln unlink import rebuild rb prune " +
	"fetch install-test it dedupe patch patch-commit patch-remove audit list ls ll la outdated why licenses dlx " +
	"create approve-builds ignored-builds publish pack recursive server store root bin setup init deploy doctor " +
	"config c get set env self-update cat-file cat-index find-hash cache help completion ci clean access adduser " +
	"bugs deprecate dist-tag docs edit home info login logout owner ping prefix profile pkg repo s se search " +
	"set-script show star stars team token unpublish unstar v version view whoami restart runtime peers sbom with " +
	"change lane stage " +
	"workspace workspaces" // how people name the feature

func resolvePnpm(f folder, program Word, args []Word) *fault {
	g := shell.Options{
		Valued:   "-C --dir --prefix -F --filter --filter-prod --reporter --workspace-concurrency",
		Switches: "-r --recursive -w --workspace-root -s --silent --parallel --stream --if-present --no-bail",
	}
	a, isRun := g.ParseLeading(args).After("run run-script", g)
	script, rest := a.Subcommand()
	if a.Has("--if-present") || !isRun && inList(pnpmCommands, script.Text) {
		return nil
	}
	return f.inside(a.Values("-C --dir --prefix"), func(f folder) *fault {
		if a.Has("-w --workspace-root") {
			f = f.workspaceRoot()
		}
		run := nodeRun{program: program, script: script, args: rest, filters: a.Values("-F --filter --filter-prod"),
			recursive: a.Has("-r --recursive"), orBinary: !isRun}
		switch {
		case script.Text == "start" && f.findUp("server.js") != "": // its default
			return nil
		case isRun:
		case script.Text == "exec" && !run.selects():
			return resolveNpx(f, program, rest)
		case script.Text == "exec":
			_, missing := f.selectPackages("", run)
			return missing
		case inList("t tst", script.Text):
			run.script.Text = "test"
		}
		return f.runScript(run)
	})
}
