package commands

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/toolchain"
)

// nodeRun is a request to run a script, as npm, pnpm, yarn and bun all make it.
type nodeRun struct {
	program, script Word
	args            []Word
	filters         []Word // workspace packages, by name or folder
	recursive       bool   // in every workspace package that has it
	orBinary        bool   // a dependency's binary will do
}

// selects reports whether the script runs in chosen packages, and not in the nearest one.
func (run nodeRun) selects() bool { return len(run.filters) > 0 || run.recursive }

func (f folder) runScript(run nodeRun) *fault {
	file, name := f.findUp(toolchain.PackageFile), run.script.Text
	if name == "" {
		return nil
	}
	if file == "" && f.findUp("pnpm-workspace.yaml") == "" {
		return f.noManifest(run.program, toolchain.PackageFile)
	}
	packages, missing := f.selectPackages(file, run)
	if len(packages) == 0 {
		return missing
	}
	scripts := &toolchain.Names{File: packages[0]}
	for _, pkg := range packages {
		scripts.Include(toolchain.Table(f.p, pkg, "scripts"))
	}
	missing = f.needName(scripts, "script", run.script)
	if missing == nil {
		return resolveTestFilters(f, run.script, run.args)
	}
	if len(packages) > 1 {
		missing.message = fmt.Sprintf("none of the %d selected packages has a script %q", len(packages), name)
	}
	if !run.orBinary {
		return missing
	}
	if f.mayBeBinary(packages, name) {
		if run.selects() {
			return nil
		}
		return f.run(append([]Word{run.script}, run.args...))
	}
	if !isUsualScriptName(name) && strings.Contains(toolchain.Text(f.p, file), run.program.Text+" "+name+" ") {
		return nil // a script calls it, so it is a command that we do not know
	}
	// A package may give its binary any name, and the managers gain commands, so
	// only a name of the kind that scripts have is surely dead.
	missing.mild = !isUsualScriptName(name)
	return missing.doubtfulIf(missing.mild && len(name) <= len("tsc")) // hardly a script
}

func (f folder) hasScript(name string) bool {
	return toolchain.Table(f.p, f.findUp(toolchain.PackageFile), "scripts").Has(name)
}

func (f folder) selectPackages(nearest string, run nodeRun) (packages []string, missing *fault) {
	if !run.selects() {
		return []string{nearest}, nil
	}
	members, filters := toolchain.Packages(f.p, f.dir), run.filters
	if len(filters) == 0 {
		filters = []Word{{Text: "*", Literal: true}}
	}
	for _, filter := range filters {
		if !filter.Literal || strings.ContainsAny(filter.Text, "!^[{") || strings.Contains(filter.Text, "...") {
			return nil, nil // by git history or by the dependency graph
		}
		before, dir := len(packages), path.Join(f.dir, filter.Text)
		for _, member := range members {
			// The scope may be left out, and a package without a name goes by its folder's.
			byName := toolchain.Match(filter.Text, member.Name) ||
				toolchain.Match(filter.Text, path.Base(cmp.Or(member.Name, member.Dir)))
			if member.Unreadable {
				f.consult(member.File)
			}
			if byName || member.Unreadable || toolchain.Match(dir, member.Dir) || dir == path.Dir(member.Dir) {
				packages = append(packages, member.File)
			}
		}
		if len(packages) == before {
			missing = &fault{word: filter, message: fmt.Sprintf("no workspace package matches %q", filter.Text),
				advice: "use the name in that package's package.json", manifests: []string{toolchain.PackageFile}}
			for _, member := range members {
				missing.nearby = append(missing.nearby, member.Name)
			}
			return nil, missing
		}
	}
	return packages, nil
}

// mayBeBinary goes by names, since node_modules is not part of a clone.
func (f folder) mayBeBinary(packages []string, name string) bool {
	// These are unlike their package's name, come with another package, or are the system's.
	const wellKnown = "tsc tsgo tsserver ng sb cz git-cz run-p run-s nuxi svelte-kit attw ncu depcruise vp wdio " +
		"sentry-cli git docker babel jest eslint prettier postcss rimraf"
	if inList(wellKnown, name) || resolverFor(name) != nil {
		return true
	}
	// "eslint" and "@playwright/test" must not vouch for "lint" and "test".
	isUsualScript := inList(scriptWords, name)
	provides := func(dependency string) bool {
		return dependency == name || strings.HasPrefix(name, dependency+"-") ||
			!isUsualScript && strings.Contains(strings.ReplaceAll(dependency, "/", "-"), name)
	}
	// Nearly always it is the package's own or the root's, which spares reading every member.
	near := append(slices.Clone(packages), f.workspaceRoot().findUp(toolchain.PackageFile))
	if slices.ContainsFunc(toolchain.Dependencies(f.p, near), provides) {
		return true
	}
	workspace := toolchain.NodeWorkspace(f.p, f.dir) // any member's binaries may be hoisted
	return workspace != nil && slices.ContainsFunc(workspace.Dependencies(f.p), provides)
}

// scriptWords are the usual names of scripts and targets.
const scriptWords = "dev start serve build test tests lint format fmt check checks typecheck type-check types clean " +
	"watch preview e2e coverage docs generate gen codegen migrate seed release verify validate compile fix bench " +
	"bootstrap analyse analyze"

func isUsualScriptName(name string) bool {
	head, _, _ := strings.Cut(name, "-")
	return strings.Contains(name, ":") || inList(scriptWords, name) || inList(scriptWords, head)
}

// resolveNpx judges what npx and its like start. They fetch a package that is
// not installed, so the name itself is never dead.
func resolveNpx(f folder, _ Word, args []Word) *fault {
	a := shell.Options{Valued: "-p --package", Switches: "-y --yes --no --no-install --bun"}.ParseLeading(args)
	if program, _ := a.Subcommand(); resolverFor(program.Text) == nil || inList("task just", program.Text) {
		return nil
	}
	return f.run(a.Operands)
}

// workspaceRoot is the folder of the workspace that f is in, or f.
func (f folder) workspaceRoot() folder {
	if workspace := toolchain.NodeWorkspace(f.p, f.dir); workspace != nil {
		f.dir = workspace.Dir
	}
	return f
}
