package testrun

import (
	"slices"
	"strings"
)

// readCaches reads a line of a build tool that may replay results, and reports whether it was one.
func (r *reader) readCaches(line string) bool {
	if task, ok := strings.CutPrefix(line, "> Task "); ok { // Gradle
		name, state, _ := strings.Cut(task[strings.LastIndexByte(task, ':')+1:], " ")
		switch isTest := name == "test" || strings.HasSuffix(name, "Test") && !strings.HasPrefix(name, "compile"); {
		case !isTest:
		case state == "UP-TO-DATE" || state == "FROM-CACHE":
			r.fromCache = true
		case state == "NO-SOURCE" || state == "SKIPPED":
			r.tests.Seen = true
		default:
			r.ranUncounted = true
		}
		return true
	}
	isReplay := strings.Contains(line, " (cached) PASSED in ") || // Bazel
		strings.Contains(line, ":test: cache hit, ") || // Turborepo
		strings.HasPrefix(line, "> nx run ") && strings.Contains(line, ":test") && strings.Contains(line, " cache")
	r.fromCache = r.fromCache || isReplay
	return isReplay
}

// readLabelled reads a summary in which each number follows its label, as Maven's
// "Tests run: 3, Failures: 0, Errors: 0, Skipped: 1" and those of PHPUnit and dotnet.
func (r *reader) readLabelled(summary string) {
	counts, total := Counts{Seen: true}, 0
	for part := range strings.SplitSeq(strings.ToLower(summary), ",") {
		label, value, _ := strings.Cut(part, ":")
		n, _ := number(strings.Trim(value, " ."))
		if label = strings.TrimSpace(label); label == "tests run" || label == "tests" || label == "total" {
			total = n
		} else {
			counts.count(label, n)
		}
	}
	counts.Passed = max(total-counts.Failed-counts.Skipped, 0)
	r.tests.add(counts)
}

// readOthers reads a line of any runner but Go's.
func (r *reader) readOthers(line string) {
	first, rest, _ := strings.Cut(line, " ")
	word, value, _ := strings.Cut(strings.TrimSpace(rest), " ")
	n, endsInNumber := number(value)
	total, startsWithNumber := number(first)
	isRSpec := (word == "examples," || word == "example,") && strings.Contains(value, " failure")
	isMinitest := word == "runs," && strings.Contains(value, " assertions, ")
	isMocha := (word == "passing" || word == "failing" || word == "pending") && (value == "" || value[0] == '(')
	switch {
	case first == "Tests:" && strings.Contains(line, ", Assertions: "): // PHPUnit, unless all passed
		r.readLabelled(line)
	case first == "OK" && strings.HasPrefix(value, "test") && strings.Contains(value, " assertion"): // PHPUnit
		passed, _ := number(strings.TrimPrefix(word, "("))
		r.tests.count("passed", passed)
	case strings.HasPrefix(rest, "Tests run: ") && !strings.Contains(rest, "Time elapsed"): // Maven, after "[INFO]"
		r.readLabelled(rest)
	case strings.HasSuffix(first, "!") && word == "-" && strings.HasPrefix(value, "Failed:"): // dotnet
		r.readLabelled(value)
	case first == "#" || first == "ℹ": // node: "# pass 3"
		if endsInNumber {
			r.tests.count(word, n)
		}
	case first == "Tests:", // jest
		first == "Tests" && strings.HasSuffix(line, ")"), // vitest
		first == "test" && word == "result:":             // cargo
		r.tests.countPairs(rest)
	case first == "Test" && (word == "Suites:" || word == "Files"):
		// jest and vitest count no test of a file that does not load.
		r.broken = r.broken || strings.Contains(value, " failed")
	case startsWithNumber && (isRSpec || isMinitest):
		examples := Counts{Seen: true}
		examples.countPairs(value)
		examples.Passed = max(total-examples.Failed-examples.Skipped, 0)
		r.tests.add(examples)
	case isPytestSummary(line):
		r.tests.countPairs(line)
		r.tests.Seen = true // also if it only collected them
	case startsWithNumber && isMocha:
		r.tests.countPairs(line)
	case first == "Ran" && strings.HasPrefix(value, "test") && strings.Contains(value, " in "): // unittest
		ran, _ := number(word)
		r.tests.count("passed", ran)
		r.mayBeSkipped = ran
		if r.showedPass { // a class that skips itself counts among the skipped, and not among those that ran
			r.mayBeSkipped, r.showedPass = max(ran-1, 0), false
		}
	case (first == "OK" || first == "FAILED") && strings.HasPrefix(rest, "("):
		r.readUnittestVerdict(strings.Trim(rest, "()"))
	case strings.HasSuffix(line, ") ... ok"), strings.Trim(line, ".s") == "" && strings.Contains(line, "."):
		r.showedPass = true
	case strings.HasSuffix(line, "%]") && strings.Trim(first, ".sxX") == "" && strings.Contains(first, "."): // pytest
		r.ranUncounted = true
	case saysNoTests(line):
		r.tests.Seen = true
	default:
		r.failed(failureName(line, first, rest))
	}
}

// readUnittestVerdict takes "failures=1, skipped=2" out of the tests that ran.
func (r *reader) readUnittestVerdict(verdict string) {
	for part := range strings.SplitSeq(verdict, ", ") {
		word, value, _ := strings.Cut(part, "=")
		if n, ok := number(value); ok && r.tests.count(word, n) {
			if word == "skipped" {
				n = min(n, r.mayBeSkipped)
			}
			r.tests.Passed = max(r.tests.Passed-n, 0)
		}
	}
}

// isPytestSummary accepts "=== 1 failed, 2 passed in 0.12s ===", and the same under -q.
func isPytestSummary(line string) bool {
	summary, duration, found := strings.Cut(strings.Trim(line, "= "), " in ")
	duration, _, _ = strings.Cut(duration, " ")
	if !found || !strings.Contains(duration, ".") || strings.Trim(duration, "0123456789.") != "s" {
		return false
	}
	first, _, _ := strings.Cut(summary, ", ")
	count, outcome, _ := strings.Cut(first, " ")
	n, isCount := number(count)
	ranNone := strings.HasSuffix(outcome, " collected") || strings.HasPrefix(outcome, "warning")
	return isCount && (new(Counts).count(outcome, n) || ranNone)
}

func saysNoTests(line string) bool {
	rest, isMake := strings.CutPrefix(line, "make: ")
	if isMake && (strings.HasPrefix(rest, "Nothing to be done for") || strings.HasSuffix(rest, "' is up to date.")) {
		return strings.Contains(line, "test'") || strings.Contains(line, "tests'")
	}
	line = strings.TrimLeft(strings.TrimPrefix(line, "[INFO]"), "= ")
	return slices.ContainsFunc([]string{
		"no tests ran", "no tests collected", // pytest
		"No tests found", "No test files found", // jest, vitest
		"No tests were found", "No tests executed", // CTest, PHPUnit
		"No tests to run", "Tests are skipped", // Maven
		"No test is available", "No test matches", // dotnet
		"No projects matched the filters", "None of the selected packages has", // pnpm
		"No tasks were executed", // Turborepo
		"1..0",                   // TAP
	}, func(start string) bool { return strings.HasPrefix(line, start) })
}

// failureName returns the test that a line reports as failed, or "".
func failureName(line, first, rest string) string {
	name := ""
	switch {
	case first == "FAILED" && strings.Contains(rest, "::"),
		first == "ERROR" && strings.Contains(rest, ".py"): // pytest
		name, _, _ = strings.Cut(rest, " - ")
	case first == "test" && strings.HasSuffix(rest, " ... FAILED"): // cargo
		name = strings.TrimSuffix(rest, " ... FAILED")
	case first == "●" && rest != "Console", first == "FAIL" && strings.Contains(rest, " > "): // jest, vitest
		name = rest
	case first == "✖" && strings.HasSuffix(rest, "ms)"): // node
		name = rest[:max(strings.LastIndex(rest, " ("), 0)]
	case strings.HasPrefix(line, "not ok ") && !strings.Contains(line, "# TODO"): // node's TAP
		_, name, _ = strings.Cut(line, " - ")
	}
	return strings.TrimSpace(name)
}

func (r *reader) failed(name string) {
	if name != "" && len(r.failures) < maxFailures && !slices.Contains(r.failures, name) {
		r.failures = append(r.failures, name)
	}
}
