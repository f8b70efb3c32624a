package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// chores prepare, feed, report on or clean up after a test run. Their failure is not the tests'.
const chores = "cd pushd popd export set unset source . echo printf yes seq cat find ls git true : sleep clear " +
	"mkdir rmdir rm cp mv ln chmod touch ulimit umask trap kill pkill killall lsof date pwd which command type " +
	"tail head tee grep rg sed awk sort uniq cut tr wc jq nvm conda createdb dropdb exit return break continue"

// DoesWork reports whether a script runs anything but chores.
func DoesWork(text string) bool {
	calls, err := Split(text)
	return err != nil || slices.ContainsFunc(calls, Call.doesWork)
}

func (c Call) doesWork() bool {
	c = c.Unwrapped()
	switch args := c.Args(); c.Program() {
	case "":
		return false
	case "wait": // for one job, whose status it takes
		return len(args) > 1
	case "grep": // with -q it is run for its status alone
		return slices.Contains(args, "-q")
	case "docker", "docker-compose", "podman":
		return !slices.ContainsFunc(args[:min(len(args), 5)], func(arg string) bool {
			return InList("rm rmi stop kill down logs network volume", arg)
		})
	}
	return !InList(chores, c.Program())
}

func doesWork(stmt *syntax.Stmt) (work bool) {
	syntax.Walk(stmt, func(node syntax.Node) bool {
		expr, isCall := node.(*syntax.CallExpr)
		if isCall {
			var call Call
			for _, arg := range expr.Args {
				call.Words = append(call.Words, Word{Text: arg.Lit()})
			}
			isVariable := len(call.Words) > 0 && call.Program() == ""
			work = work || isVariable || call.doesWork()
		}
		return !isCall && !work
	})
	return work
}

// checksOutput reports whether stmt is itself the test of what is piped to it.
func checksOutput(stmt *syntax.Stmt) bool {
	return InList("grep diff cmp", programOf(stmt)) && doesWork(stmt)
}

// RunsTests reports whether a command, by its words, runs tests once and ends.
func RunsTests(text string) bool {
	words := strings.Fields(text)
	const otherJobs = "install add sync make:test -T --tasks --list --listTests --collect-only --help"
	doesOther := slices.ContainsFunc(words, func(word string) bool { return InList(otherJobs, word) })
	isExec := strings.Contains(text, "exec -T") // Docker's option for no terminal
	if len(words) == 0 || doesOther && !isExec || strings.Contains(text, "watch") ||
		strings.ContainsAny(words[0], "({@") {
		return false
	}
	const runners = "pytest tox nox jest vitest mocha rspec phpunit pest ctest nextest unittest bats gotestsum"
	for i, word := range words {
		name := word[strings.LastIndexByte(word, '/')+1:]
		isTarget := strings.HasPrefix(word, "test:") || strings.HasPrefix(word, "test-") ||
			strings.HasSuffix(word, ":test")
		switch {
		case InList(runners, name),
			InList("test tests --test", name) && (i > 0 || strings.HasPrefix(word, "./")),
			strings.Contains(word, "test") && path.Ext(word) == ".sh",
			isTarget && i > 0:
			return true
		}
	}
	return false
}
