package toolchain

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/agentpack/agentpack/internal/shell"
)

// testWorkspace gives a JavaScript workspace the command that tests all of it: the root's
// script if that is seen to, or else each member's, after any tests of the root's own.
func (o *offer) testWorkspace(f folder) {
	workspace := NodeWorkspace(f.p, f.dir)
	if workspace == nil || workspace.Dir != f.dir {
		return
	}
	root := rootScript{folder: f, untested: map[string]string{}, seen: map[string]bool{}}
	var tested []string
	hasStub := false
	for file := range workspace.members {
		if member := Load(f.p, file); hasScript(member, "test") {
			tested, root.untested[path.Dir(file)] = append(tested, path.Dir(file)), member.Get("name").Text()
		} else if member.Get("scripts", "test").Exists() {
			hasStub = true
		}
	}
	if root.follow(o.test); len(root.untested) == 0 {
		return
	}
	for _, name := range []string{"test:all", "test-all", "test:workspaces", "test:packages"} {
		if hasScript(f.load(PackageFile), name) {
			o.test, o.hasTests = o.manager+" run "+name, true
			return
		}
	}
	own := when(root.hasOwnTests, o.test+" && ")
	isYarn1 := o.manager == "yarn" && f.find(".yarnrc.yml") == ""
	switch {
	// A stub would fail the whole run, and Yarn 1 wants the script in all. So each member gets a line.
	case hasStub, isYarn1 && len(tested) < len(workspace.members):
		o.members = slices.DeleteFunc(append(tested, f.dir), func(dir string) bool {
			_, isUntested := root.untested[dir]
			return isUntested
		})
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
	o.test, o.members, o.hasTests = own+o.test, tested, true
}

// hasScript leaves out the test script that `npm init` writes, which only fails.
func hasScript(pkg Data, name string) bool {
	script := pkg.Get("scripts", name)
	return script.Exists() && !strings.Contains(script.Text(), "no test specified")
}

// rootScript follows a workspace's test script, to see which members it tests.
type rootScript struct {
	folder
	untested    map[string]string // the name of each member with tests that it has not reached, by folder
	hasOwnTests bool              // it runs something that is no member's
	seen        map[string]bool   // the root's scripts, which may call each other
}

func (r *rootScript) follow(text string) {
	calls, _ := shell.Split(text)
	for _, call := range calls {
		words := call.Unwrapped().Words
		if len(words) == 0 || call.ChangesDir() {
			continue
		}
		const choose = "-F --filter -w --workspace --prefix -C --cwd --scope"
		line := strings.Join(append([]string{words[0].Text}, call.Unwrapped().Args()...), " ")
		a := shell.Options{Valued: choose}.Parse(words[1:])
		chosen := a.Values(choose)
		verb, rest := a.Subcommand()
		if verb.Text == "workspace" && len(rest) > 0 {
			chosen = rest[:1]
		} else if verb.Text == "run" && len(rest) > 0 {
			verb = rest[0]
		}
		isForAll := slices.ContainsFunc(strings.Fields(line), func(word string) bool {
			return shell.InList("turbo lerna run-many workspaces --workspaces -ws -r --recursive", word)
		})
		isManager := shell.InList(NodeManagers+" npx turbo lerna nx", words[0].Text)
		script := r.load(PackageFile).Get("scripts", verb.Text)
		switch {
		case call.Dir != ".":
			r.reach(call.Dir)
		case isManager && (isForAll || len(chosen) > 0) && !strings.Contains(line, "test"): // such as a build
		case isManager && len(chosen) > 0:
			for _, word := range chosen {
				r.reach(word.Text)
			}
		case isManager && isForAll, r.runsProjects(line):
			clear(r.untested)
		case isManager && script.Exists() && !r.seen[verb.Text]:
			r.seen[verb.Text] = true
			r.follow(script.Text())
		default:
			r.hasOwnTests = true
		}
	}
}

// reach takes a member's name or folder, or a pattern for either.
func (r *rootScript) reach(pattern string) {
	maps.DeleteFunc(r.untested, func(dir, name string) bool {
		return pattern == "*" || doublestar.MatchUnvalidated(pattern, name) ||
			doublestar.MatchUnvalidated(path.Join(r.dir, pattern), dir)
	})
}

// runsProjects spots Jest or Vitest with a root config that lists the members as its projects.
func (r *rootScript) runsProjects(line string) bool {
	return slices.ContainsFunc([]string{"jest", "vitest"}, func(runner string) bool {
		listsProjects := func(name string) bool { return strings.Contains(Text(r.p, r.find(name)), "projects") }
		return shell.InList(line, runner) && (len(r.children(runner+".workspace.*")) > 0 ||
			slices.ContainsFunc(r.children(runner+".config.*"), listsProjects))
	})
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
