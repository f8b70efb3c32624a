package commands

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/toolchain"
)

func resolveGo(f folder, program Word, args []Word) *fault {
	g := shell.Options{
		Valued:   "-C -o -run -bench -tags -ldflags -count -timeout -coverprofile -coverpkg -fuzz -skip -modfile",
		Switches: "-v -race -short -cover -json -x -a -n -trimpath -benchmem -failfast",
	}
	outer := g.ParseLeading(args)
	verb, rest := outer.Subcommand()
	if !inList("build test run vet install generate list fmt", verb.Text) {
		return nil
	}
	if end := slices.IndexFunc(rest, func(w Word) bool { return w.Text == "-args" }); end >= 0 {
		rest = rest[:end]
	}
	a := g.Parse(rest)
	if verb.Text == "run" { // what follows the package is the program's
		a = g.ParseLeading(rest)
		a.Operands = a.Operands[:min(1, len(a.Operands))]
	}
	return f.inside(append(outer.Values("-C"), a.Values("-C")...), func(f folder) *fault {
		return firstFault(a.Operands, func(pattern Word) *fault { return f.needGoPackage(program, pattern) })
	})
}

func (f folder) needGoPackage(program, pattern Word) *fault {
	if path.Ext(pattern.Text) == ".go" {
		return f.needPath(pattern, "file")
	}
	dir, recursive := strings.CutSuffix(pattern.Text, "/...")
	target, module := pattern.Part(0, len(dir)), f.findUp("go.mod")
	if strings.Contains(dir, "...") || strings.Contains(dir, "@") || !pattern.Literal {
		return nil
	}
	if !strings.HasPrefix(dir, ".") { // an import path, which a nested module or a dependency may provide
		prefix := toolchain.Directive(f.p, module, "module") + "/"
		if !strings.HasPrefix(dir, prefix) || strings.Contains(toolchain.Text(f.p, module), prefix) {
			return nil
		}
		return folder{p: f.p, dir: path.Dir(module)}.needPath(target.Part(len(prefix), len(dir)), "package")
	}
	name, known := f.locate(target)
	if !known || f.p.Kind(name) != project.Dir || (folder{p: f.p, dir: name}).isOpaque() {
		return f.needPath(target, "package")
	}
	if module == "" && f.findUp("go.work") == "" {
		return f.noManifest(program, "go.mod", "go.work")
	}
	name, _ = f.p.Resolve(name)
	tree, _ := f.p.Tree()
	isSource := func(file git.ListedFile) bool {
		return path.Ext(file.Path) == ".go" && (recursive || path.Dir(file.Path) == name)
	}
	if !slices.ContainsFunc(tree.Under(name), isSource) {
		// A new module has no source yet, and `./...` then only warns.
		if recursive && dir == "." {
			return nil
		}
		return &fault{word: target, message: fmt.Sprintf("there are no Go files in %s", describeDir(name)),
			advice: "name a folder that holds a package, or end the pattern in `/...`", manifests: []string{"go.mod"},
			doubtful: dir == "."}
	}
	return f.needSameModule(target, module, name)
}

// needSameModule catches a pattern that reaches into a module that go would not load from here.
func (f folder) needSameModule(pattern Word, module, dir string) *fault {
	owner := toolchain.FindUp(f.p, dir, "go.mod")
	if owner == "" || owner == module || strings.Contains(toolchain.Text(f.p, module), "replace") {
		return nil
	}
	work := f.findUp("go.work")
	f.consult(work)
	isUnreadable := work != "" && toolchain.Text(f.p, work) == ""
	if isUnreadable || slices.Contains(toolchain.GoModules(f.p, work), path.Dir(owner)) {
		return nil
	}
	missing := &fault{word: pattern, advice: "start the command with a `cd` to that module",
		message: describeDir(path.Dir(owner)) + " is a module of its own, which no go.work uses"}
	if work == "" {
		missing.path = path.Join(f.dir, "go.work")
	}
	return missing
}
