package testrun

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
)

// goReader is what a reader knows of go test.
type goReader struct {
	goTests    Counts // only with -v or -json
	goPackages Counts
	goVerbose  bool
	// beforePackage is set while a package's tests run. With -v, a test that passes
	// may print what reads as a failure, so an "ok" goes back to these findings.
	beforePackage *findings
	// passedDepth is one more than the indent of the line above, if that was a pass.
	passedDepth int
}

// readGo reads a line of go test, and reports whether it was one.
func (r *reader) readGo(line string) bool {
	isJSON := strings.HasPrefix(line, `{"Time":`)
	if isJSON {
		var event struct{ Output string }
		if json.Unmarshal([]byte(line), &event) == nil {
			line = strings.TrimRight(event.Output, "\n")
		}
	}
	verdict, rest, _ := strings.Cut(line, "\t")
	switch verdict = strings.TrimSpace(verdict); {
	case r.countGoTest(line):
	case strings.HasPrefix(line, "=== RUN "):
		r.goVerbose = true
		if r.beforePackage == nil && !isJSON { // in JSON, packages take turns
			r.beforePackage = new(r.findings)
		}
	case strings.HasPrefix(line, "--- FAIL: "):
		name, _, _ := strings.Cut(line[len("--- FAIL: "):], " ")
		r.goFailed++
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
		r.fromCache = r.fromCache || strings.Contains(rest, "\t(cached)")
		if r.beforePackage != nil {
			r.findings, r.beforePackage = *r.beforePackage, nil
		}
	case verdict == "FAIL" && rest != "":
		r.goPackages.count("failed", 1)
		r.beforePackage = nil
		if strings.HasSuffix(rest, " failed]") { // [build failed] or [setup failed]
			r.failed(rest)
		}
	default:
		return false
	}
	return true
}

// countGoTest counts a test's subtests in its place, since Go passes a test
// whose subtests were all skipped.
func (r *reader) countGoTest(line string) bool {
	result := strings.TrimLeft(line, " ")
	passed, depth := strings.HasPrefix(result, "--- PASS: "), len(line)-len(result)+1
	if !passed && !strings.HasPrefix(result, "--- SKIP: ") {
		r.passedDepth = 0
		return false
	}
	if isFirstSubtest := 0 < r.passedDepth && r.passedDepth < depth; isFirstSubtest {
		r.goTests.Passed--
	}
	if r.passedDepth = 0; passed {
		r.goTests.Passed++
		r.passedDepth = depth
	} else {
		r.goTests.Skipped++
	}
	return true
}

// withoutGoProgress drops the lines for each passing test, which the user did not ask for.
type withoutGoProgress struct{ to io.Writer }

func (w withoutGoProgress) Write(data []byte) (int, error) {
	var kept []byte
	for line := range bytes.Lines(data) {
		start := string(bytes.TrimLeft(line, " "))
		isProgress := false
		for _, prefix := range []string{"=== RUN ", "=== PAUSE ", "=== CONT ", "=== NAME ", "--- PASS: "} {
			isProgress = isProgress || strings.HasPrefix(start, prefix) && strings.HasSuffix(start, "\n")
		}
		if !isProgress {
			kept = append(kept, line...)
		}
	}
	_, err := w.to.Write(kept)
	return len(data), err
}
