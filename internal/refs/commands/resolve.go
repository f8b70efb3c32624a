package commands

import (
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/toolchain"
)

// folder is a place where a command may run.
type folder struct {
	p   *project.Project
	dir string
	// consulted, if set, collects the manifests that left a name unjudged. The rule reports the unreadable ones.
	consulted *[]string
}

func (f folder) consult(files ...string) {
	if f.consulted != nil {
		*f.consulted = append(*f.consulted, files...)
	}
}

func (f folder) find(names ...string) string { return toolchain.Find(f.p, f.dir, names...) }

func (f folder) findUp(names ...string) string { return toolchain.FindUp(f.p, f.dir, names...) }

func (f folder) load(names ...string) toolchain.Data { return toolchain.Load(f.p, f.find(names...)) }

func (f folder) children(pattern string) []string { return toolchain.Children(f.p, f.dir, pattern) }

// A resolver judges a tool's arguments in one folder. It returns nil both for
// what is there and for what it cannot tell.
type resolver func(f folder, program Word, args []Word) *fault

func resolverFor(program string) resolver {
	switch strings.TrimSuffix(strings.TrimSuffix(program, ".bat"), ".cmd") {
	case "npm":
		return resolveNpm
	case "pnpm":
		return resolvePnpm
	case "yarn":
		return resolveYarn
	case "bun":
		return resolveBun
	case "npx", "pnpx", "bunx":
		return resolveNpx
	case "deno":
		return resolveDeno
	case "make", "gmake":
		return resolveMake
	case "just":
		return resolveJust
	case "task":
		return resolveTask
	case "mise":
		return resolveMise
	case "go":
		return resolveGo
	case "cargo":
		return resolveCargo
	case "python", "python3":
		return resolvePython
	case "pytest", "py.test":
		return resolvePytest
	case "uv", "uvx":
		return resolveUv
	case "poetry", "pdm", "pipenv":
		return resolvePoetry
	case "tox":
		return resolveTox
	case "nox":
		return resolveNox
	case "bundle":
		return resolveBundle
	case "rake":
		return resolveRake
	case "composer":
		return resolveComposer
	case "gradle", "gradlew":
		return resolveGradle
	case "mvn", "mvnw":
		return resolveMaven
	case "dotnet":
		return resolveDotnet
	case "sh", "bash", "zsh", "source", ".", "node", "tsx", "ts-node", "ruby", "php", "perl", "pwsh":
		return resolveInterpreter
	case "jest", "vitest", "playwright":
		return resolveTestFilters
	case "rspec", "phpunit", "pest", "mocha", "bats", "mypy", "ruff", "black", "flake8", "pylint", "eslint":
		return resolveInputs
	case "pip", "pip3", "docker", "docker-compose":
		return resolveInputOptions
	}
	return nil
}

// run judges a whole command.
func (f folder) run(words []Word) *fault {
	words = shell.Call{Words: words}.Unwrapped().Words
	if len(words) == 0 || !words[0].Literal {
		return nil
	}
	program := words[0]
	if missing := f.needProgram(program, len(words) > 1); missing != nil {
		return missing
	}
	if resolve := resolverFor(path.Base(program.Text)); resolve != nil {
		return resolve(f, program, words[1:])
	}
	return nil
}

// inside follows options such as -C, then judges there.
func (f folder) inside(moves []Word, then func(folder) *fault) *fault {
	for _, move := range moves {
		dir, known := f.locate(move)
		if !known || f.p.Kind(dir) != project.Dir {
			return f.needPath(move, "folder")
		}
		if f.dir, _ = f.p.Resolve(dir); f.isOpaque() {
			return nil
		}
	}
	return then(f)
}

// isOpaque reports whether the folder is a submodule, whose files are not ours to list.
func (f folder) isOpaque() bool {
	tree, _ := f.p.Tree()
	return len(tree.Under(f.dir)) == 0 && f.dir != "."
}

// firstFault judges words in turn.
func firstFault(words []Word, check func(Word) *fault) *fault {
	for _, word := range words {
		if found := check(word); found != nil {
			return found
		}
	}
	return nil
}
