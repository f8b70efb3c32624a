package toolchain

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/agentpack/agentpack/internal/project"
)

// PackageFile is the manifest of a JavaScript package.
const PackageFile = "package.json"

// Dependencies lists what package.json files depend on, in any way, and the
// binaries that they declare themselves.
func Dependencies(p *project.Project, files []string) (names []string) {
	for _, data := range loadAll(p, files) {
		for key := range strings.FieldsSeq("dependencies devDependencies optionalDependencies peerDependencies bin") {
			names = append(names, data.Get(key).Keys()...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Workspace is a root package and its members.
type Workspace struct {
	Dir     string
	members map[string]bool // the package.json of each, without the root's
}

// Dependencies are those of the root and of every member.
func (w *Workspace) Dependencies(p *project.Project) []string {
	return remember(p, memoKey{"dependencies", w.Dir}, func() []string {
		return Dependencies(p, slices.AppendSeq([]string{Find(p, w.Dir, PackageFile)}, maps.Keys(w.members)))
	})
}

// NodeWorkspace returns the nearest workspace at or above dir, or nil.
func NodeWorkspace(p *project.Project, dir string) *Workspace {
	for _, at := range project.Upward(dir) {
		workspace := remember(p, memoKey{"workspace", at}, func() *Workspace { return workspaceAt(p, at) })
		if workspace != nil {
			return workspace
		}
	}
	return nil
}

func workspaceAt(p *project.Project, dir string) *Workspace {
	declared := Load(p, Find(p, dir, PackageFile)).Get("workspaces")
	globs := append(declared.Texts(), declared.Get("packages").Texts()...)
	if file := Find(p, dir, "pnpm-workspace.yaml"); file != "" {
		globs = append(globs, Load(p, file).Get("packages").Texts()...)
		if !Load(p, file).Exists() {
			globs = append(globs, "**")
		}
	}
	if len(globs) == 0 {
		return nil
	}
	workspace := &Workspace{Dir: dir, members: map[string]bool{}}
	for _, file := range Named(p, PackageFile) {
		isMember := func(pattern string) bool {
			return doublestar.MatchUnvalidated(path.Join(dir, pattern, PackageFile), file)
		}
		if path.Dir(file) != dir && slices.ContainsFunc(globs, isMember) {
			workspace.members[file] = true
		}
	}
	return workspace
}

// Package is a package.json.
type Package struct {
	File, Dir, Name string
	Unreadable      bool
}

// Packages lists the packages of dir's workspace, its root among them. Without a
// workspace it lists all in the repository, as pnpm searches then.
func Packages(p *project.Project, dir string) []Package {
	workspace := NodeWorkspace(p, dir)
	return remember(p, memoKey{"packages", cmp.Or(workspace, &Workspace{}).Dir}, func() (packages []Package) {
		files := slices.DeleteFunc(slices.Clone(Named(p, PackageFile)), func(file string) bool {
			return workspace != nil && path.Dir(file) != workspace.Dir && !workspace.members[file]
		})
		for i, data := range loadAll(p, files) {
			packages = append(packages, Package{files[i], path.Dir(files[i]), data.Get("name").Text(), !data.Exists()})
		}
		return packages
	})
}
