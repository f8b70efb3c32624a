package toolchain

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/agentpack/agentpack/internal/project"
)

// PackageFile is the manifest of a JavaScript package.
const PackageFile = "package.json"

// Dependencies lists what package.json files depend on, in any way, and the
// binaries that they declare themselves.
func Dependencies(p *project.Project, files []string) (names []string) {
	for _, file := range files {
		for _, key := range []string{"dependencies", "devDependencies", "optionalDependencies", "peerDependencies",
			"bin"} {
			names = append(names, Load(p, file).Get(key).Keys()...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Workspace is a root package and its members.
type Workspace struct {
	Dir     string
	members map[string]bool // the package.json of each, without the root's
	// Dependencies are those of the root and of every member.
	Dependencies func() []string
}

type workspaceKey string

// NodeWorkspace returns the nearest workspace at or above dir, or nil.
func NodeWorkspace(p *project.Project, dir string) *Workspace {
	for _, at := range project.Upward(dir) {
		workspace := remember(p, workspaceKey(at), func() *Workspace { return workspaceAt(p, at) })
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
		isMember := func(glob string) bool {
			return doublestar.MatchUnvalidated(path.Join(dir, glob, PackageFile), file)
		}
		if path.Dir(file) != dir && slices.ContainsFunc(globs, isMember) {
			workspace.members[file] = true
		}
	}
	workspace.Dependencies = sync.OnceValue(func() []string {
		return Dependencies(p, slices.AppendSeq([]string{Find(p, dir, PackageFile)}, maps.Keys(workspace.members)))
	})
	return workspace
}

// Package is a package.json.
type Package struct {
	File, Dir, Name string
	Unreadable      bool
}

type packagesKey struct{ workspace *Workspace }

// Packages lists a workspace's packages, its root among them. For nil it lists
// all in the repository, as pnpm searches without a workspace.
func Packages(p *project.Project, workspace *Workspace) []Package {
	return remember(p, packagesKey{workspace}, func() (packages []Package) {
		for _, file := range Named(p, PackageFile) {
			if workspace == nil || path.Dir(file) == workspace.Dir || workspace.members[file] {
				data := Load(p, file)
				packages = append(packages, Package{file, path.Dir(file), data.Get("name").Text(), !data.Exists()})
			}
		}
		return packages
	})
}

// Lock is a file that ties a folder to a package manager.
type Lock struct{ Manager, File string }

// NodeLocks returns what ties the nearest locked folder at or above dir to a
// manager. The packageManager field outranks lock files.
func NodeLocks(p *project.Project, dir string) []Lock {
	for _, at := range project.Upward(dir) {
		file := Find(p, at, PackageFile)
		if manager, _, _ := strings.Cut(Load(p, file).Get("packageManager").Text(), "@"); manager != "" {
			return []Lock{{manager, file}}
		}
		locks := locksIn(p, at, Lock{"pnpm", "pnpm-lock.yaml"}, Lock{"yarn", "yarn.lock"}, Lock{"bun", "bun.lock"},
			Lock{"bun", "bun.lockb"}, Lock{"npm", "package-lock.json"}, Lock{"npm", "npm-shrinkwrap.json"})
		if len(locks) > 0 || file != "" && !isWorkspaceMember(p, file) {
			return locks
		}
	}
	return nil
}

func isWorkspaceMember(p *project.Project, file string) bool {
	workspace := NodeWorkspace(p, path.Dir(path.Dir(file)))
	return workspace != nil && workspace.members[file]
}

// PythonLocks returns the lock files of the Python project that dir is in.
func PythonLocks(p *project.Project, dir string) []Lock {
	for _, at := range project.Upward(dir) {
		locks := locksIn(p, at, Lock{"uv", "uv.lock"}, Lock{"poetry", "poetry.lock"}, Lock{"pdm", "pdm.lock"},
			Lock{"pipenv", "Pipfile.lock"})
		if len(locks) > 0 || Find(p, at, "pyproject.toml") != "" {
			return locks
		}
	}
	return nil
}

func locksIn(p *project.Project, dir string, known ...Lock) (found []Lock) {
	for _, lock := range known {
		if file := Find(p, dir, lock.File); file != "" {
			found = append(found, Lock{lock.Manager, file})
		}
	}
	return found
}
