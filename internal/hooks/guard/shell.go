package guard

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/refs/commands"
	"github.com/agentpack/agentpack/internal/task/testrun"
)

// maxShells bounds `sh -c` inside `sh -c`. Agents nest one.
const maxShells = 3

// action is what a call does, as far as its text tells.
type action struct {
	// unreadPatch is the whole command, also one too long to parse, until apply_patch is met in it.
	unreadPatch string

	writes   []Write    // with absolute paths
	commands [][]string // the words of each simple command
	readOnly bool
	// opaque means that it may do more than read, make its writes and hand off.
	opaque                        bool
	commits, handsOff, uninstalls bool
	sleeps                        time.Duration
}

func actionOf(call Call, dir string) action {
	a := action{unreadPatch: call.Command, opaque: call.Effect == Acts}
	for _, write := range call.Writes {
		write.Path = absolute(dir, write.Path)
		a.writes = append(a.writes, write)
	}
	if call.Effect == Runs {
		a.addScript(call.Command, dir, 0)
	}
	a.readOnly = !a.opaque && !a.handsOff && len(a.writes) == 0 && call.Effect != Edits
	return a
}

func absolute(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

func (a *action) addScript(script, dir string, depth int) {
	calls, err := commands.Split(script)
	if err != nil {
		// Most often a here-document past the parser's limit, whose first line names the file.
		a.opaque = true
		script, _, _ = strings.Cut(script, "\n")
		script = strings.ReplaceAll(script, "<<", "<")
		calls, _ = commands.Split(script)
	}
	for _, call := range calls {
		c := simpleCommand{a, call.Unwrapped(), script, ""}
		if call.Dir != "" && (dir != "" || filepath.IsAbs(call.Dir)) {
			c.dir = absolute(dir, call.Dir)
		}
		c.addRedirections()
		if len(c.call.Words) > 0 {
			c.addProgram(depth)
		}
	}
}

// simpleCommand adds one command of a script to an action.
type simpleCommand struct {
	*action
	call   commands.Call
	script string
	dir    string // "" after a cd to a folder that only the shell can work out
}

func (c simpleCommand) program() string {
	if len(c.call.Words) == 0 {
		return ""
	}
	return strings.TrimSuffix(path.Base(c.call.Words[0].Text), ".exe")
}

func (c simpleCommand) addRedirections() {
	for _, target := range c.call.Writes {
		write := Write{Appends: strings.HasSuffix(strings.TrimRight(c.script[:target.Range.Start], " \t"), ">>")}
		if c.program() == "cat" && len(c.call.Words) == 1 {
			write.Apply = c.hereDocument
		}
		c.write(write, target)
	}
}

// hereDocument is the Apply of a command that copies its input.
func (c simpleCommand) hereDocument(string) string { return commands.HereDocument(c.script, c.call) }

func (c simpleCommand) addProgram(depth int) {
	args := c.call.Args()
	c.commands = append(c.commands, args)
	if script, ok := testrun.InnerScript(args); ok && depth < maxShells {
		c.addScript(script, c.dir, depth+1)
		return
	}
	switch program := c.program(); program {
	case "git":
		c.addGit()
	case "agentpack":
		c.addAgentpack(args[1:])
	case "sleep":
		c.sleeps, c.opaque = c.sleeps+sleepTime(args[len(args)-1]), true
	case "apply_patch":
		for _, write := range PatchWrites(c.unreadPatch) {
			c.write(write, commands.Word{Text: write.Path, Literal: true})
		}
		c.unreadPatch = ""
	default:
		if !c.addWriter(program) && !onlyReads(program, args[1:]) {
			c.opaque = true
		}
	}
}

// sleepTime reads "90" or "2m". What only the shell can work out is taken to be long.
func sleepTime(text string) time.Duration {
	for _, unit := range []string{"", "s"} {
		if length, err := time.ParseDuration(text + unit); err == nil {
			return length
		}
	}
	return pollingPause
}

func (c simpleCommand) addAgentpack(args []string) {
	has := func(words ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(words, arg) })
	}
	switch {
	case len(args) == 0:
	case args[0] == "handoff" || args[0] == "decide":
		c.handsOff = true
	case args[0] == "hooks" && has("uninstall") && !has("--help", "-h"):
		c.uninstalls, c.opaque = true, true
	case args[0] == "init" || has("--fix", "--run", "--write-baseline", "restore", "install"):
		c.opaque = true
	}
}

func (c simpleCommand) addGit() {
	words := c.call.Words[1:]
	for len(words) > 1 && strings.HasPrefix(words[0].Text, "-") {
		if words[0].Text == "-C" && c.dir != "" {
			c.dir = absolute(c.dir, words[1].Text)
		}
		if words[0].Text == "-C" || words[0].Text == "-c" {
			words = words[1:]
		}
		words = words[1:]
	}
	if c.call.Words = words; len(words) == 0 {
		return
	}
	switch verb := words[0].Text; verb {
	case "status", "diff", "log", "show", "blame", "grep", "ls-files", "ls-tree", "rev-parse", "rev-list", "describe",
		"shortlog", "cat-file", "merge-base", "check-ignore", "--version":
		return
	case "branch", "remote", "tag", "stash", "worktree":
		if operands := c.operands(""); len(operands) == 0 && verb != "stash" || len(operands) == 1 && operands[0].Text == "list" {
			return
		}
	case "commit":
		c.commits = true
	case "rm", "mv":
		if !c.hasOption("n", "--cached", "--dry-run") {
			c.addWriter(verb)
		}
	case "apply":
		if !c.hasOption("", "--check", "--stat", "--cached") {
			c.addWriter("patch")
		}
	}
	c.opaque = true
}

// onlyReads knows the programs that agents look around with. Leaving one out
// only denies it once a lease has ended.
func onlyReads(program string, args []string) bool {
	switch program {
	case "cat", "head", "tail", "less", "ls", "tree", "pwd", "cd", "echo", "printf", "grep", "egrep", "rg", "ag", "wc", "nl",
		"sort", "uniq", "cut", "tr", "diff", "cmp", "stat", "file", "du", "which", "type", "date", "basename", "dirname",
		"realpath", "readlink", "jq", "sed", "awk", "test", "[", "true", "false", ":":
		return true
	case "find", "fd":
		return !slices.ContainsFunc(args, func(arg string) bool {
			return arg == "-delete" || strings.HasPrefix(strings.TrimLeft(arg, "-"), "exec") || strings.EqualFold(arg, "-x")
		})
	}
	return false
}
