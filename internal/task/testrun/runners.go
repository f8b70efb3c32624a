package testrun

import (
	"encoding/json"
	"slices"
	"strings"
)

// readGo reads a line of go test, and reports whether it was one.
func (r *reader) readGo(line string) bool {
	if strings.HasPrefix(line, `{"Time":`) {
		var event struct{ Output string }
		if json.Unmarshal([]byte(line), &event) == nil {
			line = strings.TrimRight(event.Output, "\n")
		}
	}
	// Subtests are indented, and count as part of their test.
	verdict, rest, _ := strings.Cut(line, "\t")
	name, _, _ := strings.Cut(line[min(len(line), len("--- PASS: ")):], " ")
	switch verdict = strings.TrimSpace(verdict); {
	case strings.HasPrefix(line, "=== RUN "):
		r.goVerbose = true
	case strings.HasPrefix(line, "--- PASS: "):
		r.goTests.Passed++
	case strings.HasPrefix(line, "--- SKIP: "):
		r.goTests.Skipped++
	case strings.HasPrefix(line, "--- FAIL: "):
		r.goTests.Failed++
		r.failed(name)
		fallthrough
	case line == "FAIL": // all that `head` or `tail` may leave of a failed package
		r.broken = true
	case strings.HasSuffix(line, "[no test files]"), verdict == "ok" && strings.HasSuffix(rest, "[no tests to run]"),
		verdict == "" && strings.Contains(rest, "\tcoverage: "), // a package without tests, under -cover
		strings.HasPrefix(line, "go: warning: ") && strings.HasSuffix(line, "matched no packages"):
		r.goPackages.Seen = true
	case verdict == "ok" && rest != "":
		r.goPackages.count("passed", 1)
	case verdict == "FAIL" && rest != "":
		r.goPackages.count("failed", 1)
		if strings.HasSuffix(rest, " failed]") { // [build failed] or [setup failed]
			r.failed(rest)
		}
	default:
		return false
	}
	return true
}

// readOthers reads a line of pytest, unittest, cargo, jest, vitest, mocha, RSpec or node's runner.
func (r *reader) readOthers(line string) {
	first, rest, _ := strings.Cut(line, " ")
	word, value, _ := strings.Cut(strings.TrimSpace(rest), " ")
	n, endsInNumber := number(value)
	total, startsWithNumber := number(first)
	switch {
	case first == "#" || first == "ℹ": // node: "# pass 3"
		if endsInNumber {
			r.tests.count(word, n)
		}
	case first == "Tests:", first == "Tests" && strings.HasSuffix(line, ")"), first == "test" && word == "result:": // jest, vitest, cargo
		r.tests.countPairs(rest)
	case first == "Test" && (word == "Suites:" || word == "Files"): // jest and vitest count no test of a file that does not load
		r.broken = r.broken || strings.Contains(value, " failed")
	case startsWithNumber && (word == "examples," || word == "example,") && strings.Contains(value, " failure"): // RSpec
		examples := Counts{Seen: true}
		examples.countPairs(value)
		examples.Passed = max(total-examples.Failed-examples.Skipped, 0)
		r.tests.add(examples)
	case isPytestSummary(line):
		r.tests.countPairs(line)
		r.tests.Seen = true // also if it only collected them
	case startsWithNumber && (word == "passing" || word == "failing" || word == "pending") && (value == "" || value[0] == '('): // mocha
		r.tests.countPairs(line)
	case first == "Ran" && strings.HasPrefix(value, "test") && strings.Contains(value, " in "): // unittest
		ran, _ := number(word)
		r.tests.count("passed", ran)
	case (first == "OK" || first == "FAILED") && strings.HasPrefix(rest, "("):
		r.readUnittestVerdict(strings.Trim(rest, "()"))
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
			r.tests.Passed = max(r.tests.Passed-n, 0)
		}
	}
}

// isPytestSummary accepts "=== 1 failed, 2 passed in 0.12s ===", and the same under -q.
func isPytestSummary(line string) bool {
	summary, duration, found := strings.Cut(strings.Trim(line, "= "), " in ")
	if duration, _, _ = strings.Cut(duration, " "); !found || !strings.Contains(duration, ".") || strings.Trim(duration, "0123456789.") != "s" {
		return false
	}
	first, _, _ := strings.Cut(summary, ", ")
	count, outcome, _ := strings.Cut(first, " ")
	n, isCount := number(count)
	return isCount && (new(Counts).count(outcome, n) || strings.HasSuffix(outcome, " collected") || strings.HasPrefix(outcome, "warning"))
}

func saysNoTests(line string) bool {
	// Make finds nothing to do if a folder has the name of a target that has no rule, or is not phony.
	if rest, ok := strings.CutPrefix(line, "make: "); ok {
		return strings.HasPrefix(rest, "Nothing to be done for") && strings.Contains(rest, "test") || strings.HasSuffix(rest, "test' is up to date.")
	}
	line = strings.TrimLeft(line, "= ")
	return slices.ContainsFunc([]string{
		"no tests ran", "no tests collected", // pytest
		"No tests found", "No test files found", // jest, vitest
		"No tests were found", "No tests executed", // CTest, PHPUnit
	}, func(start string) bool { return strings.HasPrefix(line, start) })
}

// failureName returns the test that a line reports as failed, or "".
func failureName(line, first, rest string) string {
	name := ""
	switch {
	case first == "FAILED" && strings.Contains(rest, "::"), first == "ERROR" && strings.Contains(rest, ".py"): // pytest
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
