package toolchain

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/shell"
)

// testWorkspace gives a JavaScript workspace the command that tests all of it:
// the root's script if that does, or else each member's.
func (o *offer) testWorkspace(f folder) {
	workspace := NodeWorkspace(f.p, f.dir)
	if workspace == nil || workspace.Dir != f.dir {
		return
	}
	root := f.load(PackageFile)
	_, name, _ := strings.Cut(strings.Replace(o.test, " run ", " ", 1), " ")
	if o.test != "" && !runsOneMember(root.Get("scripts", name).Text()) {
		return
	}
	for _, name := range []string{"test:all", "test-all", "test:workspaces", "test:packages"} {
		if hasScript(root, name) {
			o.test, o.hasTests = o.manager+" run "+name, true
			return
		}
	}
	var tested []string
	for file := range workspace.members {
		switch member := Load(f.p, file); {
		case hasScript(member, "test"):
			tested = append(tested, path.Dir(file))
		case member.Get("scripts", "test").Exists():
			return // it would fail the whole run, so each member gets a line
		}
	}
	isYarn1 := o.manager == "yarn" && f.find(".yarnrc.yml") == ""
	switch {
	case len(tested) == 0, isYarn1 && len(tested) < len(workspace.members): // Yarn 1 wants the script in all
		return
	case isYarn1:
		o.test = "yarn workspaces run test"
	case o.manager == "yarn":
		o.test = "yarn workspaces foreach -A --exclude . run test"
	case o.manager == "pnpm":
		o.test = "pnpm -r test"
	case o.manager == "bun":
		o.test = "bun run --filter '*' test"
	default:
		o.test = "npm test --workspaces --if-present"
	}
	o.members, o.hasTests = tested, true
}

// hasScript leaves out the test script that `npm init` writes, which only fails.
func hasScript(pkg Data, name string) bool {
	script := pkg.Get("scripts", name)
	return script.Exists() && !strings.Contains(script.Text(), "no test specified")
}

// runsOneMember reports whether a script does no more than run one member's.
func runsOneMember(script string) bool {
	calls, _ := shell.Split(script)
	calls = slices.DeleteFunc(calls, shell.Call.ChangesDir)
	if len(calls) != 1 || len(calls[0].Words) == 0 {
		return false
	}
	const choose = "-F --filter -w --workspace --prefix -C --cwd"
	a := shell.Options{Valued: choose}.Parse(calls[0].Words[1:])
	chosen := a.Values(choose)
	verb, _ := a.Subcommand()
	isOne := len(chosen) == 1 && !strings.ContainsAny(chosen[0].Text, "*!") && !strings.Contains(chosen[0].Text, "...")
	isManager := shell.InList(NodeManagers+" turbo", calls[0].Program())
	return calls[0].Dir != "." || isManager && (isOne || verb.Text == "workspace")
}

// detectGoWorkspace names each module, since `./...` stops at the edge of one.
func detectGoWorkspace(f folder) offer {
	file := f.find("go.work")
	o := offer{toolchain: versioned("Go", Directive(f.p, file, "go")), install: "go mod download"}
	patterns := ""
	for _, dir := range GoModules(f.p, file) {
		pattern, err := shell.Quote("./" + strings.TrimPrefix(path.Join(dir, "..."), f.dir+"/"))
		if err == nil && Find(f.p, dir, "go.mod") != "" {
			patterns, o.members = patterns+" "+pattern, append(o.members, dir)
		}
	}
	if patterns == "" {
		return offer{}
	}
	o.test, o.check = "go test"+patterns, "go vet"+patterns
	return o
}
