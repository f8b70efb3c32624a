package guard

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/shell"
)

// addGit adds what a git command does.
func (c simpleCommand) addGit() {
	line := strings.Join(c.call.Args(), " ")
	leading := shell.Options{Valued: "-C -c --git-dir --work-tree", Getopt: true}.ParseLeading(c.call.Words[1:])
	for _, dir := range leading.Values("-C") {
		c.dir = absolute(c.dir, dir.Text)
	}
	if c.call.Words = leading.Operands; len(c.call.Words) == 0 {
		return
	}
	verb, args := c.call.Program(), c.arguments("-b -B -o -e -s --source --push-option --exclude")
	if isGitQuery(verb, args) {
		return
	}
	c.doesMore = true
	switch {
	case verb == "commit":
		c.commits = true
	case args.Has("-n --dry-run --check --stat --cached"):
	case verb == "rm" || verb == "mv":
		c.addWriter(verb)
	case verb == "apply":
		c.addWriter("patch")
	case verb == "push" && forcesPush(args):
		c.risks = append(c.risks, risk{kind: forcePush, what: line, dir: c.dir})
	case dropsHistory(verb, args):
		c.risks = append(c.risks, risk{kind: discard, what: line, dir: c.dir})
	case resetsTree(verb, args):
		c.risks = append(c.risks, risk{kind: discard, what: line, dir: c.dir, losesFiles: true})
	case verb == "checkout" && !args.Has("-b -B --ours --theirs"), verb == "restore" && restoresFiles(args):
		if files := c.reverted(verb, args); len(files) > 0 {
			c.risks = append(c.risks, risk{kind: discard, what: line, dir: c.dir, losesFiles: true, only: files})
		}
	}
}

// reverted lists what a checkout or a restore names. A branch is taken for a file
// too, which does no harm: there is no such file with changes.
func (c simpleCommand) reverted(verb string, args shell.Arguments) (files []string) {
	namesOnlyFiles := verb == "restore" || len(args.Passed) > 0
	for _, word := range args.Operands {
		word.Literal = word.Literal && !strings.Contains(word.Text, "*") // git expands a quoted glob itself
		names, known := c.paths(word)
		if namesOnlyFiles && !known || word.Text == ":/" {
			names = []string{c.dir}
		}
		files = append(files, names...)
	}
	return files
}

func isGitQuery(verb string, args shell.Arguments) bool {
	const queries = "status diff log show blame grep ls-files ls-tree rev-parse rev-list describe shortlog " +
		"cat-file merge-base check-ignore"
	first, _ := args.Subcommand()
	lists := first.Text == "list" || len(args.Operands) == 0 && verb != "stash"
	return args.Has("-h --help") || shell.InList(queries, verb) ||
		lists && shell.InList("branch remote tag stash worktree", verb)
}

func forcesPush(args shell.Arguments) bool {
	return args.Has("-f --force --force-with-lease --mirror") ||
		slices.ContainsFunc(args.Operands, func(w shell.Word) bool { return strings.HasPrefix(w.Text, "+") })
}

// resetsTree knows the commands whose whole purpose is to throw uncommitted work away.
func resetsTree(verb string, args shell.Arguments) bool {
	switch verb {
	case "reset":
		return args.Has("--hard")
	case "clean":
		return args.Has("-f --force") && !args.Has("-X") // which takes only ignored files, as `make clean` does
	case "checkout", "switch":
		return args.Has("-f --force --discard-changes")
	}
	return false
}

// dropsHistory knows those that throw away what lies outside this work tree.
func dropsHistory(verb string, args shell.Arguments) bool {
	first, _ := args.Subcommand()
	switch verb {
	case "stash":
		return first.Text == "drop" || first.Text == "clear"
	case "branch":
		return args.Has("-D") || args.Has("-f --force") && args.Has("-d --delete")
	case "worktree":
		return first.Text == "remove" && args.Has("-f --force")
	}
	return false
}

// restoresFiles is false for a `git restore` that only unstages, or that settles a conflict.
func restoresFiles(args shell.Arguments) bool {
	return args.Has("-W --worktree") || !args.Has("-S --staged --ours --theirs")
}
