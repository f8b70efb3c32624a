package commands

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
)

// needProgram judges a program that is given by its path.
func (f folder) needProgram(program Word, hasArguments bool) *fault {
	name := program.Text
	if !strings.Contains(name, "/") {
		return nil
	}
	explicit := strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")
	parent := path.Base(path.Dir(name))
	var isScript bool
	switch {
	case isScriptFile(name):
		isScript = explicit || path.Ext(name) == ".sh" || hasArguments && isScriptFolder(path.Dir(name))
	case path.Ext(name) == "" && !strings.HasSuffix(name, "/"):
		// Any other name is most likely something that a build leaves behind.
		isScript = inList("gradlew mvnw", path.Base(name)) || inList("script scripts", parent) ||
			parent == "bin" && f.p.Kind(path.Join(f.dir, path.Dir(name))) == project.Dir
	}
	if !isScript && !explicit {
		return nil
	}
	return f.needPath(program, "script").doubtfulIf(!isScript)
}

func isScriptFolder(dir string) bool { return inList("bin script scripts tools", path.Base(dir)) }

// resolveInterpreter judges the script that a shell or a language is given.
func resolveInterpreter(f folder, program Word, args []Word) *fault {
	a := shell.Options{
		Valued: "-r --require --import --loader --env-file -I -d -ExecutionPolicy",
		Switches: "-x -u -eu -eux -ex -w --test --watch --inspect --experimental-strip-types --no-warnings -File " +
			"-NoProfile",
	}.ParseLeading(args)
	script, rest := a.Subcommand()
	switch name := script.Text; {
	case a.Has("--test"):
		return f.needPaths(shell.Options{}.Parse(a.Operands).Operands)
	case program.Text == "tsx" && name == "watch":
		return resolveInterpreter(f, program, rest)
	case name != "artisan" && !looksLikePath(script):
		return nil
	case path.Ext(name) == "" && inList("node tsx ts-node", program.Text): // these add an extension
		return nil
	}
	return f.needPath(script, "script")
}

// resolveInputs judges the files that a linter or a test runner is pointed at.
func resolveInputs(f folder, _ Word, args []Word) *fault {
	return f.needPaths(shell.Options{Switches: "--fix --check --strict --diff"}.Parse(args).Operands)
}

// resolveInputOptions judges `pip install -r FILE` and Docker's `-f FILE`.
func resolveInputOptions(f folder, program Word, args []Word) *fault {
	a := shell.Options{Valued: "-r -f --requirement --file"}.ParseLeading(args)
	verb, rest := a.Subcommand()
	files := a.Values("-f --file")
	switch {
	case strings.HasPrefix(program.Text, "pip"):
		files = shell.Options{Valued: "-r --requirement"}.Parse(rest).Values("-r --requirement")
	case program.Text == "docker" && verb.Text == "compose":
		files = shell.Options{Valued: "-f --file -p --env-file --profile"}.ParseLeading(rest).Values("-f --file")
	case program.Text == "docker" && verb.Text == "build":
		files = shell.Options{Valued: "-f --file"}.Parse(rest).Values("-f --file")
	}
	return firstFault(files, func(file Word) *fault { return f.needPath(file, "file").doubtfulIf(file.Text == "-") })
}

// resolveTestFilters judges the arguments of JavaScript test runners, which pick
// the files whose path contains them.
func resolveTestFilters(f folder, _ Word, args []Word) *fault {
	a := shell.Options{Switches: "--run --watch --coverage --runInBand --verbose --headed --ui"}.Parse(args)
	return firstFault(slices.Concat(a.Operands, shell.Options{}.Parse(a.Passed).Operands), func(filter Word) *fault {
		filter = filter.Before(":")
		if !strings.Contains(filter.Text, ".test.") && !strings.Contains(filter.Text, ".spec.") {
			return nil
		}
		missing, part := f.needTests(filter), strings.TrimLeft(filter.Text, "./")
		tree, _ := f.p.Tree()
		isPicked := func(file git.ListedFile) bool { return strings.Contains(file.Path, part) }
		if missing == nil || slices.ContainsFunc(tree.Files, isPicked) {
			return nil
		}
		return missing.doubtfulIf(!strings.Contains(filter.Text, "/"))
	})
}
