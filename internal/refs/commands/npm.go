package commands

import (
	"fmt"

	"github.com/agentpack/agentpack/internal/shell"
)

func resolveNpm(f folder, program Word, args []Word) *fault {
	a := shell.Options{
		Valued:   "--prefix -C -w --workspace --loglevel",
		Switches: "-s --silent -q --quiet -ws --ws --workspaces --if-present --include-workspace-root --ignore-scripts",
	}.Parse(args)
	verb, rest := a.Subcommand()
	if a.Has("--if-present -g --global") {
		return nil
	}
	return f.inside(a.Values("--prefix -C"), func(f folder) *fault {
		run := nodeRun{program: program, script: verb, args: append(rest, a.Passed...),
			filters: a.Values("-w --workspace"), recursive: a.Has("-ws --ws --workspaces")}
		switch verb.Text {
		case "run", "run-script":
			if len(rest) == 0 || inList("env restart", rest[0].Text) { // npm supplies these
				return nil
			}
			run.script, run.args = rest[0], run.args[1:]
		case "t", "tst":
			run.script.Text = "test"
		case "test", "start", "stop":
		default:
			return f.notAnNpmCommand(verb)
		}
		if run.script.Text == "start" && f.findUp("server.js") != "" { // its default
			return nil
		}
		return f.runScript(run)
	})
}

// notAnNpmCommand catches `npm build`, which is how the other managers run a script.
func (f folder) notAnNpmCommand(verb Word) *fault {
	mayBeCommand := !isUsualScriptName(verb.Text) || inList("docs clean clean-install", verb.Text)
	if mayBeCommand || !isJudgeableName(verb) || !f.hasScript(verb.Text) {
		return nil
	}
	return &fault{word: verb, message: fmt.Sprintf("npm has no command %q", verb.Text),
		advice: "write `npm run " + verb.Text + "`"}
}
