package commands

import (
	"fmt"
	"path"
	"slices"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/toolchain"
)

// ManagerMismatches returns the commands that install a project's dependencies
// with one package manager where the project is locked to another.
func ManagerMismatches(p *project.Project, doc *markdown.Document, names []string) []Problem {
	c := newChecker(p, doc, names, folder.needManager)
	return slices.DeleteFunc(c.check(), func(problem Problem) bool {
		return problem.lockedTo == "" || c.offersChoice(problem) // a dead cd is another rule's
	})
}

func (f folder) needManager(words []Word) *fault {
	words = shell.Call{Words: words}.Unwrapped().Words
	program := words[0]
	if !installsDependencies(words) {
		return nil
	}
	locksOf := toolchain.NodeLocks
	if !inList(toolchain.NodeManagers, program.Text) {
		locksOf = toolchain.PythonLocks
	}
	locks := locksOf(f.p, f.dir)
	isOwn := func(lock toolchain.Lock) bool { return lock.Manager == program.Text }
	isSetUp := f.load("pyproject.toml").Get("tool", program.Text).Exists()
	if len(locks) == 0 || slices.ContainsFunc(locks, isOwn) || isSetUp {
		return nil
	}
	lock := locks[0]
	// With the root locked to one manager and a part to another, either lock file may be the stray one.
	isStated := path.Base(lock.File) == toolchain.PackageFile
	if !isStated && slices.ContainsFunc(locksOf(f.p, f.p.PackDir), isOwn) {
		return nil
	}
	install := lock.Manager + " install"
	if lock.Manager == "uv" {
		install = "uv sync"
	}
	where := lock.File
	if isStated {
		where = "packageManager in " + where
	}
	const message = "this installs with %s, but the project is locked to %s (%s)"
	return &fault{word: program, lockedTo: lock.Manager,
		message: fmt.Sprintf(message, program.Text, lock.Manager, where),
		advice:  fmt.Sprintf("write `%s`, or change the project over to %s", install, program.Text)}
}

// installsDependencies leaves out `npm install NAME`, which is as often advice
// to a library's users, and global installs.
func installsDependencies(words []Word) bool {
	program := words[0].Text
	if !inList(toolchain.NodeManagers+" uv poetry pdm pipenv", program) {
		return false
	}
	a := shell.Options{Valued: "--extra --group --with -E --filter -F"}.Parse(words[1:])
	verb, packages := a.Subcommand()
	switch {
	case a.Has("-g --global --prefix -C --dir --cwd --directory --project -v --version --help"):
		return false
	case len(words) == 1:
		return program == "yarn"
	}
	isForDevelopment := a.Has("-D --save-dev --dev") && inList("add install i", verb.Text)
	installsAll := inList("install i ci sync", verb.Text) && len(packages) == 0
	return installsAll || isForDevelopment || program == "yarn" && a.Has("--frozen-lockfile --immutable")
}

// offersChoice reports whether the same paragraph names the right manager, or the same fence installs with it.
func (c *checker) offersChoice(problem Problem) bool {
	block := blockOf(c.doc, problem.Range)
	if block.Kind != markdown.Code {
		return source.LinesWith(c.doc.Slice(block.Range), problem.lockedTo) != nil
	}
	return slices.ContainsFunc(c.snippets, func(s snippet) bool {
		return s.Range.Overlaps(block.Range) && slices.ContainsFunc(s.Calls, func(call shell.Call) bool {
			return call.Program() == problem.lockedTo && installsDependencies(call.Words)
		})
	})
}
