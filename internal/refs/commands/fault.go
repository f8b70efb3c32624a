package commands

import (
	"fmt"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/toolchain"
)

// fault is why a command would fail in one folder.
type fault struct {
	word    Word
	message string
	advice  string   // what to do, if no candidate is near
	nearby  []string // the real names that word may have meant

	path      string   // the project path that is missing, which an ignore rule may excuse
	gap       string   // the shortest part of path that is missing too, if word spells that path
	manifests []string // the names of files that mark other folders where it may work
	anchored  bool     // the path starts with a folder that exists
	mild      bool     // see Problem.Mild
	isPlain   bool     // the path is a script or a folder, and its parent exists
	lockedTo  string   // the package manager that should have been used
	// mayBeReaders is set for a script or a package with no folder in its name. `python bot.py`
	// and `go test ./pkg/...` often stand for whatever the reader is working on.
	mayBeReaders bool
	// doubtful faults have an innocent reading, as when there is no Makefile at
	// all. They are reported only for the pack's own declared commands.
	doubtful bool
}

// nearest is left until a fault is shown, since most are not.
func (f *fault) nearest(p *project.Project) string {
	if f.gap != "" {
		return nearestPath(p, f.word.Text, f.gap, f.path[len(f.gap):])
	}
	return corrected(f.word.Text, f.nearby)
}

// corrected returns the name that a slip of the hand would explain: another letter
// case or separator, one wrong letter, or two swapped. A name that is merely similar,
// as dev:cli is to dev:web and py310 to py311, is seldom the one that was meant.
func corrected(wrong string, names []string) string {
	plain := strings.NewReplacer("-", "", "_", "", ":", "", ".", "")
	stem := strings.TrimSuffix(wrong, path.Ext(wrong))
	for _, name := range names {
		a, b := plain.Replace(strings.ToLower(wrong)), plain.Replace(strings.ToLower(name))
		for a != "" && b != "" && a[0] == b[0] {
			a, b = a[1:], b[1:]
		}
		for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
			a, b = a[:len(a)-1], b[:len(b)-1]
		}
		isSwap := len(a) == 2 && b == a[1:]+a[:1]
		isOneOff := len(a+b) <= 1 || len(a) == 1 && len(b) == 1 && len(stem) > len("dev") // dev is no slip for dep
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
	if !word.Literal || !strings.ContainsFunc(name, unicode.IsLower) {
		return false
	}
	isPlaceholder := inList("target recipe script task command cmd name pkg crate session", name)
	isPrefix := strings.ContainsAny(name[len(name)-1:], ":-_.")
	isChoice := strings.Contains(name, "/") && name[0] != '@'
	isOdd := strings.ContainsAny(name, " ,*=") || len(name) != utf8.RuneCountInString(name)
	return !isPlaceholder && !isPrefix && !isChoice && !isOdd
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
func (f folder) chooseManifest(program Word, given []Word, found string, names ...string) (string, *fault) {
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

// isStray reports whether no part of the missing path is here, so that it may belong to some other tree.
func (f *fault) isStray() bool { return f.gap != "" && !f.anchored }
