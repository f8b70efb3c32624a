package commands

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/refs/paths"
	"github.com/agentpack/agentpack/internal/toolchain"
)

// fault is why a command would fail in one folder.
type fault struct {
	word    Word
	message string
	advice  string        // what to do, if no candidate is near
	nearby  []string      // the real names that word may have meant
	guess   func() string // in place of nearby

	path      string   // the project path that is missing, which an ignore rule may excuse
	manifests []string // the names of files that mark other folders where it may work
	anchored  bool     // the path starts with a folder that exists
	mild      bool     // see Problem.Mild
	lockedTo  string   // the package manager that should have been used
	// doubtful faults have an innocent reading, as when there is no Makefile at
	// all. They are reported only for the pack's own declared commands.
	doubtful bool
}

// nearest is left until a fault is shown, since most are not.
func (f *fault) nearest() string {
	if f.guess != nil {
		return f.guess()
	}
	return corrected(f.word.Text, f.nearby)
}

// corrected returns the name that a slip of the hand would explain: another letter
// case or separator, one wrong letter, or two swapped. A name that is merely similar,
// as dev:cli is to dev:web and py310 to py311, is seldom the one that was meant.
func corrected(wrong string, names []string) string {
	plain := strings.NewReplacer("-", "", "_", "", ":", "", ".", "")
	for _, name := range names {
		a, b := plain.Replace(strings.ToLower(wrong)), plain.Replace(strings.ToLower(name))
		for a != "" && b != "" && a[0] == b[0] {
			a, b = a[1:], b[1:]
		}
		for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
			a, b = a[:len(a)-1], b[:len(b)-1]
		}
		isSwap := len(a) == 2 && b == a[1:]+a[:1]
		isOneOff := len(a+b) <= 1 || len(a) == 1 && len(b) == 1 && len(wrong) > len("dev") // dev is no slip for dep
		if (isOneOff || isSwap) && !strings.ContainsAny(a+b, "0123456789") {
			return name
		}
	}
	return ""
}

// doubtfulIf marks a fault, which may be nil.
func (f *fault) doubtfulIf(condition bool) *fault {
	if f != nil && condition {
		f.doubtful = true
	}
	return f
}

// needName looks a script, a target or the like up in a manifest.
func (f folder) needName(names *toolchain.Names, kind string, word Word) *fault {
	if !isJudgeableName(word) || names.Has(word.Text) {
		return nil
	}
	if !names.Lacks(word.Text) {
		f.consult(append([]string{names.File}, names.Sources...)...)
		return nil
	}
	return &fault{word: word, message: fmt.Sprintf("%s has no %s %q", names.File, kind, word.Text), nearby: names.List,
		advice: "name one that exists, or define this " + kind, manifests: []string{path.Base(names.File)}}
}

// isJudgeableName leaves out "build/test", "test:", "TARGET", "recipe" and the
// like, which stand for names.
func isJudgeableName(word Word) bool {
	name := word.Text
	return word.Literal && !inList("target recipe script task command cmd name pkg crate session", name) &&
		strings.ContainsFunc(name, unicode.IsLower) && !strings.ContainsAny(name[len(name)-1:], ":-_.") &&
		(!strings.Contains(name, "/") || name[0] == '@') &&
		!strings.ContainsFunc(name, func(r rune) bool {
			return r > unicode.MaxASCII || strings.ContainsRune(" ,*=", r)
		})
}

// noManifest is the fault of a tool that finds nothing to read. The first name is the usual one.
func (f folder) noManifest(program Word, names ...string) *fault {
	if f.p.Kind(f.dir) == project.Unknown {
		return nil
	}
	return &fault{word: program, message: fmt.Sprintf("there is no %s in %s", names[0], describeDir(f.dir)),
		advice: "start the command with a `cd` to the right folder, or give one that this project has",
		path:   path.Join(f.dir, names[0]), manifests: names, doubtful: true}
}

// chooseManifest returns the file that an option such as -f gives, or else the
// one that was found. A given file that cannot be judged is "", with no fault.
func (f folder) chooseManifest(program Word, given []Word, found string, names ...string) (file string,
	missing *fault) {
	switch {
	case len(given) > 0:
		return f.find(given[0].Text), f.needPath(given[0], "file")
	case found == "":
		return "", f.noManifest(program, names...)
	}
	return found, nil
}

func describeDir(dir string) string {
	if dir == "." {
		return "the repository root"
	}
	return dir + "/"
}

// locate turns a word into a project path, if it is one whose absence would mean something.
func (f folder) locate(word Word) (name string, known bool) {
	name = path.Join(f.dir, word.Text)
	return name, word.Literal && word.Text != "" && !path.IsAbs(word.Text) && !strings.ContainsAny(word.Text, ":*?,") &&
		name != ".." && !strings.HasPrefix(name, "../")
}

// needPath wants a file or a folder to exist.
func (f folder) needPath(word Word, kind string) *fault {
	name, known := f.locate(word)
	if !known || f.p.Kind(name) != project.Missing {
		return nil
	}
	gap := firstMissing(f.p, name)
	absent := strings.Split(strings.TrimPrefix(name, path.Dir(gap)+"/"), "/")
	if slices.ContainsFunc(absent, isOutputFolder) && (gap != name || kind == "folder") {
		return nil
	}
	missing := &fault{word: word, message: fmt.Sprintf("there is no %s %q", kind, word.Text), path: name,
		anchored: path.Dir(gap) != f.dir, advice: "correct the path, or remove the command"}
	// A framework's plugin speaks of the entry point in its users' projects.
	missing.doubtful = inList("artisan manage.py bin/rails bin/console", path.Clean(word.Text))
	if f.dir != "." {
		missing.message += " in " + describeDir(f.dir)
	}
	missing.guess = func() string { return nearestPath(f.p, word.Text, gap, name[len(gap):]) }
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

// firstMissing returns the shortest part of a missing path that is missing too.
func firstMissing(p *project.Project, name string) string {
	for p.Kind(path.Dir(name)) == project.Missing {
		name = path.Dir(name)
	}
	return name
}

// isOutputFolder spots what tools fill, even where no ignore rule says so.
func isOutputFolder(name string) bool {
	return project.IsFolder(name, project.Installed|project.Output) || inList("vendor env .env", name) ||
		strings.HasSuffix(name, "venv") || strings.HasPrefix(name, "build-") || strings.HasPrefix(name, "cmake-build")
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
