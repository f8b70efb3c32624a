package guard

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/shell"
)

// addGit adds what a git command does.
func (c simpleCommand) addGit() {
	whole := c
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
		c.risks = append(c.risks, whole.risk(forcePush))
	case alwaysDiscards(verb, args):
		loss := whole.risk(discard)
		loss.dir = c.dir
		c.risks = append(c.risks, loss)
	case verb == "checkout" && !args.Has("-b -B --ours --theirs"), verb == "restore" && restoresFiles(args):
		// The name of a branch is taken for a file too, but no such file has changes.
		loss := whole.risk(discard)
		loss.dir = c.dir
		for _, word := range args.Operands {
			word.Literal = word.Literal && !strings.Contains(word.Text, "*") // git expands a quoted glob itself
			names, _ := c.paths(word)
			loss.reverts = append(loss.reverts, names...)
		}
		if len(loss.reverts) > 0 {
			c.risks = append(c.risks, loss)
		}
	}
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

// alwaysDiscards knows the commands whose whole purpose is to throw something away.
func alwaysDiscards(verb string, args shell.Arguments) bool {
	first, _ := args.Subcommand()
	forced := args.Has("-f --force")
	switch verb {
	case "reset":
		return args.Has("--hard")
	case "clean":
		return forced && !args.Has("-X") // which takes only ignored files, as `make clean` does
	case "checkout", "switch":
		return forced || args.Has("--discard-changes")
	case "stash":
		return first.Text == "drop" || first.Text == "clear"
	case "branch":
		return args.Has("-D") || forced && args.Has("-d --delete")
	case "worktree":
		return first.Text == "remove" && forced
	}
	return false
}

// restoresFiles is false for a `git restore` that only unstages, or that settles a conflict.
func restoresFiles(args shell.Arguments) bool {
	return args.Has("-W --worktree") || !args.Has("-S --staged --ours --theirs")
}
