package toolchain

import (
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
)

// CargoFile is the manifest of a Rust package or workspace.
const CargoFile = "Cargo.toml"

// Crate is a Cargo.toml.
type Crate struct {
	File string
	Data
}

// Name is the package's name; a virtual workspace has none.
func (c Crate) Name() string { return c.Get("package", "name").Text() }

// Crates returns the manifests of the workspace that file belongs to: all
// below its root, since a path dependency is a member without being listed.
func Crates(p *project.Project, file string) []Crate {
	root := path.Dir(file)
	for _, at := range project.Upward(root) {
		above := Find(p, at, CargoFile)
		if above != "" && (!Load(p, above).Exists() || Load(p, above).Get("workspace").Exists()) {
			root = at
			break
		}
	}
	return remember(p, memoKey{"crates", root}, func() (crates []Crate) {
		for _, member := range Named(p, CargoFile) {
			if project.IsUnder(member, root) {
				crates = append(crates, Crate{member, Load(p, member)})
			}
		}
		return crates
	})
}

// Dependencies lists the packages that the manifest depends on.
func (c Crate) Dependencies() (names []string) {
	tables := []Data{c.Data, c.Get("workspace")}
	for _, platform := range c.Get("target").Keys() {
		tables = append(tables, c.Get("target", platform))
	}
	for _, table := range tables {
		for _, kind := range []string{"dependencies", "dev-dependencies", "build-dependencies"} {
			for _, name := range table.Get(kind).Keys() {
				names = append(append(names, name), table.Get(kind, name, "package").Texts()...)
			}
		}
	}
	return names
}

// Targets lists the declared and the discovered targets of one kind: "bin",
// "example", "test" or "bench".
func (c Crate) Targets(p *project.Project, kind string) (names []string) {
	for _, target := range c.Get(kind).Items() {
		names = append(names, target.Get("name").Text())
	}
	dir, folder := path.Dir(c.File), kind+"s"
	switch kind {
	case "bench":
		folder = "benches"
	case "bin":
		folder = "src/bin"
		if Find(p, dir, "src/main.rs") != "" {
			names = append(names, c.Name())
		}
	}
	tree, _ := p.Tree()
	for _, child := range tree.Children(path.Join(dir, folder)) {
		if name, ok := strings.CutSuffix(child, ".rs"); ok || Find(p, path.Join(dir, folder, child), "main.rs") != "" {
			names = append(names, strings.TrimSuffix(name, "/"))
		}
	}
	return names
}
