package testrun

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/shell"
)

// Outcome is how a run ended.
type Outcome int

// Only Passed is a pass.
const (
	Failed Outcome = iota
	Passed
	TimedOut
	Empty    // the runner found no test, or skipped them all
	Unproven // a failure was ignored, as by `|| true`, a command was left running, or a runner gave no count
	Cached   // the runner replayed an earlier result
)

// Result is what a run showed.
type Result struct {
	Outcome Outcome
	Counts
	ExitCode  int
	Timeout   time.Duration
	Hidden    string   // the command whose lost status decided the outcome, if one did
	Silent    string   // the runner that owed a count and printed none
	Unwatched bool     // it ran recipes that could not be watched, as those of just, or any on Windows
	LeftOut   []string // as in the Request
}

// judge decides a run that ended by itself.
func (r *Result) judge(command string, notes []note) Outcome {
	if r.ExitCode != 0 || r.Failed > 0 {
		return Failed
	}
	outcome := Passed
	for _, n := range notes {
		isExpected := n.cause == shell.Tolerated || n.cause == shell.Replaced || n.status == brokenPipe
		switch {
		case n.cause == 0 || n.cause == shell.Tolerated && !shell.DoesWork(n.command):
		case n.cause == shell.Replaced && n.status == notFound: // python3 t.py || python t.py
		case n.status != unseen && !isExpected:
			r.Hidden = strings.TrimSpace(n.command)
			return Failed
		case isExpected && r.ShowsPass() && (n.status == unseen || !shell.RunsTests(n.command)):
			// The tests were seen to pass, so this was some other step.
		default:
			r.Hidden, outcome = strings.TrimSpace(n.command), Unproven
		}
	}
	ran := stepsOf(command, notes)
	runners := ran.runners()
	var runner shell.Call // the last, if they all owe a count
	if allAre(runners, alwaysCounts) {
		runner = runners[len(runners)-1]
	}
	r.Unwatched = ran.unwatched || slices.ContainsFunc(ran.calls, hidesRecipes)
	switch {
	case outcome != Passed:
		return outcome
	case r.FromCache:
		return Cached
	case r.Passed == 0 && (r.Seen || ran.onlyPlaceholders() || allAre(runners, listsTests)), allAre(runners, isDryRun):
		return Empty
	case r.Packages && runner.Program() == "go": // Go was asked to name each test, so TestMain returned before any ran
		return Empty
	case r.Passed == 0 && runner.Program() != "" && !r.Uncounted:
		r.Silent = strings.Join(runner.Args(), " ")
		return Unproven
	}
	return Passed
}

// steps is what a run is known to have started: its command, and the recipes of Make and npm.
type steps struct {
	calls     []shell.Call
	unwatched bool // it has recipes that were not seen
	unknown   bool // it has text that cannot be read, or that depends on variables
}

func stepsOf(command string, notes []note) (s steps) {
	scripts := []string{command}
	for _, n := range notes {
		if n.cause == 0 {
			scripts = append(scripts, n.command)
		}
	}
	for _, script := range scripts {
		calls, err := shell.Split(script)
		s.unknown = s.unknown || err != nil || len(script) >= maxNoted || strings.ContainsAny(script, "$`")
		for _, call := range calls {
			s.calls = append(s.calls, call.Unwrapped())
		}
	}
	// npm hands over no script that is empty or absent.
	hadNone := watchesRecipes && (strings.HasPrefix(command, "npm ") || strings.Contains(command, "--if-present"))
	s.unwatched = len(scripts) == 1 && !hadNone && slices.ContainsFunc(s.calls, startsRecipes)
	return s
}

func startsRecipes(call shell.Call) bool {
	return shell.InList("make npm pnpm yarn", call.Unwrapped().Program())
}

// hidesRecipes knows the tools that take no shell from the environment, and so no relay.
func hidesRecipes(call shell.Call) bool {
	args := call.Args()
	return shell.InList("just task", call.Program()) || call.Program() == "bun" && slices.Contains(args, "run")
}

// onlyPlaceholders reports whether nothing ran but such commands as `true` and `echo "none yet"`.
func (s steps) onlyPlaceholders() bool {
	return !s.unwatched && !s.unknown && !slices.ContainsFunc(s.calls, func(call shell.Call) bool {
		return !startsRecipes(call) && !shell.InList("cd echo printf true : exit", call.Program())
	})
}

// runners returns the calls that may have run the tests.
func (s steps) runners() []shell.Call {
	return slices.DeleteFunc(slices.Clone(s.calls), func(call shell.Call) bool {
		text := strings.Join(call.Args(), " ")
		isScript := strings.Contains(call.Program(), "/")
		mayTest := alwaysCounts(call) || listsTests(call) || shell.RunsTests(text) || isScript
		return !mayTest || startsRecipes(call) && !s.unwatched || !shell.DoesWork(text)
	})
}

// allAre reports whether there are calls, and all are of one kind. In
// `go test -c && ./x.test` they are not, so the first tells nothing.
func allAre(calls []shell.Call, kind func(shell.Call) bool) bool {
	return len(calls) > 0 && !slices.ContainsFunc(calls, func(call shell.Call) bool { return !kind(call) })
}

// alwaysCounts knows the runners that print a count whenever they run tests. Those
// with a choice of reporters, such as jest and mocha, need not.
func alwaysCounts(call shell.Call) bool {
	args := call.Unwrapped().Args()
	has := func(list string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return shell.InList(list, path.Base(arg)) })
	}
	if len(args) > 0 && shell.InList("go cargo", path.Base(args[0])) {
		return slices.Contains(args[:min(len(args), 3)], "test") && !has("build vet run")
	}
	return has("pytest py.test") && !has("install add") || has("-m") && has("unittest")
}

// listsTests reports whether a runner is asked only to name its tests.
func listsTests(call shell.Call) bool {
	return hasOption(call, map[string]string{
		"jest": "--listTests --showConfig", "vitest": "list", "nextest": "list", "dotnet": "-t",
		"phpunit": "--list-tests --list-suites --list-groups", "ctest": "-N --show-only --show-only=json-v1",
		"gradle": "-m --dry-run --test-dry-run", "gradlew": "-m --dry-run --test-dry-run",
		"test": "--list --listTests --list-tests", // as of Playwright, dotnet or a script
	})
}

// isDryRun knows the runners that count each test as passed when they only name it.
func isDryRun(call shell.Call) bool {
	return hasOption(call, map[string]string{"mocha": "--dry-run", "rspec": "--dry-run"})
}

// hasOption reports whether a runner's name is followed by one of its options, as in `npx jest --listTests`.
func hasOption(call shell.Call, optionsOf map[string]string) bool {
	options := ""
	return slices.ContainsFunc(call.Args(), func(arg string) bool {
		options += " " + optionsOf[path.Base(arg)]
		return slices.Contains(strings.Fields(options), arg)
	})
}

// ProvesPass judges a run that someone else made, from its command and its output.
// exitedZero is false if the status is unknown.
func (c Counts) ProvesPass(command string, exitedZero bool) bool {
	runners := stepsOf(command, nil).runners()
	if allAre(runners, isDryRun) {
		return false
	}
	if c.Seen {
		return c.ShowsPass() && !c.FromCache
	}
	return exitedZero && !c.FromCache && !discardsStatus(command) && !strings.Contains(command, "--if-present") &&
		!allAre(runners, listsTests)
}

func discardsStatus(text string) bool {
	_, masked := shell.MaskedStatus(text)
	calls, _ := shell.Split(text)
	return masked || slices.ContainsFunc(calls, func(call shell.Call) bool {
		script, ok := call.Unwrapped().InnerScript()
		return ok && discardsStatus(script.Text)
	})
}
