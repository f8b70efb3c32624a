package guard

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/shell"
)

// maxShells bounds `sh -c` inside `sh -c`. Agents nest one.
const maxShells = 3

// action is what a call does, as far as its text tells. Its paths are absolute.
type action struct {
	writes   []Write
	shown    []string // files whose text it gives to the model
	commands []command
	risks    []risk
	sleeps   time.Duration

	commits, handsOff, uninstalls bool

	doesMore bool // it may do more than read, make its writes and hand off
	readOnly bool // it does none of these but read

	home string // what ~ stands for
	// unreadPatch is where apply_patch finds its patch: the command's whole text, which
	// may be too long to parse. It is read once, however many calls there are.
	unreadPatch string
}

// command is a simple command's words, and where it runs.
type command struct {
	words []string
	dir   string
}

func actionOf(call Call, dir, home string) action {
	a := action{home: home, unreadPatch: call.Command, doesMore: call.Effect == Acts}
	for _, write := range call.Writes {
		write.Path = absolute(dir, write.Path)
		a.writes = append(a.writes, write)
	}
	if call.Shows != "" {
		a.shown = append(a.shown, absolute(dir, call.Shows))
	}
	if call.PowerShell {
		call.Command = shell.FromPowerShell(call.Command)
	}
	if call.Effect == Runs {
		a.addScript(call.Command, absolute(dir, call.Dir), 0)
	}
	a.readOnly = !a.doesMore && !a.handsOff && len(a.writes) == 0 && call.Effect != Edits
	return a
}

func (a *action) addScript(script, dir string, depth int) {
	calls, err := shell.Split(script)
	if err != nil {
		// Most often a here-document past the parser's limit, whose first line names the file.
		a.doesMore = true
		script, _, _ = strings.Cut(script, "\n")
		script = strings.ReplaceAll(script, "<<", "<")
		calls, _ = shell.Split(script)
	}
	if slices.ContainsFunc(calls, shell.Call.IsCmdlet) { // a tool named Bash may run PowerShell
		script = shell.FromPowerShell(script)
		calls, _ = shell.Split(script)
	}
	for _, call := range calls {
		c := simpleCommand{action: a, call: call.Unwrapped(), isLoaded: loadsOutputOf(script, call)}
		if call.Dir != "" {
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
	call shell.Call
	dir  string // "" after a cd to a folder that only the shell can work out

	isLoaded bool // its output goes to the environment, not to the model
}

func (c simpleCommand) program() string {
	return strings.TrimSuffix(path.Base(c.call.Program()), ".exe")
}

// arguments takes the command's options as the standard utilities do. valued are those that take a value.
func (c simpleCommand) arguments(valued string) shell.Arguments {
	args := shell.Options{Valued: valued, Getopt: true}.Parse(c.call.Words[1:])
	isEmpty := func(w shell.Word) bool { return w.Text == "" } // as in macOS's `sed -i ''`
	args.Operands = slices.DeleteFunc(append(args.Operands, args.Passed...), isEmpty)
	return args
}

func (c simpleCommand) addRedirections() {
	for _, target := range c.call.Writes {
		write := Write{Appends: slices.Contains(c.call.Appends, target)}
		if c.program() == "cat" && len(c.call.Words) == 1 {
			write.Apply = c.hereDocument
		}
		c.write(write, target)
	}
}

// hereDocument is the Apply of a command that copies its input.
func (c simpleCommand) hereDocument(string) string { return c.call.HereDocument }

func (c simpleCommand) addProgram(depth int) {
	args := c.call.Args()
	c.commands = append(c.commands, command{args, c.dir})
	if script, ok := c.call.InnerScript(); ok && depth < maxShells {
		c.addScript(script.Text, c.dir, depth+1)
		return
	}
	if script, ok := c.call.PowerShellScript(); ok && depth < maxShells {
		c.addScript(shell.FromPowerShell(script), c.dir, depth+1)
		return
	}
	switch program := c.program(); program {
	case "git":
		c.addGit()
	case "xargs": // its command gets operands that only the shell can work out
		words := shell.Options{Valued: "-I -L -P -d -n", Getopt: true}.ParseLeading(c.call.Words[1:]).Operands
		if c.doesMore = true; len(words) > 0 && depth < maxShells {
			c.call.Words = append(slices.Clip(words), shell.Word{Text: "$_"})
			c.addProgram(depth + 1)
		}
	case "agentpack":
		c.addAgentpack()
	case "sleep":
		c.sleeps, c.doesMore = c.sleeps+sleepTime(args[len(args)-1]), true
	case "apply_patch":
		for _, write := range PatchWrites(c.unreadPatch) {
			c.write(write, shell.Word{Text: write.Path, Literal: true})
		}
		c.unreadPatch = ""
	default:
		if !c.addWriter(program) {
			c.addShown()
			c.addPublishing()
			c.doesMore = c.doesMore || !onlyReads(program, args[1:])
		}
	}
}

// paths expands a word's globs. A word that only the shell can work out names nothing.
func (c simpleCommand) paths(word shell.Word) (names []string, known bool) {
	text := word.Text
	for _, home := range []string{"~/", "$HOME/", "${HOME}/"} {
		if rest, ok := strings.CutPrefix(text, home); ok && c.home != "" {
			text = filepath.Join(c.home, rest)
		}
	}
	name := absolute(c.dir, text)
	switch {
	case text == "" || path.Dir(text) == "/dev":
		return nil, true
	case name == "" || !word.Literal && strings.ContainsAny(text, "$`~{"):
		return nil, false
	case word.Literal:
		return []string{name}, true
	}
	matches, _ := filepath.Glob(name)
	if !strings.HasPrefix(filepath.Base(name), ".") { // a shell's * leaves hidden files out
		matches = slices.DeleteFunc(matches, func(match string) bool { return filepath.Base(match)[0] == '.' })
	}
	if len(matches) > 0 {
		return matches, true
	}
	return []string{name}, true // as the shell leaves it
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

func (c simpleCommand) addAgentpack() {
	args := c.arguments("")
	verb, rest := args.Subcommand()
	second, _ := shell.Arguments{Operands: rest}.Subcommand()
	switch {
	case args.Has("-h --help"):
	case shell.InList("start handoff finish decide", verb.Text):
		c.handsOff = true
	case verb.Text == "hooks" && second.Text == "uninstall":
		c.uninstalls, c.doesMore = true, true
	case verb.Text == "init", shell.InList("restore install", second.Text),
		args.Has("--fix --run --write-baseline --prune"):
		c.doesMore = true
	}
}

// onlyReads knows the programs that agents look around with. Leaving one out
// only denies it past guard.max_steps or guard.max_minutes, and counts it as an idle step.
func onlyReads(program string, args []string) bool {
	if program == "find" || program == "fd" {
		return !slices.ContainsFunc(args, func(arg string) bool {
			return shell.InList("-delete -x -X", arg) || strings.HasPrefix(strings.TrimLeft(arg, "-"), "exec")
		})
	}
	return shell.InList(printers+" "+searchers+" ls tree pwd cd echo printf wc tr cmp stat file du which type date "+
		"basename dirname realpath readlink test [ true false :", program)
}
