package testrun

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
)

// A watcher sees the failures that scripts hide. Before a script runs, each
// command whose status would be lost is made to write its failure to a log:
//
//	sh t.sh | tee out    becomes    { sh t.sh || (log it; exit $?); } | tee out
//
// The script does what it did before, so an honest one passes as it stands.
// Turning on pipefail instead would fail such lines as `yes | ./configure`.
type watcher struct {
	dir     string // holds its own files
	workDir string // where the run starts
	bash    string
}

// A note is one entry of the log.
type note struct {
	cause   shell.Cause // zero if it only says that Make or npm ran this script
	status  int
	command string
}

// maxNoted is how much of a script its note holds. A longer write might mix with that of a parallel job.
const maxNoted = 500

// unseen is the status of a command that could not be watched to its end.
const unseen = -1

// notFound is the status of a program that is not installed.
const notFound = 127

// brokenPipe is the status of a command whose reader had seen enough, as `head` does.
const brokenPipe = 128 + 13

func (w watcher) file(name string) string { return filepath.ToSlash(filepath.Join(w.dir, name)) }

// logging is shell that writes a note. Both status and command are words of shell.
func (w watcher) logging(cause shell.Cause, status any, command string) string {
	return fmt.Sprintf(`printf '%%s %%s %%s\000' %d %v %s >>%s`, cause, status, command, quoted(w.file("log")))
}

// onFailure is shell that follows a command, logs its failure and keeps its status.
func (w watcher) onFailure(cause shell.Cause, command string) string {
	return " || (s=$?; " + w.logging(cause, "$s", command) + "; exit $s)"
}

// quoted takes line breaks too, which shell.Quote refuses.
func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func (w watcher) notes() (notes []note, err error) {
	log, err := os.ReadFile(w.file("log"))
	for entry := range strings.SplitSeq(string(log), "\x00") {
		var n note
		if _, err := fmt.Sscan(entry, &n.cause, &n.status); err == nil {
			n.command = strings.SplitN(entry+" ", " ", 3)[2]
			notes = append(notes, n)
		}
	}
	return notes, err
}

// watched returns a script that does the same and logs its hidden failures.
func (w watcher) watched(script string) string {
	var edits []source.Edit
	first := ""
	calls, _ := shell.Split(script)
	for _, call := range calls {
		command := call.Unwrapped()
		if word, option := rerunOption(command); option != "" {
			edits = append(edits, source.Insert(word.Range.End, " "+option))
		}
		edits = append(edits, w.watchingFind(command)...)
		for _, tests := range w.lostInFile(command) {
			first += w.logging(shell.Tolerated, unseen, quoted(tests)) + "; "
		}
		inner, ok := command.InnerScript()
		if canLog := inner.Literal && !shell.InList("sudo doas", call.Program()); ok && canLog {
			edits = append(edits, source.Edit{Range: inner.Range, Text: quoted(w.watched(inner.Text))})
		} else if _, masked := shell.MaskedStatus(inner.Text); masked {
			first += w.logging(shell.Tolerated, unseen, quoted(inner.Text)) + "; "
		}
	}
	for _, mask := range shell.Masks(script) {
		command := quoted(script[mask.Command.Start:mask.Command.End])
		if mask.Cause == shell.Abandoned {
			first += w.logging(mask.Cause, unseen, command) + "; "
		}
		edits = append(edits, source.Insert(mask.Command.Start, "{ "),
			source.Insert(mask.Command.End, w.onFailure(mask.Cause, command)+"; }"))
	}
	return first + source.Apply(script, append(edits, w.copyingOutput(script, calls)...))
}

// watchingFind logs the failures of `find -exec COMMAND ;`, whose status find drops.
func (w watcher) watchingFind(call shell.Call) (edits []source.Edit) {
	args := call.Args()
	for i, arg := range args {
		end := i + slices.IndexFunc(args[i:], func(arg string) bool { return shell.InList(`; \;`, arg) })
		if args[0] != "find" || !shell.InList("-exec -execdir", arg) || end < i || slices.Contains(args[i:end], "+") {
			continue
		}
		cause := shell.Tolerated // it may only choose the files for what follows
		if end == len(args)-1 && shell.DoesWork(strings.Join(args[i+1:end], " ")) {
			cause = shell.Followed
		}
		script := `"$@"` + w.onFailure(cause, `"$*"`)
		edits = append(edits, source.Insert(call.Words[i].Range.End, " sh -c "+quoted(script)+" sh"))
	}
	return edits
}

// lostInFile returns the tests that a script file pipes or leaves in the background. The file
// runs as it is, since it may read its own path, so only their output can show that they passed.
func (w watcher) lostInFile(call shell.Call) (tests []string) {
	name := call.Program()
	if shell.InList("sh bash", name) && len(call.Words) > 1 {
		name = call.Words[1].Text
	}
	if path.Ext(name) != ".sh" {
		return nil
	}
	script, _ := safefile.Read(w.workDir, name) // one that is elsewhere answers with its status
	for _, mask := range shell.PlainMasks(script) {
		command := script[mask.Command.Start:mask.Command.End]
		if mask.Cause != shell.Followed && mask.Cause != shell.Tolerated && shell.RunsTests(command) {
			tests = append(tests, command)
		}
	}
	return tests
}

// rerunOption turns off a cache of results where the environment cannot. It goes after the word.
func rerunOption(call shell.Call) (after shell.Word, option string) {
	args := call.Args()
	isTest := len(call.Words) > 1 && call.Words[1].Text == "test"
	switch program := path.Base(call.Program()); {
	case program == "go" && isTest && !strings.Contains(strings.Join(args, " "), "test -C"): // -C must come first
		return call.Words[1], "-count=1 -v" // a GOFLAGS that the project sets hides the settings file
	case shell.InList("gradle gradlew", program):
		return call.Words[0], "--rerun-tasks"
	case shell.InList("bazel bazelisk", program) && isTest:
		return call.Words[1], "--cache_test_results=no"
	}
	return shell.Word{}, ""
}
