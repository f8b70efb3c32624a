package commands

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/refs/paths"
)

// locate turns a word into a project path, if it is one whose absence would mean something.
func (f folder) locate(word Word) (name string, known bool) {
	name = path.Join(f.dir, word.Text)
	isPlain := word.Literal && word.Text != "" && !strings.ContainsAny(word.Text, ":*?,")
	return name, isPlain && !path.IsAbs(word.Text) && !project.IsUnder(name, "..")
}

// needPath wants a file or a folder to exist.
func (f folder) needPath(word Word, kind string) *fault {
	name, known := f.locate(word)
	isInEnvironment := strings.HasSuffix(name, "/bin/activate") // whatever its folder is called
	if !known || isInEnvironment || f.p.Kind(name) != project.Missing {
		return nil
	}
	gap := paths.FirstMissing(f.p, name)
	absent := strings.Split(strings.TrimPrefix(name, path.Dir(gap)+"/"), "/")
	if slices.ContainsFunc(absent, isOutputFolder) && (gap != name || kind == "folder") {
		return nil
	}
	missing := &fault{word: word, path: name, gap: gap, anchored: path.Dir(gap) != f.dir,
		message: fmt.Sprintf("there is no %s %q", kind, word.Text), advice: "correct the path, or remove the command"}
	missing.mild = kind == "script" && gap != name // a build may make its whole folder
	missing.isPlain = gap == name && kind != "file"
	missing.mayBeReaders = inList("script package", kind) && path.Dir(name) == f.dir
	// A framework's plugin speaks of the entry point in its users' projects.
	missing.doubtful = inList("artisan manage.py bin/rails bin/console", path.Clean(word.Text)) ||
		paths.IsChineseStandIn(f.p, gap)
	if f.dir != "." {
		missing.message += " in " + describeDir(f.dir)
	}
	return missing
}

// nearestPath mends the one name at which a path leaves the tree: what
// it names has moved deeper, or the name is misspelt.
func nearestPath(p *project.Project, written, gap, rest string) string {
	siblings := folder{p: p, dir: path.Dir(gap)}.children("*")
	for i := range siblings {
		siblings[i] = strings.TrimSuffix(siblings[i], "/")
	}
	wrong := path.Base(gap)
	near, at := corrected(wrong, siblings), strings.LastIndex(written, wrong+rest)
	if at < 0 {
		return ""
	}
	for _, moved := range paths.EndingIn(p, wrong+rest) {
		if below, ok := strings.CutPrefix(moved, path.Dir(gap)+"/"); ok {
			return written[:at] + below
		}
	}
	if near == "" || p.Kind(path.Join(path.Dir(gap), near, rest)) == project.Missing {
		return ""
	}
	return written[:at] + near + written[at+len(wrong):]
}

// isOutputFolder spots what tools fill, even where no ignore rule says so.
func isOutputFolder(name string) bool {
	isEnvironment := name == "vendor" || strings.HasSuffix(name, "env")
	isBuild := strings.HasPrefix(name, "build-") || strings.HasPrefix(name, "cmake-build")
	return project.IsFolder(name, project.Installed|project.Output) || isEnvironment || isBuild
}

// looksLikePath tells a path from the other words that a tool takes.
func looksLikePath(word Word) bool {
	return strings.Contains(word.Text, "/") && word.Text[0] != '@' || isScriptFile(word.Text)
}

func isScriptFile(name string) bool {
	return inList(".sh .bash .zsh .py .rb .pl .php .ps1 .js .mjs .cjs .ts .mts .tsx .bats", path.Ext(name))
}

// needPaths wants each operand that looks like a path to exist.
func (f folder) needPaths(operands []Word) *fault {
	return firstFault(operands, func(word Word) *fault {
		if word = word.Before(":"); !looksLikePath(word) && !inList("test tests spec src", word.Text) {
			return nil
		}
		return f.needTests(word)
	})
}

// needTests is needPath for what a runner is pointed at. One file is often only an example.
func (f folder) needTests(word Word) *fault {
	if !isScriptFile(word.Text) {
		return f.needPath(word, "folder or file")
	}
	missing := f.needPath(word, "file")
	if missing != nil {
		missing.mild = true
	}
	return missing
}
