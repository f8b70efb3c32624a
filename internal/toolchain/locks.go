package toolchain

import (
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
)

// NodeManagers are the package managers of JavaScript.
const NodeManagers = "npm pnpm yarn bun"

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
